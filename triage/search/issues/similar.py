"""Finds earlier issues like a new one: its possible originals, and others that hint at its type and files."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np

from triage.model.issues import Issue
from triage.model.verdicts import Similar
from triage.search.issues.embedding import Embedder
from triage.search.issues.index import IssueIndex
from triage.search.issues.likeness import meaning, profile, profiles
from triage.search.issues.postings import Floats, Mask, Slots, column
from triage.search.issues.ranking import WEIGHTS, by_original, count_duplicates, relative, rerank, retrieve
from triage.search.issues.search import Matches, best, search

_ALIKE = 20


@dataclass(frozen=True, slots=True)
class Neighbours:
    """The earlier issues that resemble one issue."""

    similar: tuple[Similar, ...] = ()  # likeliest original first, which is not always the most alike
    alike: tuple[Similar, ...] = ()  # a wider pool, by likeness alone
    duplicates: Mapping[int, int] = field(default_factory=dict)  # how many each similar issue has, by number


def find_neighbours(
    index: IssueIndex, embedder: Embedder, issue: Issue, now: datetime, limit: int = 10
) -> Neighbours:
    """Returns the issue's neighbours as of `now`. A higher `limit` only adds to the end of `similar`."""
    matches = search(index, issue)
    if not matches.text.any():
        return Neighbours()
    shortlist = retrieve(index, matches, now).shortlist(WEIGHTS["retrieve"])
    candidates = rerank(index, embedder, issue, shortlist)
    chosen = by_original(candidates, candidates.scores(WEIGHTS["rerank"]))[:limit]
    # Unlike the pool's, these scores are not relative to the best match, so a poor best match scores low.
    words = np.minimum(1, 2 * candidates.features["phrases"][chosen])
    likeness = _likeness(index, embedder, issue, candidates.slots[chosen], words)
    similar = _as_similar(index, candidates.originals[chosen], likeness, now)
    alike = _most_alike(index, embedder, issue, now, _text_score(matches), _ALIKE)
    counts = count_duplicates(index, candidates.originals[chosen], now)
    duplicates = {each.issue.number: count for each, count in zip(similar, counts, strict=True)}
    return Neighbours(tuple(similar), tuple(alike), duplicates)


def fixed_neighbours(
    index: IssueIndex, embedder: Embedder, issue: Issue, now: datetime, limit: int
) -> list[Similar]:
    """Returns the most alike earlier issues that a change had fixed by `now`."""
    return _most_alike(index, embedder, issue, now, _fixed_text_score(index, issue, now), limit)


def fixed_neighbour_numbers(index: IssueIndex, issue: Issue, now: datetime, limit: int) -> list[int]:
    """Returns the numbers of `fixed_neighbours`, without the embedding, which only decides their order."""
    slots = best(index, _fixed_text_score(index, issue, now), limit)
    return [int(number) for number in column(index, "number")[slots]]


def fixed_before(index: IssueIndex, issue: Issue, now: datetime) -> Mask:
    """Returns, by slot, whether an issue is earlier than this one and was fixed by `now`."""
    fixed = (column(index, "fixed") > 0) & (column(index, "closed") <= now.timestamp())
    return fixed & search(index, issue).earlier


def _fixed_text_score(index: IssueIndex, issue: Issue, now: datetime) -> Floats:
    return _text_score(search(index, issue)) * fixed_before(index, issue, now)


def _text_score(matches: Matches) -> Floats:
    return matches.text + matches.opening / 2


def _most_alike(
    index: IssueIndex, embedder: Embedder, issue: Issue, now: datetime, text: Floats, limit: int
) -> list[Similar]:
    """Returns the issues with the best `text` scores, in order of likeness."""
    slots = best(index, text, limit)
    if not len(slots):
        return []
    found = _as_similar(index, slots, _likeness(index, embedder, issue, slots, relative(text)[slots]), now)
    return sorted(found, key=lambda each: -each.score)


def _likeness(index: IssueIndex, embedder: Embedder, issue: Issue, slots: Slots, words: Floats) -> Floats:
    """Returns scores from 0 to 1: the mean of the likeness in `words` and that in meaning."""
    cosines = meaning(profile(index, embedder, issue), profiles(index, embedder, slots), words)
    likeness: Floats = (words + np.clip(cosines, 0, 1)) / 2
    return likeness


def _as_similar(index: IssueIndex, slots: Slots, scores: Floats, now: datetime) -> list[Similar]:
    pairs = zip(slots.tolist(), scores.tolist(), strict=True)
    return [Similar(index.at(slot).as_of(now), score) for slot, score in pairs]

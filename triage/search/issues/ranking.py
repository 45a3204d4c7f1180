"""Ranks earlier issues as the likely original of a new one, with two linear scores.

One retrieves a shortlist from what the index knows, and the other reranks it after reading each issue.

`benchmarks/fit_similar.py` fits the weights.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np

from triage.model.issues import Issue
from triage.search.issues.embedding import Embedder
from triage.search.issues.index import IssueIndex, author_key
from triage.search.issues.likeness import meaning, overlap, profile, profiles
from triage.search.issues.postings import Floats, Mask, Slots, column
from triage.search.issues.search import Matches, best

WEIGHTS_FILE = Path(__file__).with_name("ranking.json")
WEIGHTS: dict[str, dict[str, float]] = json.loads(WEIGHTS_FILE.read_text())

_POOL = 500  # candidates that are scored for the shortlist
_SHORTLIST = 60  # candidates that are embedded
_DAY = 86_400


@dataclass(frozen=True, slots=True)
class DuplicateCandidates:
    """Earlier issues that a new one may duplicate. Each array has one value for each of them."""

    slots: Slots
    originals: Slots  # a candidate's own slot, unless it is a known duplicate
    features: dict[str, Floats]

    def scores(self, weights: dict[str, float]) -> Floats:
        return weighted_sum(self.features, weights, len(self.slots))

    def shortlist(self, weights: dict[str, float]) -> DuplicateCandidates:
        """Returns the best candidates, which are few enough to embed."""
        at = np.argsort(-self.scores(weights), kind="stable")[:_SHORTLIST]
        features = {name: values[at] for name, values in self.features.items()}
        return DuplicateCandidates(self.slots[at], self.originals[at], features)


def retrieve(index: IssueIndex, matches: Matches, now: datetime) -> DuplicateCandidates:
    """Returns the best matches by terms, with what the index knows about them."""
    text, opening, title, their_title = map(
        relative, (matches.text, matches.opening, matches.title, matches.their_title)
    )
    slots = best(index, text + opening + their_title / 2, _POOL)
    time, created, closed = now.timestamp(), column(index, "created"), column(index, "closed")
    all_originals = _originals(index, matches.earlier, closed <= time)
    originals = all_originals[slots]
    duplicates = np.bincount(all_originals)[originals] - 1
    is_open = (closed[originals] > time).astype(float)
    # Some maintainers point duplicates at open issues, others at old answers.
    linked = np.flatnonzero(all_originals != np.arange(len(created)))
    to_open = np.count_nonzero(closed[all_originals[linked]] > created[linked])
    features = {
        "text": np.log(text[slots] + 0.05),
        "opening": opening[slots],
        "opening_share": matches.opening[slots],
        "title": title[slots],
        "their_title": np.log(their_title[slots] + 0.05),
        "length": np.log1p(column(index, "length")[slots]),
        "title_length": np.log1p(column(index, "title_length")[slots]),
        "age": np.log1p(np.maximum(time - created[slots], 0) / _DAY),
        "open": is_open,
        "open_by_habit": is_open * np.log((to_open + 7) / (len(linked) - to_open + 3)),
        "days_closed": np.log1p(np.maximum(time - closed[originals], 0) / _DAY),
        "duplicates": np.log1p(duplicates),
        "has_duplicates": (duplicates > 0).astype(float),
    }
    return DuplicateCandidates(slots, originals, features)


def rerank(
    index: IssueIndex, embedder: Embedder, issue: Issue, shortlist: DuplicateCandidates
) -> DuplicateCandidates:
    """Returns the same candidates, with the features that reading them adds."""
    query = profile(index, embedder, issue)
    others, originals = (profiles(index, embedder, slots) for slots in (shortlist.slots, shortlist.originals))
    opening = shortlist.features["opening"]
    cosines = meaning(query, others, 0.2 + 0.5 * opening)
    same_author = np.zeros(len(others), dtype=bool)
    if issue.author:
        same_author = column(index, "author")[shortlist.slots] == author_key(issue)
    features = {
        "meaning": meaning(query, others, 0.5 * opening - 0.1, centred=True),
        "meaning_of_original": meaning(query, originals, 0.2 + 0.5 * opening),
        "phrases": overlap(query.phrases, [other.phrases for other in others]),
        "spelling": overlap(query.spelling, [other.spelling for other in others]),
        # People seldom repeat their own report in other words, but they do post it twice.
        "same_author_other_words": np.where(same_author, 1 - cosines, 0),
    }
    return DuplicateCandidates(shortlist.slots, shortlist.originals, shortlist.features | features)


def by_original(candidates: DuplicateCandidates, scores: Floats) -> list[int]:
    """Returns the position of the best candidate for each original, likeliest original first.

    The chances of an original and of its known duplicates add up.
    """
    order = np.argsort(-scores, kind="stable")
    _, first, group = np.unique(candidates.originals[order], return_index=True, return_inverse=True)
    chances = np.bincount(group, np.exp(scores[order] - scores.max()))
    return [int(at) for at in order[first[np.lexsort((first, -chances))]]]


def count_duplicates(index: IssueIndex, slots: Slots, now: datetime) -> list[int]:
    """Returns how many issues had been closed by `now` as duplicates of each, directly or in a chain."""
    is_closed = column(index, "closed") <= now.timestamp()
    is_closed[slots] = False  # chains end at these, even if they lead on
    originals = _originals(index, column(index, "created") <= now.timestamp(), is_closed)
    counts: list[int] = (np.bincount(originals)[slots] - 1).tolist()
    return counts


def weighted_sum(features: dict[str, Floats], weights: dict[str, float], size: int) -> Floats:
    return sum((weight * features[name] for name, weight in weights.items()), np.zeros(size))


def relative(scores: Floats) -> Floats:
    """Returns the scores as shares of the highest."""
    return scores / (float(scores.max(initial=0)) or 1)


def _originals(index: IssueIndex, among: Mask, is_closed: Mask) -> Slots:
    """Returns, for each slot, the end of its chain of duplicate links within the slots that `among` marks."""
    own = np.arange(len(is_closed))
    links = column(index, "duplicate_of")
    linked = np.flatnonzero(among & is_closed & (links > 0))
    targets = np.array([index.slots.get(number, -1) for number in links[linked].tolist()], np.intp)
    known = (targets >= 0) & among[targets]
    own[linked[known]] = targets[known]
    for _ in range(4):  # each round doubles the reach, and a cycle cannot hang it
        own[linked] = own[own[linked]]
    return own

"""Term search (BM25) over the issues that came before the one in hand."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from triage.model.issues import Issue
from triage.search.issues.index import INDEXED_CHARACTERS, IssueIndex
from triage.search.issues.postings import Floats, Mask, Postings, Slots, column
from triage.search.terms import terms
from triage.text.cleaning import prose

KEPT_SEARCHES = 25
_QUERY_TERMS = 60
_TITLE_WEIGHT = 3
_OPENING = 500  # characters of prose in which a reporter says what the matter is


@dataclass(frozen=True, slots=True)
class Matches:
    """Arrays by slot. A score is the share of the query that an issue matches, from 0 to 1."""

    earlier: Mask
    text: Floats  # the whole text against the whole text
    opening: Floats  # the title and first sentences against the whole text
    title: Floats  # the title against the whole text
    their_title: Floats  # the whole text against the title


def search(index: IssueIndex, issue: Issue) -> Matches:
    return _search(index, index.text_changes, issue)


def best(index: IssueIndex, scores: Floats, limit: int) -> Slots:
    """Returns the slots with the highest scores above zero. A tie goes to the lower number."""
    floor = np.partition(scores, -limit)[-limit] if 0 < limit < len(scores) else 0
    slots = np.flatnonzero((scores >= floor) & (scores > 0))
    return slots[np.lexsort((column(index, "number")[slots], -scores[slots]))[:limit]]


@lru_cache(maxsize=KEPT_SEARCHES)
def _search(index: IssueIndex, text_changes: int, issue: Issue) -> Matches:
    """Scores every earlier issue. Duplicates, fixes and the type each ask, so the last results are kept."""
    created, time = column(index, "created"), issue.created_at.timestamp()
    earlier = (created < time) | ((created == time) & (column(index, "number") < issue.number))
    words = index.own_words(issue)
    title = list(dict.fromkeys(terms(index.own_title(issue))))
    text = Counter(title * _TITLE_WEIGHT + terms(words[:INDEXED_CHARACTERS]))
    opening = Counter(title * 2 + terms(prose(words)[:_OPENING]))
    keys = list(text)
    postings = Postings(index, keys, earlier)
    frequency = postings.frequencies
    rarity = np.log((earlier.sum() + 1) / (frequency + 0.5)) * (frequency > 0)
    in_title = (np.arange(len(keys)) < len(title)) * rarity
    in_text, in_opening = (_damped([counts[key] for key in keys]) * rarity for counts in (text, opening))
    # The common terms left out have the longest postings and say the least.
    worth = (in_text + in_opening) * (frequency < max(200, earlier.sum() / 4))
    chosen = np.argsort(-worth, kind="stable")[: min(_QUERY_TERMS, np.count_nonzero(worth))]
    if not len(chosen):
        return Matches(earlier, *np.zeros((4, len(earlier))))
    found = postings.occurrences(chosen)
    term, slot, titled = found.term, found.slot, found.in_title

    def saturation(name: str) -> Floats:
        length = column(index, name)
        return 0.3 + 0.7 * length / max(float(length[earlier].mean()), 1)

    def share(weights: Floats, term: Slots, slot: Slots, hits: Floats) -> Floats:
        return np.bincount(slot, weights[term] * hits, len(earlier)) / float(weights[chosen].sum() or 1)

    count = found.in_body + float(_TITLE_WEIGHT) * titled
    anywhere = term, slot, count / (count + saturation("length")[slot])
    in_their_title = term[titled], slot[titled], 1 / (1 + saturation("title_length")[slot[titled]])
    return Matches(
        earlier,
        text=share(in_text * rarity, *anywhere),
        opening=share(in_opening, *anywhere),
        title=share(in_title, *anywhere),
        their_title=share(in_text, *in_their_title),
    )


def _damped(counts: list[int]) -> Floats:
    values = np.array(counts, dtype=float)
    return np.where(values > 0, 1 + np.log(np.maximum(values, 1)), 0)

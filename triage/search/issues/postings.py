"""Reads the index as arrays: its facts by slot, and where terms occur. Only this module decodes postings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from triage.search.issues.index import IN_TITLE, MAX_COUNT, SLOT_SHIFT, IssueIndex

# A slot is an issue's position in the index, and so in each array that is read from it.
Floats = NDArray[np.float64]
Slots = NDArray[np.intp]
Mask = NDArray[np.bool_]


def column(index: IssueIndex, name: str) -> Floats:
    """Returns one fact about every issue, such as `created`, by slot."""
    return np.array(index.columns[name])


@dataclass(frozen=True, slots=True)
class Occurrences:
    """Arrays with one value for each pair of a term and an issue that has it."""

    term: Slots  # a position among the terms that were looked up
    slot: Slots
    in_title: Mask
    in_body: NDArray[np.uint32]  # how often, up to `MAX_COUNT`


class Postings:
    """The issues that have each of some terms, among the slots that `among` marks."""

    def __init__(self, index: IssueIndex, terms: Sequence[str], among: Mask) -> None:
        self._lists = [np.frombuffer(index.postings(term), np.uint32) for term in terms]
        if not among.all():
            self._lists = [entries[among[entries >> SLOT_SHIFT]] for entries in self._lists]
        self.frequencies = np.array([len(entries) for entries in self._lists], np.intp)

    def occurrences(self, chosen: Slots) -> Occurrences:
        """Returns the occurrences of the terms at the `chosen` positions, in that order."""
        entries = np.concatenate([np.empty(0, np.uint32), *(self._lists[at] for at in chosen.tolist())])
        return Occurrences(
            term=np.repeat(chosen, self.frequencies[chosen]),
            slot=(entries >> SLOT_SHIFT).astype(np.intp),
            in_title=(entries & IN_TITLE) > 0,
            in_body=entries & MAX_COUNT,
        )

    def count_by(self, groups: Slots, size: int, *, only_titles: bool) -> Slots:
        """Returns a row for each term: how many issues in each group have it. `groups` is by slot."""
        lists = [entries[(entries & IN_TITLE) > 0] for entries in self._lists] if only_titles else self._lists
        rows = [np.bincount(groups.take(entries >> SLOT_SHIFT), minlength=size) for entries in lists]
        return np.array(rows, np.intp).reshape(-1, size)

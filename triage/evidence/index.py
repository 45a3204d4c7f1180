"""The tracker's issues, indexed by term.

What is stored for an issue depends on that issue alone. All statistics are taken at search time, over
the issues before the one in hand, so neither the order of adding nor later issues change a result.
"""

from __future__ import annotations

import json
import math
import re
import zlib
from array import array
from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

from triage.evidence.store import Store
from triage.evidence.text import clean, is_error, marked_lines, names_a_type, split_title, terms, visible
from triage.models import Issue

FORMAT = 3  # raise it when the layout, the cleaning or the terms change

# A posting is one integer: the issue's slot, a bit for "in the title", and the count in the body.
SLOT_SHIFT, IN_TITLE, MAX_COUNT = 4, 8, 7
INDEXED_CHARACTERS = 4000
NEVER = math.inf

_COLUMNS = (
    "number",
    "created",
    "closed",
    "duplicate_of",
    "fixed",
    "length",
    "title_length",
    "author",
    "form",
    "labels",
)
_HEADING = re.compile(r"^(?:#{1,6} |\*\*).*", re.MULTILINE)
_FEWEST, _MOST = 3, 15  # recurrences that make template text, in a small tracker and in a large one


class IssueIndex:
    """Held in memory, or in `directory`. Each issue has a slot; an edit retires it for a new one."""

    def __init__(self, directory: Path | None = None) -> None:
        self._store = Store(directory)
        self.columns = {name: array("d", self._store.blob(name)) for name in _COLUMNS}
        """Facts by slot. A retired slot was created `NEVER`; "labels" points into `label_sets`."""
        stored_labels = json.loads(self._store.blob("label_sets") or "[]")
        self.label_sets: dict[tuple[str, ...], int] = {
            tuple(names): at for at, names in enumerate(stored_labels)
        }
        facts = enumerate(zip(self.columns["number"], self.columns["created"], strict=True))
        self.slots = {int(number): slot for slot, (number, created) in facts if created != NEVER}
        self._times = sorted(filter(math.isfinite, self.columns["created"]))
        self._horizon = -NEVER  # nothing remembered depends on issues from this time on
        self._first: dict[str, list[int]] = {}
        self.memo: dict[object, Any] = {}
        """For values derived from an issue's text and the issues before it. Emptied when the past changes."""

    def __len__(self) -> int:
        return len(self.slots)

    def get(self, number: int) -> Issue | None:
        return self._store.issue(number) if number in self.slots else None

    def at(self, slot: int) -> Issue:
        issue = self._store.issue(int(self.columns["number"][slot]))
        assert issue is not None, "a retired slot"
        return issue

    def postings(self, key: str) -> bytes:
        return self._store.postings(key)

    def add(self, issues: Iterable[Issue]) -> None:
        for issue in issues:
            old = self.get(issue.number)
            if old == issue:
                continue
            if old is None or (old.title, old.body, old.order) != (issue.title, issue.body, issue.order):
                self.remove([issue.number])
                self._index_text(issue)
            self._record_facts(issue)
            self._store.set_issue(issue.number, issue)

    def remove(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            if (slot := self.slots.pop(number, None)) is not None:
                del self._times[bisect_left(self._times, self.columns["created"][slot])]
                self.columns["created"][slot] = NEVER
                self._store.set_issue(number, None)
                self._forget()

    def close(self) -> None:
        blobs = {name: column.tobytes() for name, column in self.columns.items()}
        self._store.close(blobs | {"label_sets": json.dumps(list(self.label_sets)).encode()})

    def recently_fixed(self, now: datetime, limit: int) -> list[Issue]:
        """The issues most lately closed by a change, newest first."""
        import numpy as np

        created, closed, fixed, number = (
            np.array(self.columns[name]) for name in ("created", "closed", "fixed", "number")
        )
        slots = np.flatnonzero((fixed > 0) & (closed <= now.timestamp()) & (created != NEVER))
        return [self.at(slot) for slot in slots[np.lexsort((-number[slots], -closed[slots]))[:limit]]]

    def own_words(self, issue: Issue) -> str:
        """The cleaned body less template text. Code and error messages stay, however often they recur."""
        key = "own words", issue.order, issue.body
        if key not in self.memo:
            self._horizon = max(self._horizon, issue.created_at.timestamp())
            self.memo[key] = self._without_template(issue)
        words: str = self.memo[key]
        return words

    def _without_template(self, issue: Issue) -> str:
        lines = marked_lines(clean(issue.body))
        kept = [line for line, is_code in lines if is_code or not self._is_template(line, issue)]
        return "\n".join(line for at, line in enumerate(kept) if line or (at and kept[at - 1])).strip("\n")

    def own_title(self, issue: Issue) -> str:
        """The visible title less a prefix, such as "[Bug]:", that names a type or that many titles have."""
        prefix, rest = split_title(issue.title)
        if not prefix or names_a_type(prefix):
            return rest
        recurs = len(self._earlier(_prefix_key(prefix), issue)) >= self._enough(issue)
        return rest if recurs else f"{prefix} {rest}"

    def _is_template(self, line: str, issue: Issue) -> bool:
        if not _could_be_template(line):
            return False
        slots = self._earlier(_line_key(line), issue)
        if len(slots) < _FEWEST or len(slots) < self._enough(issue) or is_error(line):
            return False
        # Reports of one fault repeat its message too, but unlike a form's users they share a subject.
        titles = [set(terms(split_title(self.at(slot).title)[1])) for slot in slots]
        subjects = Counter(term for title in titles for term in title if len(term) > 3 or not term.isascii())
        return max(subjects.values(), default=0) <= max(1, len(slots) * 2 / 3)

    def _earlier(self, key: str, issue: Issue) -> list[int]:
        """The first few issues that have `key`, if they came before `issue`."""
        created = self.columns["created"]
        slots = (
            self._first.get(key) or sorted(array("I", self.postings(key)), key=created.__getitem__)[:_MOST]
        )
        if len(slots) == _MOST and created[slots[-1]] != NEVER:
            self._first[key] = slots
            self._horizon = max(self._horizon, created[slots[-1]])
        return [slot for slot in slots if created[slot] < issue.created_at.timestamp()]

    def _enough(self, issue: Issue) -> int:
        """How many earlier issues must share a line for it to be a habit of this tracker."""
        return min(_MOST, max(_FEWEST, bisect_left(self._times, issue.created_at.timestamp()) // 5))

    def _index_text(self, issue: Issue) -> None:
        created = issue.created_at.timestamp()
        if created < self._horizon:
            self._forget()
        insort(self._times, created)
        slot = self.slots[issue.number] = len(self.columns["number"])
        for column in self.columns.values():
            column.append(0)
        body = clean(issue.body)
        counts = Counter(terms(body[:INDEXED_CHARACTERS]))
        title = set(terms(visible(issue.title)))
        self.columns["length"][slot] = len(counts) + len(title)
        self.columns["title_length"][slot] = len(title)
        appended, base = self._store.appended, slot << SLOT_SHIFT
        for term in title:
            appended[term].append(base | IN_TITLE | min(counts.pop(term, 0), MAX_COUNT))
        for term, count in counts.items():
            appended[term].append(base | (count if count < MAX_COUNT else MAX_COUNT))
        for line in {
            line for line, is_code in marked_lines(body) if not is_code and _could_be_template(line)
        }:
            appended[_line_key(line)].append(slot)
        if prefix := split_title(issue.title)[0]:
            appended[_prefix_key(prefix)].append(slot)

    def _forget(self) -> None:
        self.memo.clear()
        self._first.clear()

    def _record_facts(self, issue: Issue) -> None:
        facts = {
            "number": issue.number,
            "created": issue.created_at.timestamp(),
            "closed": issue.closed_at.timestamp() if issue.closed_at else NEVER,
            "duplicate_of": issue.duplicate_of or 0,
            "fixed": issue.fixed,
            "author": author_key(issue),
            "form": form_key(issue),
            "labels": self.label_sets.setdefault(issue.labels, len(self.label_sets)),
        }
        slot = self.slots[issue.number]
        for name, value in facts.items():
            self.columns[name][slot] = value


def author_key(issue: Issue) -> int:
    """Zero for an unknown author."""
    return zlib.crc32(issue.author.encode(errors="replace"))


def form_key(issue: Issue) -> int:
    """The first heading tells which form the reporter chose. Zero for none."""
    heading = _HEADING.search(issue.body, 0, 2000)
    return zlib.crc32(heading[0].strip().encode(errors="replace")) if heading else 0


def _could_be_template(line: str) -> bool:
    """A short answer, such as "Windows 11", is the reporter's own however many give it."""
    return (
        len(line) > 24
        or line.endswith((":", "?", "*", "：", "？", "。"))
        or (len(line) > 8 and not line.isascii())
    )


def _line_key(line: str) -> str:
    return f"line {zlib.crc32(line.encode()):x} {len(line)}"


def _prefix_key(prefix: str) -> str:
    return f"prefix {prefix.casefold()}"

"""The tracker's issues, indexed by term.

What is stored for an issue depends on that issue alone. All statistics are taken at search time, over
the issues before the one in hand, so neither the order of adding nor later issues change a result.
"""

from __future__ import annotations

import json
import math
import zlib
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path

from triage.evidence.store import Store
from triage.evidence.text import clean, is_error, marked_lines, terms, visible
from triage.models import Issue

FORMAT = 1  # raise it when the layout, the cleaning or the terms change

# A posting is one integer: the issue's slot, a bit for "in the title", and the count in the body.
SLOT_SHIFT, IN_TITLE, MAX_COUNT = 4, 8, 7
INDEXED_CHARACTERS = 4000
NEVER = math.inf

_COLUMNS = ("number", "created", "closed", "duplicate_of", "fixed", "length", "author", "labels")
_RECURRENCES = 15  # a line in this many issues is template text; fewer will do in a small tracker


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
        self._newest = max(filter(math.isfinite, self.columns["created"]), default=-NEVER)
        self.memo: dict[object, object] = {}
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
            if old is None or (old.title, old.body) != (issue.title, issue.body):
                self.remove([issue.number])
                self._index_text(issue)
            self._record_facts(issue)
            self._store.set_issue(issue.number, issue)

    def remove(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            if (slot := self.slots.pop(number, None)) is not None:
                self.columns["created"][slot] = NEVER
                self._store.set_issue(number, None)
                self.memo.clear()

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
        lines = marked_lines(clean(issue.body))
        kept = [line for line, is_code in lines if is_code or not self._is_template(line, issue)]
        return "\n".join(line for at, line in enumerate(kept) if line or (at and kept[at - 1])).strip("\n")

    def _is_template(self, line: str, issue: Issue) -> bool:
        entries = self.postings(_line_key(line)) if line else b""
        if len(entries) < 8:
            return False
        others = list(islice(self._earlier(array("I", entries), issue), _RECURRENCES))
        return len(others) >= _RECURRENCES and not is_error(line)

    def _earlier(self, slots: Iterable[int], issue: Issue) -> Iterator[int]:
        created, number = self.columns["created"], self.columns["number"]
        order = issue.created_at.timestamp(), issue.number
        return (slot for slot in slots if (created[slot], number[slot]) < order)

    def _index_text(self, issue: Issue) -> None:
        slot = self.slots[issue.number] = len(self.columns["number"])
        for column in self.columns.values():
            column.append(0)
        body = clean(issue.body)
        counts = Counter(terms(body[:INDEXED_CHARACTERS]))
        title = set(terms(visible(issue.title)))
        self.columns["length"][slot] = len(counts) + len(title)
        appended, base = self._store.appended, slot << SLOT_SHIFT
        for term in title:
            appended[term].append(base | IN_TITLE | min(counts.pop(term, 0), MAX_COUNT))
        for term, count in counts.items():
            appended[term].append(base | (count if count < MAX_COUNT else MAX_COUNT))
        for line in {line for line, is_code in marked_lines(body) if line and not is_code}:
            appended[_line_key(line)].append(slot)

    def _record_facts(self, issue: Issue) -> None:
        created = issue.created_at.timestamp()
        if created < self._newest:
            self.memo.clear()
        self._newest = max(self._newest, created)
        facts = {
            "number": issue.number,
            "created": created,
            "closed": issue.closed_at.timestamp() if issue.closed_at else NEVER,
            "duplicate_of": issue.duplicate_of or 0,
            "fixed": issue.fixed,
            "author": author_key(issue),
            "labels": self.label_sets.setdefault(issue.labels, len(self.label_sets)),
        }
        slot = self.slots[issue.number]
        for name, value in facts.items():
            self.columns[name][slot] = value


def author_key(issue: Issue) -> int:
    """Zero for an unknown author."""
    return zlib.crc32(issue.author.encode(errors="replace"))


def _line_key(line: str) -> str:
    return f"\n{line[:100]}{len(line)}"

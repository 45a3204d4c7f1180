"""The tracker's issues, indexed by term.

What is stored for an issue depends on that issue alone. All statistics are taken at search time, over
the issues before the one in hand, so neither the order of adding nor later issues change a result.
"""

from __future__ import annotations

import json
import math
import zlib
from array import array
from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from triage.model.issues import Issue
from triage.search.issues.store import Store
from triage.search.issues.templates import Templates, cleaned, form_key, template_keys
from triage.search.terms import terms
from triage.text.cleaning import visible

FORMAT = 6  # raise it when the layout, the cleaning or the terms change

# A posting is one integer: the issue's slot, a bit for "in the title", and the count in the body.
SLOT_SHIFT, IN_TITLE, MAX_COUNT = 4, 8, 7
INDEXED_CHARACTERS = 4000

_NEVER = math.inf
_TEXT_FACTS = ("number", "created", "length", "title_length", "form")
_OTHER_FACTS = ("closed", "duplicate_of", "fixed", "author", "labels")


class IssueIndex:
    """Held in memory, or in `directory`. Each issue has a slot; an edit retires it for a new one."""

    def __init__(self, directory: Path | None = None) -> None:
        self._store = Store(directory)
        # Facts by slot. A retired slot is blank and was never "created". "labels" points into `label_sets`.
        self.columns = {name: array("d", self._store.blob(name)) for name in _TEXT_FACTS + _OTHER_FACTS}
        stored = json.loads(self._store.blob("label_sets") or "[[]]")
        self.label_sets: dict[tuple[str, ...], int] = {tuple(labels): at for at, labels in enumerate(stored)}
        facts = enumerate(zip(self.columns["number"], self.columns["created"], strict=True))
        self.slots = {int(number): slot for slot, (number, created) in facts if created != _NEVER}
        self._times = sorted(filter(math.isfinite, self.columns["created"]))
        self._templates = Templates(self)
        self.text_changes = 0
        """Goes up whenever an issue's text enters or leaves, so any search may have another result."""
        self.past_changes = 0
        """Goes up whenever own words or an own title that were given out may no longer hold."""

    def __len__(self) -> int:
        return len(self.slots)

    def get(self, number: int) -> Issue | None:
        return self._store.issue(number) if number in self.slots else None

    def add(self, issues: Iterable[Issue]) -> None:
        for issue in issues:
            old = self.get(issue.number)
            if old == issue:
                continue
            if old is None or (old.title, old.body, old.order) != (issue.title, issue.body, issue.order):
                self.remove([issue.number])
                self._index_text(issue)
            self._record(
                issue,
                closed=issue.closed_at.timestamp() if issue.closed_at else _NEVER,
                duplicate_of=issue.duplicate_of or 0,
                fixed=issue.fixed,
                author=author_key(issue),
                labels=self.label_sets.setdefault(issue.labels, len(self.label_sets)),
            )
            self._store.set_issue(issue.number, issue)

    def remove(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            if (slot := self.slots.pop(number, None)) is not None:
                del self._times[bisect_left(self._times, self.columns["created"][slot])]
                entries = range(slot << SLOT_SHIFT, (slot + 1) << SLOT_SHIFT)
                self._store.discard(chain(*_keys(self.at(slot))), entries)
                for name, column in self.columns.items():
                    column[slot] = _NEVER if name == "created" else 0
                self._store.set_issue(number, None)
                self.text_changes += 1
                self._past_changed()

    def close(self) -> None:
        """Saves. Nothing stays in the file of text that was replaced or removed."""
        self._drop_unused_label_sets()
        blobs = {name: column.tobytes() for name, column in self.columns.items()}
        self._store.save(blobs | {"label_sets": json.dumps(list(self.label_sets)).encode()})

    def own_words(self, issue: Issue) -> str:
        """The cleaned body less template text. Code and error messages stay, however often they recur."""
        return self._templates.own_words(issue)

    def own_title(self, issue: Issue) -> str:
        """The visible title less a prefix, such as "[Bug]:", that names a type or that many titles have."""
        return self._templates.own_title(issue)

    def at(self, slot: int) -> Issue:
        issue = self._store.issue(int(self.columns["number"][slot]))
        assert issue is not None, "a retired slot"
        return issue

    def order_at(self, slot: int) -> tuple[float, float]:
        return self.columns["created"][slot], self.columns["number"][slot]

    def count_before(self, issue: Issue) -> int:
        return bisect_left(self._times, issue.created_at.timestamp())

    def postings(self, key: str) -> bytes:
        return self._store.postings(key)

    def slots_with(self, template_key: str) -> Iterable[int]:
        return [entry >> SLOT_SHIFT for entry in array("I", self._store.postings(template_key))]

    def _drop_unused_label_sets(self) -> None:
        sets, old = list(self.label_sets), self.columns["labels"]
        used = sorted({0.0, *old})
        if len(used) < len(sets):
            self.label_sets = {sets[int(at)]: new for new, at in enumerate(used)}
            moved = {at: new for new, at in enumerate(used)}
            self.columns["labels"] = array("d", map(moved.__getitem__, old))

    def _past_changed(self) -> None:
        self._templates = Templates(self)
        self.past_changes += 1

    def _index_text(self, issue: Issue) -> None:
        created = issue.created_at.timestamp()
        self.text_changes += 1
        if (created, issue.number) < self._templates.reach:
            self._past_changed()
        insort(self._times, created)
        slot = self.slots[issue.number] = len(self.columns["number"])
        for column in self.columns.values():
            column.append(0)

        title, counts, templates = _keys(issue)
        self._record(issue, number=issue.number, created=created, form=form_key(issue))
        self._record(issue, length=len(counts) + len(title), title_length=len(title))
        appended, base = self._store.appended, slot << SLOT_SHIFT
        for term in title:
            appended[term].append(base | IN_TITLE | min(counts.pop(term, 0), MAX_COUNT))
        for term, count in counts.items():
            appended[term].append(base | (count if count < MAX_COUNT else MAX_COUNT))
        for key in templates:
            appended[key].append(base)

    def _record(self, issue: Issue, **facts: float) -> None:
        slot = self.slots[issue.number]
        for name, value in facts.items():
            self.columns[name][slot] = value


def _keys(issue: Issue) -> tuple[set[str], Counter[str], set[str]]:
    """What an issue is indexed under: the terms of its title, those of its body, and its template keys."""
    body = cleaned(issue.body)
    in_body = Counter(terms(body[:INDEXED_CHARACTERS]))
    return set(terms(visible(issue.title))), in_body, template_keys(issue.title, body)


def author_key(issue: Issue) -> int:
    return zlib.crc32(issue.author.encode(errors="replace"))

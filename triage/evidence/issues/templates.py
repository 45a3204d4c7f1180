"""Template text: the lines and title prefixes that a tracker's reporters repeat because its forms do.

Only earlier issues count, so an issue's own words stay the same as the tracker grows.
"""

from __future__ import annotations

import re
import zlib
from array import array
from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

from triage.core.models import Issue
from triage.core.text import clean, is_error, marked_lines, names_a_type, split_title
from triage.evidence.terms import terms

if TYPE_CHECKING:
    from triage.evidence.issues.index import IssueIndex

_FEWEST, _MOST = 3, 15  # recurrences that make template text, in a small tracker and in a large one
_HEADING = re.compile(r"^(?:#{1,6} |\*\*).*", re.MULTILINE)


class Templates:
    """A view of the index as it stood before `issue`."""

    def __init__(self, index: IssueIndex, issue: Issue) -> None:
        self._index, self._issue = index, issue

    def own_words(self) -> str:
        lines = marked_lines(clean(self._issue.body))
        kept = [line for line, is_code in lines if is_code or not self._is_template(line)]
        return "\n".join(line for at, line in enumerate(kept) if line or (at and kept[at - 1])).strip("\n")

    def own_title(self) -> str:
        prefix, rest = split_title(self._issue.title)
        if not prefix or names_a_type(prefix) or len(self._earlier_with(_prefix_key(prefix))) >= self._enough:
            return rest
        return f"{prefix} {rest}"

    def _is_template(self, line: str) -> bool:
        if not _could_be_template(line):
            return False
        slots = self._earlier_with(_line_key(line))
        if len(slots) < self._enough or is_error(line):
            return False
        # Reports of one fault repeat its message too, but unlike a form's users they share a subject.
        titles = [set(terms(split_title(self._index.at(slot).title)[1])) for slot in slots]
        subjects = Counter(term for title in titles for term in title if len(term) > 3 or not term.isascii())
        return max(subjects.values(), default=0) < len(slots) * 2 / 3

    @cached_property
    def _enough(self) -> int:
        return min(_MOST, max(_FEWEST, self._index.count_before(self._issue) // 5))

    def _earlier_with(self, key: str) -> list[int]:
        """The first few issues that have `key`, as far as they came before this one."""
        if known := self._index.memo.get(key):
            slots: list[int] = known
        else:
            slots = sorted(array("I", self._index.postings(key)), key=self._index.order_at)[:_MOST]
        order = self._issue.created_at.timestamp(), self._issue.number
        earlier = [slot for slot in slots if self._index.order_at(slot) < order]
        if len(earlier) == _MOST:
            self._index.memo[key] = earlier
        return earlier


def template_keys(title: str, cleaned_body: str) -> set[str]:
    """The keys under which the index counts what may turn out to be template text."""
    lines = marked_lines(cleaned_body)
    keys = {_line_key(line) for line, is_code in lines if not is_code and _could_be_template(line)}
    prefix, _ = split_title(title)
    return keys | {_prefix_key(prefix)} if prefix else keys


def form_key(issue: Issue) -> int:
    """The first heading tells which form the reporter chose. Zero for none."""
    heading = _HEADING.search(issue.body, 0, 2000)
    return zlib.crc32(heading[0].strip().encode(errors="replace")) if heading else 0


def _could_be_template(line: str) -> bool:
    """A short answer, such as "Windows 11", is the reporter's own however many give it."""
    return len(line) > (24 if line.isascii() else 8) or line.endswith((":", "?", "*", "：", "？", "。"))


def _line_key(line: str) -> str:
    return f"line {zlib.crc32(line.encode()):x} {len(line)}"  # no term has a space


def _prefix_key(prefix: str) -> str:
    return f"prefix {prefix.casefold()}"

"""Removes template text: the lines and title prefixes that reporters repeat because the tracker's forms do.

Only earlier issues count, so an issue's own words stay the same as the tracker grows.
"""

from __future__ import annotations

import math
import re
import zlib
from collections import Counter
from functools import lru_cache
from typing import TYPE_CHECKING

from triage.model.issues import Issue
from triage.search.terms import terms
from triage.text.cleaning import clean, is_error, marked_lines, names_a_type, split_title

if TYPE_CHECKING:
    from triage.search.issues.index import IssueIndex

_Order = tuple[float, float]  # when an issue was created, and its number

_FEWEST = 3  # earlier issues with a line make it template text in a small tracker
_MOST = 15  # and this many in a large one
_HEADING = re.compile(r"^(?:#{1,6} |\*\*).*", re.MULTILINE)

cleaned = lru_cache(maxsize=512)(clean)  # a replay indexes a chunk of bodies, and then reads each


class Templates:
    """Finds an issue's own title and words, and caches them.

    The index replaces this object when an issue leaves, or enters before `reach`, as the cache is then stale.
    """

    def __init__(self, index: IssueIndex) -> None:
        self._index = index
        self.reach: _Order = -math.inf, 0  # of the latest issue that anything cached depends on
        self._words: dict[tuple[_Order, str], str] = {}
        self._titles: dict[tuple[_Order, str], str] = {}
        self._first_slots: dict[str, list[int]] = {}

    def own_words(self, issue: Issue) -> str:
        """Returns the cleaned body without its template lines."""
        key = self._extend_reach(issue), issue.body
        if key not in self._words:
            self._words[key] = self._find_words(issue)
        return self._words[key]

    def own_title(self, issue: Issue) -> str:
        """Returns the title without a prefix that names a type or that many issues have."""
        key = self._extend_reach(issue), issue.title
        if key not in self._titles:
            self._titles[key] = self._find_title(issue)
        return self._titles[key]

    def _find_words(self, issue: Issue) -> str:
        kept: list[str] = []
        for line, is_code in marked_lines(cleaned(issue.body)):
            if not is_code and self._is_template(line, issue):
                continue
            if line or (kept and kept[-1]):  # one blank line is enough
                kept.append(line)
        return "\n".join(kept).strip("\n")

    def _find_title(self, issue: Issue) -> str:
        prefix, rest = split_title(issue.title)
        if not prefix or names_a_type(prefix) or self._recurrences(_prefix_key(prefix), issue):
            return rest
        return f"{prefix} {rest}"

    def _extend_reach(self, issue: Issue) -> _Order:
        """Notes that the cache now depends on the issues before this one, and returns its order."""
        order = _order(issue)
        self.reach = max(self.reach, order)
        return order

    def _is_template(self, line: str, issue: Issue) -> bool:
        if not _could_be_template(line):
            return False
        slots = self._recurrences(_line_key(line), issue)
        if not slots or is_error(line):
            return False
        # Reports of one fault repeat its message too, but unlike a form's users they share a subject.
        return not _share_a_subject(tuple(self._index.at(slot).title for slot in slots))

    def _recurrences(self, key: str, issue: Issue) -> list[int]:
        """Returns the first few earlier issues that have `key`, or none if they are too few to count."""
        index, order = self._index, _order(issue)
        slots = self._first_slots.get(key) or sorted(index.slots_with(key), key=index.order_at)[:_MOST]
        earlier = [slot for slot in slots if index.order_at(slot) < order]
        if len(earlier) == _MOST:
            self._first_slots[key] = earlier
            self.reach = max(self.reach, index.order_at(earlier[-1]))
        enough = min(_MOST, max(_FEWEST, index.count_before(issue) // 5))
        return earlier if len(earlier) >= enough else []


@lru_cache(maxsize=256)
def _share_a_subject(titles: tuple[str, ...]) -> bool:
    """Returns whether two thirds of the titles have a word in common."""
    words = [set(terms(split_title(title)[1])) for title in titles]
    subjects = Counter(term for title in words for term in title if len(term) > 3 or not term.isascii())
    return max(subjects.values(), default=0) >= len(titles) * 2 / 3


def _order(issue: Issue) -> _Order:
    return issue.created_at.timestamp(), issue.number


def template_keys(title: str, cleaned_body: str) -> set[str]:
    """Returns the keys under which the index counts what may turn out to be template text."""
    lines = marked_lines(cleaned_body)
    keys = {_line_key(line) for line, is_code in lines if not is_code and _could_be_template(line)}
    prefix, _ = split_title(title)
    if prefix:
        keys.add(_prefix_key(prefix))
    return keys


def form_key(issue: Issue) -> int:
    """Returns a number for the form that the reporter chose, told by the first heading. Zero for none."""
    heading = _HEADING.search(issue.body, 0, 2000)
    return zlib.crc32(heading[0].strip().encode(errors="replace")) if heading else 0


def _could_be_template(line: str) -> bool:
    """Returns whether the line is long or asks something. "Windows 11" is an answer, however many give it."""
    return len(line) > (24 if line.isascii() else 8) or line.endswith((":", "?", "*", "：", "？", "。"))


def _line_key(line: str) -> str:
    return f"line {zlib.crc32(line.encode()):x} {len(line)}"  # no term has a space


def _prefix_key(prefix: str) -> str:
    return f"prefix {prefix.casefold()}"

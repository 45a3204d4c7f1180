"""Issues, comments and commits, and the types and priorities that an issue can get."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, get_args

IssueType = Literal["bug", "feature", "docs", "question", "support", "spam"]
Priority = Literal["p0", "p1", "p2", "p3"]
TYPES: tuple[IssueType, ...] = get_args(IssueType)
PRIORITIES: tuple[Priority, ...] = get_args(Priority)
Alert = Literal["p0", "possible-p0", "vulnerability", "data-loss"]


@dataclass(frozen=True, slots=True)
class Issue:
    """A report, and what people made of it. It never holds the action's own labels or links."""

    number: int
    title: str
    body: str
    created_at: datetime
    author: str = ""
    closed_at: datetime | None = None  # None while it is open
    labels: tuple[str, ...] = ()
    duplicate_of: int | None = None
    fixed: bool = False  # closed by a change; the files take a further request

    @property
    def is_open(self) -> bool:
        return self.closed_at is None

    @property
    def order(self) -> tuple[datetime, int]:
        """Sort key, oldest first. Numbers alone mislead: a transferred issue gets a new one."""
        return self.created_at, self.number

    def as_of(self, time: datetime) -> Issue:
        """Returns the issue without a close, its link and its fix, if that had not happened by `time`."""
        if self.closed_at is not None and self.closed_at <= time:
            return self
        return replace(self, closed_at=None, duplicate_of=None, fixed=False)

    def as_it_arrived(self) -> Issue:
        return Issue(self.number, self.title, self.body, self.created_at, self.author)


@dataclass(frozen=True, slots=True)
class Comment:
    author: str
    created_at: datetime
    body: str
    by_maintainer: bool = False


@dataclass(frozen=True, slots=True)
class Commit:
    id: str
    at: datetime
    author: str  # a login

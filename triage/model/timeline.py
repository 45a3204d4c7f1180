"""What a tracker says about an issue at one moment, from a summary to its whole timeline."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from triage.model.issues import Issue

EventKind = Literal[
    "labeled",
    "unlabeled",
    "typed",
    "untyped",
    "prioritised",  # in the Priority field
    "unprioritised",
    "assigned",
    "unassigned",
    "commented",
    "renamed",
    "milestoned",
    "linked",  # to a pull request that will close it, a parent, a sub-issue or a blocker
    "marked_duplicate",
    "unmarked_duplicate",
    "closed",
    "reopened",
    "transferred",  # into this repository
]


# Some Enterprise Servers lack the duplicate close, and some read it back as "not planned".
OUR_CLOSE_REASONS = ("duplicate", "not_planned")


@dataclass(frozen=True, slots=True, eq=False)  # two alike are still two events
class TimelineEvent:
    kind: EventKind
    at: datetime
    actor: str  # an app's login ends in "[bot]"; a deleted account is ""
    # The label, type, priority, assignee or comment; or the title of an issue that was merged into it.
    subject: str = ""
    id: str = ""
    hidden: bool = False  # a comment that a maintainer has minimised
    undone: bool = False  # a duplicate that has been reopened since


@dataclass(frozen=True, slots=True)
class Revision:
    at: datetime
    editor: str
    body: str


@dataclass(frozen=True, slots=True)
class ListedIssue:
    """An issue as lists show it: its state, whoever brought that about, and the events behind the state."""

    issue: Issue  # as the reporter wrote it: no labels, and no close
    labels: tuple[str, ...] = ()
    native_type: str | None = None
    closed_at: datetime | None = None
    close_reason: str | None = None  # "completed", "not_planned", "duplicate" or "reopened"
    duplicate_of: int | None = None
    fixed: bool = False
    events: tuple[TimelineEvent, ...] = ()

    @property
    def is_open(self) -> bool:
        return self.closed_at is None

    def has_label(self, name: str) -> bool:
        return name.casefold() in map(str.casefold, self.labels)


@dataclass(frozen=True, slots=True)
class FullIssue(ListedIssue):
    """An issue with its whole timeline, and all else that a decision needs."""

    id: str = ""
    assignees: tuple[str, ...] = ()
    locked: bool = False
    native_priority: str | None = None
    updated_at: datetime | None = None
    edited_at: datetime | None = None
    revisions: tuple[Revision, ...] = ()  # the latest versions of the body, oldest first
    reactors: tuple[str, ...] = ()
    insiders: frozenset[str] = frozenset()  # those who wrote here and are shown as belonging to the project


@dataclass(frozen=True, slots=True)
class IssuePage:
    listings: Sequence[ListedIssue]  # most recently updated first
    newest: datetime | None
    cursor: str | None  # None on the last page
    total: int


@dataclass(frozen=True, slots=True)
class IssueSummary:
    """Just enough to tell whether an issue is worth reading."""

    number: int
    created_at: datetime
    updated_at: datetime
    is_open: bool
    close_reason: str | None
    labels: tuple[str, ...]
    closed_at: datetime | None = None
    added_to: bool = False  # it has a comment, or was edited
    id: str = ""
    author: str = ""
    by_insider: bool = False


@dataclass(frozen=True, slots=True)
class Assignable:
    id: str = ""
    held: int = 0  # open issues


@dataclass(frozen=True, slots=True)
class RereadIssue:
    """What is read again just before a decision. A missing issue was deleted or transferred."""

    snapshot: FullIssue | None
    original: FullIssue | None = None
    people: Mapping[str, Assignable] = field(default_factory=dict)  # by login

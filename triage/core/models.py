"""The nouns that flow through a run: Issue -> Evidence -> Verdict -> Plan -> Record."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal, get_args

IssueType = Literal["bug", "feature", "docs", "question", "support", "spam"]
Priority = Literal["p0", "p1", "p2", "p3"]
TYPES: tuple[IssueType, ...] = get_args(IssueType)
PRIORITIES: tuple[Priority, ...] = get_args(Priority)


@dataclass(frozen=True, slots=True)
class Issue:
    """An issue as evidence. It holds only the labels and links that people made."""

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
        """Hide a close, with its link and its fix, that had not happened by `time`."""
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
    changed: int  # how many files


@dataclass(frozen=True, slots=True)
class Similar:
    issue: Issue
    score: float  # 0 to 1; higher is more alike


@dataclass(frozen=True, slots=True)
class LikelyFile:
    path: str
    score: float  # 0 to 1
    why: str  # written by code, such as "in a stack trace" or "changed by the fix of #12"


@dataclass(frozen=True, slots=True)
class Evidence:
    similar: tuple[Similar, ...] = ()  # up to ten earlier issues, best first
    files: tuple[LikelyFile, ...] = ()  # up to ten, best first


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a judge thinks. Nothing in it is trusted until the policy has checked it."""

    type: IssueType
    priority: Priority
    confidence: float
    why: str = ""
    p0_quotes: tuple[str, str, str] = ("", "", "")  # production, regression, reproducer
    file: str | None = None
    suspect: int | None = None  # an issue that this one may duplicate
    extra_labels: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Opinion:
    """The second look at a suspected duplicate."""

    same: bool
    confidence: float
    why: str = ""
    new_quote: str = ""
    original_quote: str = ""


NoteKind = Literal["closed", "duplicate", "regression", "discussed"]


@dataclass(frozen=True, slots=True)
class Note:
    """The action's one comment on an issue."""

    kind: NoteKind
    original: int


@dataclass(frozen=True, slots=True)
class Plan:
    """The writes for one issue, in the order that they are made."""

    add_labels: tuple[str, ...] = ()
    native_type: str | None = None  # "" clears it
    remove_labels: tuple[str, ...] = ()
    assignee: str | None = None
    if_not_assigned: tuple[str, ...] = ()  # labels for when GitHub ignores the assignee
    comment: str | None = None
    close_as_duplicate_of: int | None = None
    reopen: bool = False
    mark: str | None = None


@dataclass(slots=True)
class Usage:
    calls: int = 0
    input_tokens: int = 0
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0  # US dollars; None when a model's price is unknown

    def add(self, other: Usage) -> None:
        self.calls += other.calls
        self.input_tokens += other.input_tokens
        self.cache_write_tokens += other.cache_write_tokens
        self.cache_read_tokens += other.cache_read_tokens
        self.output_tokens += other.output_tokens
        self.cost = None if self.cost is None or other.cost is None else self.cost + other.cost


@dataclass(slots=True)
class Record:
    """What was decided about one issue, and why. In a dry run, what would be written."""

    number: int
    title: str
    type: IssueType | None = None
    priority: Priority | None = None
    confidence: float | None = None
    similar: list[int] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    file: str | None = None
    labels_added: list[str] = field(default_factory=list)
    labels_removed: list[str] = field(default_factory=list)
    native_type: str | None = None
    owners: list[str] = field(default_factory=list)
    assignee: str | None = None
    needs_person: bool = False
    suspect: int | None = None
    duplicate_confidence: float | None = None
    kept_open_by: list[str] = field(default_factory=list)
    duplicate_of: int | None = None
    comment: NoteKind | None = None
    closed: bool = False
    reopened: bool = False
    reasons: dict[str, str] = field(default_factory=dict)
    usage: Usage = field(default_factory=Usage)
    evidence: Evidence = Evidence()  # for reports; not part of the JSON form


@dataclass(slots=True)
class Outcome:
    """How a run went."""

    dry_run: bool
    records: list[Record] = field(default_factory=list)
    failures: dict[int, str] = field(default_factory=dict)
    skipped: dict[int, str] = field(default_factory=dict)
    left: list[int] = field(default_factory=list)  # due, and left to the next sweep
    errors: list[str] = field(default_factory=list)  # faults of the run as a whole
    warnings: list[str] = field(default_factory=list)
    searched: tuple[int, int] | None = None  # issues searched, of all that the tracker has
    usage: Usage = field(default_factory=Usage)
    bad_input: bool = False

    @property
    def failed(self) -> bool:
        return bool(self.failures or self.errors)

    @property
    def exit_status(self) -> int:
        return 2 if self.bad_input else int(self.failed)

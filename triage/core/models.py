"""The nouns that flow through a run: Issue -> Evidence -> Assessment -> Plan -> Applied."""

from __future__ import annotations

from dataclasses import astuple, dataclass, replace
from datetime import datetime
from typing import Any, Literal, get_args

IssueType = Literal["bug", "feature", "docs", "question", "support", "spam"]
Priority = Literal["p0", "p1", "p2", "p3"]
TYPES: tuple[IssueType, ...] = get_args(IssueType)
PRIORITIES: tuple[Priority, ...] = get_args(Priority)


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
class DuplicateVerdict:
    """The second look at a suspected duplicate."""

    same: bool
    confidence: float
    why: str = ""
    new_quote: str = ""
    original_quote: str = ""


@dataclass(frozen=True, slots=True)
class Report:
    issue: Issue
    own_words: str  # the body less template text


@dataclass(frozen=True, slots=True)
class Comparison:
    """The second opinion, with the two reports exactly as it read them."""

    opinion: DuplicateVerdict
    new: Report
    original: Report


@dataclass(frozen=True, slots=True)
class Owners:
    """Who could take an issue."""

    named: tuple[str, ...] = ()  # as CODEOWNERS spells them
    tiers: tuple[tuple[str, ...], ...] = ()  # logins: named owners, their teams' members, the fallback
    team_labels: tuple[str, ...] = ()
    why_nobody: str = ""

    @property
    def logins(self) -> list[str]:
        return list(dict.fromkeys(login for tier in self.tiers for login in tier))


@dataclass(frozen=True, slots=True)
class Assessment:
    """All that was learned about an issue. It can be saved, and decided on later."""

    issue: Issue  # as it was read
    evidence: Evidence = Evidence()
    verdict: Verdict | None = None
    comparison: Comparison | None = None
    owners: Owners | None = None
    refusal: str | None = None  # why it goes to a person without a full verdict


CommentKind = Literal["closed", "duplicate", "regression", "discussed"]


@dataclass(frozen=True, slots=True)
class BotComment:
    """A comment of the action's, as its hidden marker describes it."""

    kind: CommentKind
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


@dataclass(frozen=True, slots=True)
class Applied:
    """The writes that the tracker confirmed. In a dry run, those that would be made."""

    labels_added: tuple[str, ...] = ()
    labels_removed: tuple[str, ...] = ()
    native_type: str | None = None
    assignee: str | None = None
    ignored_assignee: str | None = None
    commented: bool = False
    closed: bool = False
    reopened: bool = False

    @classmethod
    def as_planned(cls, plan: Plan) -> Applied:
        return cls(
            (*plan.add_labels, *([plan.mark] if plan.mark else [])),
            plan.remove_labels,
            plan.native_type or None,
            plan.assignee,
            commented=plan.comment is not None,
            closed=plan.close_as_duplicate_of is not None,
            reopened=plan.reopen,
        )

    def __add__(self, later: Applied) -> Applied:
        pairs = zip(astuple(self), astuple(later), strict=True)
        merged: list[Any] = [a + b if isinstance(a, tuple) else b or a for a, b in pairs]
        return Applied(*merged)


@dataclass(frozen=True, slots=True)
class Usage:
    calls: int = 0
    input_tokens: int = 0
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0  # US dollars; None when a model's price is unknown

    def __add__(self, other: Usage) -> Usage:
        pairs = zip(astuple(self), astuple(other), strict=True)
        sums: list[Any] = [None if None in pair else sum(pair) for pair in pairs]
        return Usage(*sums)

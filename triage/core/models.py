"""The nouns that flow through a run: Issue -> Evidence -> Assessment -> Plan -> Applied."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal, get_args

IssueType = Literal["bug", "feature", "docs", "question", "support", "spam"]
Priority = Literal["p0", "p1", "p2", "p3"]
TYPES: tuple[IssueType, ...] = get_args(IssueType)
PRIORITIES: tuple[Priority, ...] = get_args(Priority)
Relation = Literal["same", "covered", "related", "different"]  # covered: one more symptom of what it tracks
Alert = Literal["p0", "possible-p0"]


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

    @property
    def is_sweeping(self) -> bool:
        """It changes so many files that it shows no knowledge of any one."""
        return self.changed > 50


@dataclass(frozen=True, slots=True)
class Similar:
    issue: Issue
    score: float  # 0 to 1; higher is more alike
    duplicates: int = 0  # how many issues people have merged into it


@dataclass(frozen=True, slots=True)
class LikelyFile:
    path: str
    score: float  # 0 to 1
    why: str  # written by code, such as "in a stack trace" or "changed by the fix of #12"


@dataclass(frozen=True, slots=True)
class Evidence:
    similar: tuple[Similar, ...] = ()  # earlier issues, best first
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
    suspects: tuple[int, ...] = ()  # issues that this one may duplicate, likeliest first
    extra_labels: tuple[str, ...] = ()
    replies: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class DuplicateVerdict:
    """The second opinion: which suspect comes nearest, and how near."""

    original: int
    relation: Relation
    confidence: float
    why: str = ""
    new_quote: str = ""
    original_quote: str = ""
    disputed: bool = False  # the reporter says that it is no duplicate
    related: tuple[int, ...] = ()

    @property
    def chance(self) -> float:
        """That the new issue belongs under the original."""
        return self.confidence if self.relation in ("same", "covered") else 0.0


@dataclass(frozen=True, slots=True)
class Report:
    """An issue as a judge reads it."""

    issue: Issue
    own_words: str = ""  # the bare words of the body, less template text
    boilerplate: frozenset[str] = frozenset()  # lines that came with a form
    comments: tuple[Comment, ...] = ()  # for the issue in hand, only the reporter's
    merged: tuple[str, ...] = ()  # the titles of the issues that people merged into it


@dataclass(frozen=True, slots=True)
class Comparison:
    """The second opinion, with the two reports exactly as it read them."""

    opinion: DuplicateVerdict
    new: Report
    original: Report
    edited: bool = False  # the new one was changed during an earlier reading in this run


@dataclass(frozen=True, slots=True)
class Tier:
    role: str  # why these people, such as "the fallback owner"
    logins: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Owners:
    """Who could take an issue."""

    named: tuple[str, ...] = ()  # as CODEOWNERS spells them
    tiers: tuple[Tier, ...] = ()  # the first with someone who can be assigned decides
    team_labels: tuple[str, ...] = ()
    why_nobody: str = ""
    recent: tuple[str, ...] = ()  # who has lately worked on the likely files, most first
    suggested: str | None = None

    @property
    def logins(self) -> list[str]:
        return list(dict.fromkeys(login for tier in self.tiers for login in tier.logins))


@dataclass(frozen=True, slots=True)
class Assessment:
    """All that was learned about an issue. It can be saved, and decided on later."""

    report: Report  # as it was read
    evidence: Evidence = Evidence()
    verdict: Verdict | None = None
    comparison: Comparison | None = None
    owners: Owners | None = None
    refusal: str | None = None  # why it goes to a person without a full verdict

    @property
    def duplicate_chance(self) -> float:
        return self.comparison.opinion.chance if self.comparison else 0.0


# All but the last point to another issue.
CommentKind = Literal["closed", "duplicate", "covered", "regression", "fixed", "discussed", "reply"]


@dataclass(frozen=True, slots=True)
class BotComment:
    """A comment of the action's, as its hidden marker describes it."""

    kind: CommentKind
    original: int = 0
    replies: tuple[str, ...] = ()  # by their names in the config
    related: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Plan:
    """The writes for one issue."""

    add_labels: tuple[str, ...] = ()
    remove_labels: tuple[str, ...] = ()
    native_type: str | None = None  # "" clears it
    native_priority: str | None = None
    assignee: str | None = None
    if_ignored: tuple[str, ...] = ()  # labels for when GitHub ignores the assignee or a label
    comment: str | None = None
    close_as_duplicate_of: int | None = None
    reopen: bool = False
    last_labels: tuple[str, ...] = ()  # these depend on the comment, so they go on with the mark
    mark: str | None = None  # if it is on already, it comes off and on again, which records another look


@dataclass(frozen=True, slots=True)
class Withdrawal:
    """The action's own writes that turned out to have come second."""

    labels: tuple[str, ...] = ()
    assignee: str | None = None
    comment_id: str | None = None
    native_type: str | None = None  # what a person had just set, to be put back
    native_priority: str | None = None


@dataclass(frozen=True, slots=True)
class Applied:
    """The writes that the tracker confirmed. In a dry run, those that would be made."""

    labels_added: tuple[str, ...] = ()
    labels_removed: tuple[str, ...] = ()
    native_type: str | None = None
    native_priority: str | None = None
    assignee: str | None = None
    ignored: tuple[str, ...] = ()  # what GitHub dropped without an error, in words
    comment_id: str | None = None
    closed: bool = False
    reopened: bool = False
    marked: bool = False

    def __add__(self, later: Applied) -> Applied:
        pairs = ((getattr(self, name), getattr(later, name)) for name in self.__slots__)
        merged: list[Any] = [a + b if isinstance(a, tuple) else b or a for a, b in pairs]
        return Applied(*merged)

    def less(self, withdrawn: Withdrawal) -> Applied:
        return replace(
            self,
            labels_added=tuple(name for name in self.labels_added if name not in withdrawn.labels),
            native_type=None if withdrawn.native_type else self.native_type,
            native_priority=None if withdrawn.native_priority else self.native_priority,
            assignee=None if withdrawn.assignee else self.assignee,
            comment_id=None if withdrawn.comment_id else self.comment_id,
        )


@dataclass(frozen=True, slots=True)
class Usage:
    calls: int = 0
    input_tokens: int = 0
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0  # US dollars; None when a model's price is unknown

    def __add__(self, other: Usage) -> Usage:
        pairs = ((getattr(self, name), getattr(other, name)) for name in self.__slots__)
        sums: list[Any] = [None if None in pair else sum(pair) for pair in pairs]
        return Usage(*sums)

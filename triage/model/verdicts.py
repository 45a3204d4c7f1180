"""What a judge is shown of an issue, and what it answers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from triage.model.issues import Comment, Issue, IssueType, Priority

Relation = Literal["same", "covered", "related", "different"]  # covered: one more symptom of what it tracks
FollowUp = Literal["answers", "reporter_objects", "other_objects", "withdraws"]  # what new words do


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
class PriorityHabit:
    """How a project uses one priority."""

    level: Priority
    labels: tuple[str, ...]  # those that go with it more than with the others
    examples: tuple[Issue, ...]  # those most like the issue in hand


@dataclass(frozen=True, slots=True)
class Evidence:
    similar: tuple[Similar, ...] = ()  # earlier issues, best first
    files: tuple[LikelyFile, ...] = ()  # best first
    priorities: tuple[PriorityHabit, ...] = ()


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a judge thinks. Nothing in it is trusted until the rules have checked it."""

    type: IssueType
    priority: Priority
    confidence: float
    why: str = ""
    p0_quotes: tuple[str, str, str] = ("", "", "")  # production, regression, reproducer
    file: str | None = None
    suspects: tuple[int, ...] = ()  # issues that this one may duplicate, likeliest first
    searches: tuple[str, ...] = ()  # titles that an original may have which was not shown
    extra_labels: tuple[str, ...] = ()
    replies: tuple[str, ...] = ()
    vulnerability_quote: str = ""
    data_loss_quote: str = ""
    follow_up: tuple[FollowUp, ...] = ()
    is_bookkeeping: bool = False  # a list that an app or a maintainer keeps, and no report


@dataclass(frozen=True, slots=True)
class SecondOpinion:
    """The second opinion: which suspect comes nearest, and how near."""

    original: int
    relation: Relation
    confidence: float
    why: str = ""
    new_quote: str = ""
    original_quote: str = ""
    disputed: bool = False  # the reporter says that it is no duplicate
    related: tuple[int, ...] = ()
    brings_awaited: bool = False  # what the original waits for its reporter to give

    @property
    def chance(self) -> float:
        """How likely it is that the new issue belongs under the original."""
        return self.confidence if self.relation in ("same", "covered") else 0.0


@dataclass(frozen=True, slots=True)
class IssueText:
    """An issue as a judge reads it."""

    issue: Issue
    own_words: str = ""  # the bare words of the body, less template text
    boilerplate: frozenset[str] = frozenset()  # lines that came with a form
    comments: tuple[Comment, ...] = ()  # for the issue in hand, only the reporter's
    merged: tuple[str, ...] = ()  # the titles of the issues that people merged into it
    reopened: tuple[str, ...] = ()  # the titles of those that were closed for it, and then reopened
    waits_for_reporter: bool = False
    # For the issue in hand:
    new_words: tuple[Comment, ...] = ()  # that no triage has read, whoever wrote them
    request: str = ""  # that the issue waits for an answer to
    closed_by_us: bool = False
    author_role: Literal["app", "maintainer"] | None = None


@dataclass(frozen=True, slots=True)
class Comparison:
    """The second opinion, with the two reports exactly as it read them."""

    opinion: SecondOpinion
    new: IssueText
    original: IssueText
    edited: bool = False  # the new one was changed during an earlier reading in this run

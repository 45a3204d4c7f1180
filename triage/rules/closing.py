"""The one table of reasons not to close an issue as a duplicate, for runs, backlog plans and `apply`.

To add a reason, add a row to `REASONS`. A row that asks for a fact that was not read blocks the close.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, Flag, auto
from typing import TypeVar

from triage.model.issues import Priority
from triage.model.verdicts import Comparison
from triage.project.config import Config
from triage.project.waiting_labels import is_stale
from triage.rules.authorship import PEOPLE, Actor
from triage.rules.history import History
from triage.rules.quotes import supports_duplicate

MAX_CLOSES_AN_HOUR = 5
DISCUSSION = 3  # comments by others than the reporter
MANY_REACTIONS = 5

# These depend on the judge or the mode. A backtest sets them aside to try other thresholds.
NOT_SURE = "the second opinion is not sure enough"
NOT_QUOTED = "the quotes were not found in both reports"
ONLY_SUGGESTING = "the config only suggests duplicates"
# This one passes by itself, so a later sweep makes the close.
TOO_MANY = f"the action has closed {MAX_CLOSES_AN_HOUR} issues in the last hour"

T = TypeVar("T")


class Occasion(Flag):
    """When a close is being considered."""

    TRIAGE = auto()  # a run has just had the two issues compared
    RESUME = auto()  # a run was sure, but was killed or had reached the hourly limit
    PLAN = auto()  # `backlog` decides whether its line starts ticked
    APPLY = auto()  # a person has ticked the line, which overrules every doubt


JUDGED = Occasion.TRIAGE | Occasion.PLAN
LIVE = Occasion.TRIAGE | Occasion.RESUME
UNASKED = LIVE | Occasion.PLAN  # no person has agreed to it
ALWAYS = UNASKED | Occasion.APPLY


class Fact(Enum):
    """What may not have been read. Each value says so, as a reason."""

    COMPARISON = "it was not compared again"
    AUTHOR = "its author's access was not looked up"
    RECENT_CLOSES = "the action's recent closes were not counted"
    CUTOFF = "the date of the first run or of the plan is not known"


class _NotRead(Exception):
    def __init__(self, fact: Fact) -> None:
        self.fact = fact


def _known(value: T | None, fact: Fact) -> T:
    if value is None:
        raise _NotRead(fact)
    return value


@dataclass(frozen=True, kw_only=True)
class ProposedClose:
    """An issue, the original that it would be closed for, and what is known of them. None is "not read"."""

    occasion: Occasion
    issue: History
    original: History
    by_fix: bool = False  # the original is closed, and its fix is said to resolve this issue too
    priority: Priority | None = None  # as it will stand; in a plan, the higher of its own and the judged
    is_alarming: bool = False  # it raises an alert, or one of the two may report a vulnerability
    comparison: Comparison | None = None
    author_is_maintainer: bool | None = None
    recent_closes: int | None = None  # by the action, in the last hour
    cutoff: datetime | None = None  # in a run, the action's start; in `apply`, when the plan was made
    plan_is_from_file: bool = False

    @property
    def config(self) -> Config:
        return self.issue.project.config

    @property
    def compared(self) -> Comparison:
        return _known(self.comparison, Fact.COMPARISON)


class ReasonKind(Enum):
    DOUBT = auto()  # about the second opinion
    ATTENTION = auto()  # that people have paid to the issue, and that a close would lose
    OTHER = auto()


@dataclass(frozen=True)
class ReasonNotToClose:
    sentence: str
    occasions: Occasion
    applies: Callable[[ProposedClose], object]
    kind: ReasonKind = ReasonKind.OTHER


def cites(history: History, number: int) -> bool:
    """Returns whether the reporter names that issue."""
    said = "\n".join(history.reporters_texts)
    return bool(re.search(rf"(#|/issues/|\bGH-|\bissue ){number}(?!\d)", said, re.IGNORECASE))


def _was_edited_while_judged(close: ProposedClose) -> bool:
    judged = {text.issue.number: text.issue for text in (close.compared.new, close.compared.original)}
    for now in (close.issue.issue, close.original.issue):
        then = judged.get(now.number, now)
        if (then.title, then.body) != (now.title, now.body):
            return True
    return close.compared.edited


def _was_compared_with_another(close: ProposedClose) -> bool:
    compared = {close.compared.new.issue.number, close.compared.original.issue.number}
    return compared != {close.issue.issue.number, close.original.issue.number}


def _is_itself_a_duplicate(original: History) -> bool:
    is_linked = original.snapshot.duplicate_of is not None and not original.reopened
    announced = original.unfinished_comment
    return is_linked or original.labelled_duplicate or (announced is not None and announced.kind == "closed")


def _is_acknowledged(original: History) -> bool:
    has_answer = any(comment.by_maintainer for comment in original.comments(*PEOPLE))
    return bool(original.merged_titles or original.is_a_maintainers_own or has_answer)


def _has_discussion(history: History) -> bool:
    comments = history.comments(Actor.MAINTAINER, Actor.OTHER_PERSON)
    return len(comments) >= DISCUSSION or any(comment.by_maintainer for comment in comments)


def _was_active_since_the_fix(close: ProposedClose) -> bool:
    fixed_at = close.original.snapshot.closed_at
    return fixed_at is not None and close.issue.touched_at > fixed_at


def _was_rewritten(close: ProposedClose) -> bool:
    """Returns whether the original may have been edited to match. Until its fix, an issue changes freely."""
    fixed_at = close.original.snapshot.closed_at if close.by_fix else None
    return close.original.edited_since(fixed_at or close.issue.issue.created_at)


def _is_a_maintainers_own(close: ProposedClose) -> bool:
    return not close.config.close_maintainers_duplicates and _known(close.author_is_maintainer, Fact.AUTHOR)


_DOUBT, _ATTENTION = ReasonKind.DOUBT, ReasonKind.ATTENTION
_Row = ReasonNotToClose

REASONS = (
    _Row("it is closed", ALWAYS, lambda c: not c.issue.snapshot.is_open),
    # The second opinion
    _Row(NOT_SURE, JUDGED, lambda c: c.compared.opinion.confidence < c.config.thresholds.close, _DOUBT),
    _Row(NOT_QUOTED, JUDGED, lambda c: not supports_duplicate(c.compared), _DOUBT),
    _Row(
        "no maintainer has opened the original, commented on it or merged such reports into it",
        JUDGED,
        lambda c: c.compared.opinion.relation == "covered" and not _is_acknowledged(c.original),
        _DOUBT,
    ),
    _Row("the reporter says that it is no duplicate", JUDGED, lambda c: c.compared.opinion.disputed, _DOUBT),
    _Row("a report was edited while it was being judged", JUDGED, _was_edited_while_judged, _DOUBT),
    _Row("it was compared only with another issue of its group", JUDGED, _was_compared_with_another, _DOUBT),
    _Row(ONLY_SUGGESTING, UNASKED, lambda c: c.config.duplicates != "close"),
    # The original
    _Row("the original is closed", ALWAYS, lambda c: not c.by_fix and not c.original.snapshot.is_open),
    _Row("the original is locked", ALWAYS, lambda c: not c.by_fix and c.original.snapshot.locked),
    _Row("the original is spam", ALWAYS, lambda c: not c.by_fix and c.original.type == "spam"),
    _Row(
        "the original is itself a duplicate",
        ALWAYS,
        lambda c: not c.by_fix and _is_itself_a_duplicate(c.original),
    ),
    # A stale bot would close the original too, and both would be gone.
    _Row(
        "the original is labelled stale",
        ALWAYS,
        lambda c: not c.by_fix and is_stale(c.original.snapshot.labels),
    ),
    _Row("the original waits for its reporter", ALWAYS, lambda c: c.original.waits_for_reporter),
    _Row("the original was edited after this issue was opened", UNASKED, _was_rewritten),
    _Row(
        "the original was edited since the plan was made",
        Occasion.APPLY,
        lambda c: c.original.edited_since(_known(c.cutoff, Fact.CUTOFF)),
    ),
    _Row(
        "it is the older of the two",
        UNASKED,
        lambda c: not c.by_fix and c.issue.issue.order < c.original.issue.order,
    ),
    _Row("the reporter cites the original", UNASKED, lambda c: cites(c.issue, c.original.issue.number)),
    _Row("the original cites it", Occasion.PLAN, lambda c: cites(c.original, c.issue.issue.number)),
    # A fix that came later
    _Row(
        "the other issue is not closed as completed",
        ALWAYS,
        lambda c: c.by_fix and c.original.snapshot.close_reason != "completed",
    ),
    _Row("people have been active on it since the fix", Occasion.PLAN, _was_active_since_the_fix),
    _Row(
        "the fix may cover only part of it",
        Occasion.PLAN,
        lambda c: c.by_fix and c.compared.opinion.relation != "same",
    ),
    # People. Most old issues have had some comment, so a plan asks for more than a run does.
    _Row("someone has engaged with it", LIVE, lambda c: c.issue.engaged),
    _Row("it has an assignee", Occasion.PLAN, lambda c: c.issue.snapshot.assignees, _ATTENTION),
    _Row(
        "it has a linked pull request or issue", Occasion.PLAN, lambda c: c.issue.events("linked"), _ATTENTION
    ),
    _Row("it has a discussion of its own", Occasion.PLAN, lambda c: _has_discussion(c.issue), _ATTENTION),
    _Row("other issues were merged into it", Occasion.PLAN, lambda c: c.issue.merged_titles, _ATTENTION),
    _Row(
        "many people have reacted to it",
        Occasion.PLAN,
        lambda c: len(c.issue.snapshot.reactors) >= MANY_REACTIONS,
        _ATTENTION,
    ),
    _Row("it has a milestone", Occasion.PLAN, lambda c: c.issue.events("milestoned"), _ATTENTION),
    _Row(
        "it has an assignee or a linked pull request, which the tracker file did not show",
        Occasion.APPLY,
        lambda c: c.plan_is_from_file and (c.issue.snapshot.assignees or c.issue.events("linked")),
    ),
    _Row("it was reopened", ALWAYS, lambda c: c.issue.reopened),
    _Row("a person said that it is no duplicate", ALWAYS, lambda c: c.issue.events("unmarked_duplicate")),
    # The issue
    _Row("it is already linked with a duplicate", LIVE, lambda c: c.issue.events("marked_duplicate")),
    _Row("it is p0", UNASKED, lambda c: c.priority == "p0"),
    _Row("it may need a maintainer urgently", UNASKED, lambda c: c.is_alarming),
    _Row("it predates the action", LIVE, lambda c: c.issue.issue.created_at < _known(c.cutoff, Fact.CUTOFF)),
    _Row("it was triaged before", LIVE, lambda c: c.issue.marked and not c.issue.deferred_at),
    _Row("its author is a maintainer", UNASKED, _is_a_maintainers_own),
    _Row(
        TOO_MANY,
        LIVE,
        lambda c: _known(c.recent_closes, Fact.RECENT_CLOSES) >= MAX_CLOSES_AN_HOUR,
    ),
)


@dataclass(frozen=True)
class CloseCheck:
    """What speaks against a close."""

    reasons: tuple[ReasonNotToClose, ...]
    unread: tuple[Fact, ...]

    @property
    def allowed(self) -> bool:
        return not (self.reasons or self.unread)

    @property
    def sentences(self) -> tuple[str, ...]:
        """The reasons in words. A fact that was not read is named only if nothing else stands in the way."""
        return tuple(reason.sentence for reason in self.reasons) or tuple(fact.value for fact in self.unread)

    @property
    def fact_to_read(self) -> Fact | None:
        """The next fact that is worth a request, because it could still change the outcome.

        The author is looked up in spite of doubts, since a backtest needs to know what else would stand.
        """
        if Fact.AUTHOR in self.unread and all(reason.kind is _DOUBT for reason in self.reasons):
            return Fact.AUTHOR
        if Fact.RECENT_CLOSES in self.unread and not self.reasons:
            return Fact.RECENT_CLOSES
        return None


def check_close(close: ProposedClose) -> CloseCheck:
    reasons, unread = [], []
    for reason in REASONS:
        try:
            if close.occasion in reason.occasions and reason.applies(close):
                reasons.append(reason)
        except _NotRead as missing:
            unread.append(missing.fact)
    return CloseCheck(tuple(reasons), tuple(dict.fromkeys(unread)))

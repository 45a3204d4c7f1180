"""Decides whether an issue is closed as a duplicate, gets a comment that points to another, or neither."""

from dataclasses import dataclass
from datetime import timedelta

from triage.model.issues import IssueType, Priority
from triage.model.verdicts import Comparison, Verdict
from triage.rules.closing import TOO_MANY, Fact, Occasion, ProposedClose, check_close, cites
from triage.rules.comments import CommentKind, CommentNote
from triage.rules.decision_input import DecisionInput
from triage.rules.history import History
from triage.rules.states import State

LATELY = timedelta(days=14)
IN_THE_LATEST_RELEASE = timedelta(days=60)  # an older fix was probably in an earlier one


@dataclass(frozen=True)
class Resolution:
    """What becomes of a suspected duplicate."""

    original: int | None = None
    comment: CommentKind | None = None  # still to be posted
    note: CommentNote | None = None
    close: bool = False
    kept_open_by: tuple[str, ...] = ()
    fact_to_read: Fact | None = None  # read it, and decide again


def worth_comparing(history: History, verdict: Verdict) -> bool:
    """Returns whether a second opinion could change what is written."""
    config = history.project.config
    wanted = config.duplicates != "off" or config.related_issues
    return wanted and verdict.type != "spam" and not (history.pointer or history.unfinished_comment)


def resolve(
    facts: DecisionInput,
    comparison: Comparison | None,
    kind: IssueType | None,
    priority: Priority | None,
    *,
    is_alarming: bool = False,
) -> Resolution:
    history, original = facts.history, facts.original
    if history.closed_by_us:
        return Resolution(history.original_for(None), close=True)
    if history.project.config.duplicates == "off" or original is None:
        return Resolution()
    number = original.issue.number
    comment: CommentKind | None = None
    if pointer := history.pointer:
        is_deferred = facts.state is State.DEFERRED
        if (history.marked and not is_deferred) or pointer.original != number:
            return Resolution()
        # An earlier run commented, and left the close or was killed. What it said stands, if the facts allow.
        if pointer.kind != "closed" and not is_deferred:
            return Resolution(number)
    elif comparison and _is_worth_pointing_to(history, original, comparison, kind):
        comment = _pointer_kind(history, original, comparison, kind)
        if comment == "discussed" and cites(history, number):  # it would tell nobody anything
            return Resolution()
    else:
        return Resolution()

    check = check_close(
        ProposedClose(
            occasion=Occasion.RESUME if pointer else Occasion.TRIAGE,
            issue=history,
            original=original,
            priority=priority,
            is_alarming=is_alarming,
            comparison=comparison,
            author_is_maintainer=facts.author_is_maintainer,
            recent_closes=facts.recent_closes,
            cutoff=facts.scope.start,
        )
    )
    if check.allowed:
        return Resolution(number, None if pointer and pointer.kind == "closed" else "closed", close=True)
    note: CommentNote | None = None
    if check.sentences == (TOO_MANY,):
        note = "deferred"
    elif comparison and comparison.opinion.brings_awaited and original.waits_for_reporter:
        note = "awaited"
    return Resolution(number, comment, note, kept_open_by=check.sentences, fact_to_read=check.fact_to_read)


def _is_worth_pointing_to(
    history: History, original: History, comparison: Comparison, kind: IssueType | None
) -> bool:
    return (
        comparison.opinion.chance > history.project.config.thresholds.suggest
        and "spam" not in (kind, original.type)
        and original.issue.order < history.issue.order
        and not history.unfinished_comment
        and not history.events("unmarked_duplicate")
    )


def _pointer_kind(
    history: History, original: History, comparison: Comparison, kind: IssueType | None
) -> CommentKind:
    """Returns which comment fits an issue that stays open, going by what became of the original."""
    other = original.snapshot
    if other.closed_at is None:
        return "covered" if comparison.opinion.relation == "covered" else "duplicate"
    completed = other.close_reason == "completed" and other.duplicate_of is None
    fixed_bug = completed and (original.type == "bug" or (original.type is None and other.fixed))
    released_at = history.project.repository.released_at
    opened_at = history.issue.created_at
    closed_lately = other.closed_at > opened_at - LATELY
    if fixed_bug or (completed and other.fixed):
        if released_at is None or released_at < other.closed_at:
            if closed_lately or released_at:
                return "fixed"
        elif released_at > opened_at - LATELY and other.closed_at > released_at - IN_THE_LATEST_RELEASE:
            return "released"
    return "regression" if kind == "bug" and fixed_bug else "discussed"

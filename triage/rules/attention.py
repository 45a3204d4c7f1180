"""Why an issue needs a person. It has one reason at most, and keeps it until a maintainer responds.

The reason follows from what the issue shows now, so what only the model can see is kept as a label: a *flag*.
"""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum

from triage.model.issues import Alert
from triage.project.labels import (
    DATA_LOSS,
    FLAGS,
    LOW_CONFIDENCE,
    POSSIBLE_P0,
    VULNERABILITY,
    WITHDRAWN,
)
from triage.rules.authorship import STAMP_LAG, Actor
from triage.rules.history import History


class Reason(Enum):
    """The most urgent comes first. Each value is how Slack and reports word it."""

    P0 = "p0"
    VULNERABILITY = "possible vulnerability"
    DATA_LOSS = "possible data loss"
    POSSIBLE_P0 = "possible p0"
    BURST = "many reports"
    P1 = "p1, unanswered"
    REOPENED = "reopened after an objection"
    OBJECTION = "someone objects to its close"
    WITHDRAWN = "withdrawn by its reporter"
    AWAITED = "may give the details requested in"
    DUPLICATE = "may duplicate"
    COVERED = "may be covered by"
    REGRESSION = "possible regression of"
    FIXED = "perhaps fixed by"
    UNSURE = "unsure"
    NO_OWNER = "needs an owner"
    NEEDS_TRIAGE = "needs a maintainer"
    TEAM = "waits for its team"

    @property
    def rank(self) -> int:
        return list(Reason).index(self)

    @property
    def is_urgent(self) -> bool:
        return self.rank <= Reason.P1.rank


REASON_OF_ALERT: dict[Alert, Reason] = {
    "p0": Reason.P0,
    "possible-p0": Reason.POSSIBLE_P0,
    "vulnerability": Reason.VULNERABILITY,
    "data-loss": Reason.DATA_LOSS,
}
_BY_FLAG = {
    VULNERABILITY: Reason.VULNERABILITY,
    DATA_LOSS: Reason.DATA_LOSS,
    POSSIBLE_P0: Reason.POSSIBLE_P0,
    WITHDRAWN: Reason.WITHDRAWN,
    LOW_CONFIDENCE: Reason.UNSURE,
}
_BY_COMMENT = {
    "duplicate": Reason.DUPLICATE,
    "covered": Reason.COVERED,
    "regression": Reason.REGRESSION,
    "fixed": Reason.FIXED,
    "released": Reason.FIXED,
}


@dataclass(frozen=True)
class Need:
    reason: Reason
    since: datetime
    label: str | None = None  # by which GitHub's search finds the issue


def need_of(history: History, start: datetime) -> Need | None:
    """Returns the issue's most urgent reason. An open p0 has one even when a maintainer has responded."""
    needs = _flag_needs(history)
    if history.snapshot.is_open:
        needs += [*_priority_needs(history, start), *_duplicate_needs(history), *_team_needs(history)]
    else:
        needs = [need for need in needs if need.reason is Reason.OBJECTION]
    return min(needs, key=lambda need: need.reason.rank, default=None)


def _flag_needs(history: History) -> list[Need]:
    needs = []
    for label in history.snapshot.labels if history.marked else ():
        role = history.project.labels.role(label)
        if role in FLAGS and not _is_answered(history, label):
            since = history.labelled_at(label)
            needs.append(Need(_BY_FLAG.get(role) or _why_it_needs_triage(history, since), since, label))
    return needs


def _why_it_needs_triage(history: History, since: datetime) -> Reason:
    if history.we_closed_at and history.is_after(since, history.we_closed_at):
        if history.snapshot.is_open:
            return Reason.REOPENED
        if history.closed_by_us:
            return Reason.OBJECTION
    wants_an_owner = history.project.config.assigns(history.type, history.priority)
    return Reason.NO_OWNER if wants_an_owner and not history.snapshot.assignees else Reason.NEEDS_TRIAGE


def _priority_needs(history: History, start: datetime) -> list[Need]:
    label = next(iter(history.priority_labels), None)
    set_at = [event.at for event in history.events("prioritised")] + [history.labelled_at(label or "")]
    since = max(set_at)
    if history.priority == "p0":
        return [Need(Reason.P0, since, label)]
    # `apply` gives old issues their priority, which is no news.
    if history.priority != "p1" or not history.marked_at or history.issue.created_at < start:
        return []
    was_raised = since > history.marked_at + STAMP_LAG
    is_answered = history.has_response_since(since if was_raised else history.issue.created_at)
    return [] if is_answered or history.is_a_maintainers_own else [Need(Reason.P1, since, label)]


def _duplicate_needs(history: History) -> list[Need]:
    if not (history.pointer and history.pointed_in) or history.has_response_since(history.pointed_in.at):
        return []
    reason = Reason.AWAITED if history.pointer.note == "awaited" else _BY_COMMENT.get(history.pointer.kind)
    return [Need(reason, history.pointed_in.at)] if reason and not history.reopened else []


def _team_needs(history: History) -> list[Need]:
    if not history.marked or history.snapshot.assignees:
        return []
    labels = history.project.config.team_labels
    waiting = [label for label in labels if history.has(label) and not _is_answered(history, label)]
    return [Need(Reason.TEAM, history.labelled_at(label), label) for label in waiting]


def _is_answered(history: History, label: str) -> bool:
    """Returns whether a maintainer has responded since the label went on, other than by adding it."""
    since, by = history.labelled_at(label), history.set_by("labeled", label)
    if by is Actor.THE_ACTION and history.project.labels.role(label) in FLAGS and history.marks:
        # Each triage takes off the answered flags, so one that it left on is wanted anew.
        since = history.marks[-1].at - STAMP_LAG
    elif by in (Actor.MAINTAINER, Actor.REPORTER):
        since += STAMP_LAG
    return history.has_response_since(since)


def answered_flags(history: History) -> list[str]:
    """Returns the action's own flags that can come off, since a maintainer has responded."""
    return [label for label in own_flags(history) if _is_answered(history, label)]


def own_flags(history: History) -> list[str]:
    flags = [label for label in history.snapshot.labels if history.project.labels.role(label) in FLAGS]
    return [label for label in flags if history.set_by("labeled", label) is Actor.THE_ACTION]


def waits_for_more_than_triage(history: History) -> bool:
    """Returns whether it has a reason that only a maintainer's response ends, and a better verdict cannot."""
    settled_by_a_verdict = (Reason.UNSURE, Reason.NO_OWNER, Reason.NEEDS_TRIAGE)
    return any(need.reason not in settled_by_a_verdict for need in _flag_needs(history))

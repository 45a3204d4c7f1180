"""Picks the issues that a trigger calls for. It reads the tracker itself, never the cache."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

from triage.model.errors import FixInput
from triage.model.timeline import OUR_CLOSE_REASONS, IssueSummary
from triage.model.tracker import Tracker
from triage.project.project import Project
from triage.project.workflow import runs_on_new_issues
from triage.rules.history import History
from triage.rules.start import REACH, catch_up_from
from triage.rules.states import DUE, SECOND_LOOK_WITHIN, Scope, State, is_taken_up, state_of
from triage.run.reread import history_of

SETTLING = timedelta(minutes=5)  # a newer issue still has its own run


@dataclass(frozen=True)
class Trigger:
    """What started the run."""

    kind: Literal["opened", "activity", "named", "sweep", "schedule"]  # activity: an edit or a comment
    numbers: tuple[int, ...] = ()
    cron: str | None = None


@dataclass(frozen=True)
class Selection:
    """The issues that a run takes, and those that it leaves."""

    scope: Scope
    due: Sequence[History] = ()  # in the order to take them
    over_the_limit: Sequence[int] = ()
    skipped: Mapping[int, str] = field(default_factory=dict)  # of the trigger's own issues
    unreadable: Mapping[int, str] = field(default_factory=dict)
    surveyed: Mapping[int, IssueSummary] = field(default_factory=dict)


def scope_of(trigger: Trigger, start: datetime, now: datetime, since: datetime | None) -> Scope:
    catch_up = catch_up_from(start, now)
    return Scope(start, since or catch_up, trigger.kind == "named", narrowed=bool(since and since > catch_up))


def select(trigger: Trigger, tracker: Tracker, project: Project, scope: Scope, limit: int) -> Selection:
    surveyed = {} if trigger.numbers else _survey(tracker, project, scope)
    numbers = trigger.numbers or [
        number
        for number, summary in surveyed.items()
        if _is_worth_reading(summary, trigger, project, scope, tracker.now())
    ]
    found = tracker.read(numbers)
    unreadable = {number: tracker.unreadable[number] for number in numbers if number in tracker.unreadable}
    missing = [number for number in trigger.numbers if number not in found and number not in unreadable]
    if missing and scope.named:
        raise FixInput(f"{project.repository.name} has no issue {missing[0]}. Pull requests are not triaged.")
    skipped = dict.fromkeys(missing, "it was deleted or transferred")

    due: list[History] = []
    over = []
    histories = [History(snapshot, project) for snapshot in found.values()]
    for history in sorted(histories, key=lambda history: _place_in_queue(history, scope)):
        if len(due) < limit:  # look-ups take requests, which are not spent on what must wait anyway
            history = history_of(history.snapshot, project, tracker, scope)
        number, state = history.issue.number, state_of(history, scope)
        if trigger.kind == "activity" and state is State.NEW and not history.is_interrupted:
            skipped[number] = "it is not triaged yet, which is left to its own run or to a sweep"
        elif is_taken_up(state, scope) and len(due) < limit:
            due.append(history)
        elif is_taken_up(state, scope):
            over.append(number)
        elif trigger.numbers:
            skipped[number] = state.value
    return Selection(
        scope, due, over_the_limit=over, skipped=skipped, unreadable=unreadable, surveyed=surveyed
    )


def _place_in_queue(history: History, scope: Scope) -> tuple[object, ...]:
    """Returns a sort key: what follows our own closes comes first, and the backlog last."""
    state = state_of(history, scope)
    is_backlog = state is State.NEW and history.issue.created_at < scope.start
    return not history.closed_by_us, is_backlog, DUE.index(state) if state in DUE else 0, history.issue.order


def _survey(tracker: Tracker, project: Project, scope: Scope) -> dict[int, IssueSummary]:
    """Lists recent activity, and whatever was opened since the start and has been waiting for longer."""
    now = tracker.now()
    found = tracker.survey(min(scope.touched_since, catch_up_from(scope.start, now)))
    if scope.start < now - REACH:
        found += tracker.unmarked(project.labels.mark, scope.start, now - REACH)
    return {summary.number: summary for summary in found}


def _is_worth_reading(
    summary: IssueSummary, trigger: Trigger, project: Project, scope: Scope, now: datetime
) -> bool:
    """Returns whether an issue could be due, going by its summary alone."""
    labels, catch_up = project.labels, catch_up_from(scope.start, now)
    marked = labels.has_mark(summary.labels)
    if not summary.is_open:  # for an appeal or an objection, or a mark that a killed run did not get to
        ours = summary.close_reason in OUR_CLOSE_REASONS and (marked or summary.created_at >= scope.start)
        return ours and summary.added_to and summary.updated_at >= catch_up
    if marked:  # for a second look, or an answer
        waits = any(
            reply.waits and (reply.label or "").casefold() in map(str.casefold, summary.labels)
            for reply in project.config.replies.values()
        )
        in_time = summary.created_at >= now - REACH or summary.updated_at >= now - SECOND_LOOK_WITHIN
        return (
            summary.added_to
            and summary.updated_at >= catch_up
            and (waits or (in_time and project.config.second_look))
        )
    if summary.created_at > now - SETTLING and (
        trigger.kind == "schedule" or runs_on_new_issues(project.repository.workflow)
    ):
        return False
    return summary.updated_at >= scope.touched_since or (
        not scope.narrowed and summary.created_at >= scope.start
    )

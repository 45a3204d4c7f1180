"""Picks the issues that a trigger calls for. It reads the tracker itself, never the cache."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

from triage.model.errors import FixInput
from triage.model.timeline import OUR_CLOSE_REASONS, IssueSummary
from triage.model.tracker import Tracker
from triage.project.labels import FLAGS
from triage.project.project import Project
from triage.project.workflow import runs_on_new_issues
from triage.rules.decision_input import logins_to_look_up
from triage.rules.history import History
from triage.rules.start import REACH, catch_up_from
from triage.rules.states import DUE, Scope, State, is_ignored, is_taken_up, needs_verdict, state_of
from triage.run.allowance import Allowance
from triage.run.reread import history_of

SETTLING = timedelta(minutes=5)  # a newer issue still has its own run
IN_ONE_TURN = 3  # of one person's issues
MAX_FLAGGED = 240  # the newest issues with each flag
MAX_LOOKED_UP = 60  # issues that are not due, on which people's access is looked up


@dataclass(frozen=True)
class Trigger:
    """What started the run."""

    kind: Literal["opened", "activity", "named", "sweep", "schedule"]  # activity: any other event on an issue
    numbers: tuple[int, ...] = ()
    cron: str | None = None
    added_label: str = ""
    sets_a_field: bool = False


@dataclass(frozen=True)
class Selection:
    """The issues that a run takes, and those that it leaves."""

    scope: Scope
    allowance: Allowance
    due: Sequence[History] = ()  # in the order to take them
    over_the_limit: Sequence[int] = ()
    skipped: Mapping[int, str] = field(default_factory=dict)  # of the trigger's own issues
    unreadable: Mapping[int, str] = field(default_factory=dict)
    surveyed: Mapping[int, IssueSummary] = field(default_factory=dict)
    histories: Mapping[int, History] = field(default_factory=dict)  # of all that were read


def scope_of(trigger: Trigger, start: datetime, now: datetime, since: datetime | None) -> Scope:
    catch_up = catch_up_from(start, now)
    return Scope(start, since or catch_up, trigger.kind == "named", narrowed=bool(since and since > catch_up))


def select(
    trigger: Trigger, tracker: Tracker, project: Project, scope: Scope, limit: int, allowance: Allowance
) -> Selection:
    surveyed = {} if trigger.numbers else _survey(tracker, project, scope)
    numbers = trigger.numbers or _worth_reading(surveyed, trigger, tracker, project, scope, allowance)
    found = tracker.read(numbers)
    unreadable = {number: tracker.unreadable[number] for number in numbers if number in tracker.unreadable}
    missing = [number for number in trigger.numbers if number not in found and number not in unreadable]
    if missing and scope.named:
        raise FixInput(f"{project.repository.name} has no issue {missing[0]}. Pull requests are not triaged.")
    skipped = dict.fromkeys(missing, "it was deleted or transferred")

    due: list[History] = []
    over, looked_up = [], 0
    histories = {number: History(snapshot, project) for number, snapshot in found.items()}
    for history in _in_turn(histories.values(), scope, allowance):
        number = history.issue.number
        # Look-ups take requests, which are not spent on what must wait anyway.
        if len(due) < limit and looked_up < MAX_LOOKED_UP + len(due) and logins_to_look_up(history, scope):
            history = histories[number] = history_of(history.snapshot, project, tracker, scope)
            looked_up += 1
        state = state_of(history, scope)
        is_limited = needs_verdict(history, state, scope) and not (scope.named or state is State.APPEALED)
        if not is_taken_up(state, scope):
            skipped[number] = state.value
        elif trigger.kind == "activity" and _has_its_own_run(history, tracker.now()):
            skipped[number] = "it has only just been opened, and is left to its own run"
        elif len(due) == limit:
            over.append(number)
        elif is_limited and not allowance.take_look(history):
            skipped[number] = "the daily limits hold it back, until a later catch-up run"
        else:
            due.append(history)
    return Selection(
        scope,
        allowance,
        due=due,
        over_the_limit=over,
        skipped=skipped if trigger.numbers else {},
        unreadable=unreadable,
        surveyed=surveyed,
        histories=histories,
    )


def _has_its_own_run(history: History, now: datetime) -> bool:
    is_untouched = not (history.marked or history.is_interrupted or history.reopened or history.bot_comments)
    return is_untouched and history.issue.created_at > now - SETTLING


def _in_turn(histories: Iterable[History], scope: Scope, allowance: Allowance) -> list[History]:
    """Returns the issues in the order to take them.

    What follows our own closes comes first, and the backlog last. Whoever has many waits for the others.
    """
    count, places = Counter[str](), {}
    for history in sorted(histories, key=lambda history: history.issue.order):
        state, cause = state_of(history, scope), allowance.cause_of(history)
        is_backlog = state is State.NEW and history.issue.created_at < scope.start
        turn = count[cause] // IN_ONE_TURN
        count[cause] += state in DUE
        kind = DUE.index(state) if state in DUE else len(DUE)
        places[history] = (not history.closed_by_us, is_backlog, turn, kind)
    return sorted(places, key=places.__getitem__)


def _worth_reading(
    surveyed: Mapping[int, IssueSummary],
    trigger: Trigger,
    tracker: Tracker,
    project: Project,
    scope: Scope,
    allowance: Allowance,
) -> list[int]:
    """Returns the issues that a sweep reads in full: those that could be due, and those with a flag."""
    labels = project.labels
    recent = [
        each for each in surveyed.values() if _could_be_due(each, trigger, project, scope, tracker.now())
    ]
    new = [
        each
        for each in recent
        if each.is_open and each.created_at >= scope.start and not labels.has_mark(each.labels)
    ]
    left_out = {each.number for each in new} - {each.number for each in allowance.without_floods(new)}
    numbers = [each.number for each in recent if each.number not in left_out]
    for role in FLAGS:
        flagged = [
            each.number for each in tracker.open_with(labels.names(role)) if labels.has_mark(each.labels)
        ]
        numbers += flagged[-MAX_FLAGGED:]
    return list(dict.fromkeys(numbers))


def _survey(tracker: Tracker, project: Project, scope: Scope) -> dict[int, IssueSummary]:
    """Lists recent activity, and whatever was opened since the start and has been waiting for longer."""
    now = tracker.now()
    found = tracker.survey(min(scope.touched_since, catch_up_from(scope.start, now)))
    if scope.start < now - REACH:
        found += tracker.unmarked(project.labels.mark, scope.start, now - REACH)
    return {summary.number: summary for summary in found}


def _could_be_due(
    summary: IssueSummary, trigger: Trigger, project: Project, scope: Scope, now: datetime
) -> bool:
    """Returns whether an issue could be due, going by its summary alone."""
    labels, catch_up = project.labels, catch_up_from(scope.start, now)
    marked = labels.has_mark(summary.labels)
    if not summary.is_open:  # for an appeal or an objection, or a mark that a killed run did not get to
        ours = summary.close_reason in OUR_CLOSE_REASONS and (marked or summary.created_at >= scope.start)
        return ours and summary.added_to and summary.updated_at >= catch_up
    if is_ignored(summary.author, summary.labels, project.config):
        return False
    if marked:
        return summary.updated_at >= catch_up
    if summary.created_at > now - SETTLING and (
        trigger.kind == "schedule" or runs_on_new_issues(project.repository.workflow)
    ):
        return False
    return summary.updated_at >= scope.touched_since or (
        not scope.narrowed and summary.created_at >= scope.start
    )

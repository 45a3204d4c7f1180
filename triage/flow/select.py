"""Picks the issues that a trigger calls for. It reads the tracker itself, never the cache."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from triage.core.errors import FixInput
from triage.core.history import History
from triage.core.project import Project
from triage.core.snapshots import IssueSummary
from triage.flow.refresh import history_of
from triage.policy.due import SETTLING, catch_up_from, why_not_due
from triage.tracker.base import Tracker


@dataclass(frozen=True)
class Trigger:
    kind: Literal["opened", "appeal", "named", "sweep", "schedule"]
    numbers: tuple[int, ...] = ()
    cron: str | None = None


def select(
    trigger: Trigger, tracker: Tracker, project: Project, start: datetime, since: datetime | None
) -> tuple[list[History], dict[int, str]]:
    """What is due, in the order to take it; and why any of the trigger's own issues is not."""
    found = tracker.read(trigger.numbers or _worth_reading(trigger, tracker, project, start, since))
    missing = [number for number in trigger.numbers if number not in found]
    if missing and trigger.kind == "named":
        raise FixInput(f"{project.repository.name} has no issue {missing[0]}. Pull requests are not triaged.")
    due, skipped = [], dict.fromkeys(missing, "it was deleted or transferred")
    for number, snapshot in found.items():
        history = history_of(snapshot, project, tracker)
        if not (reason := _why_skip(trigger, history, start)):
            due.append(history)
        elif trigger.numbers:
            skipped[number] = reason
    # Appeals go first, so that a cap never keeps them waiting.
    return sorted(due, key=lambda history: (not history.closed_by_us, history.issue.order)), skipped


def _why_skip(trigger: Trigger, history: History, start: datetime) -> str | None:
    if history.snapshot.locked:
        return "it is locked"
    if trigger.kind == "named" or history.appealed:
        return None
    if trigger.kind == "appeal":
        return "`/reopen` works only for the reporter or a maintainer, on an issue that the action closed"
    return None if history.closed_by_us and not history.marked else why_not_due(history, start)


def _worth_reading(
    trigger: Trigger, tracker: Tracker, project: Project, start: datetime, since: datetime | None
) -> list[int]:
    now = tracker.now()
    catch_up = catch_up_from(start, now)
    updated_since = since or catch_up

    def worth_it(summary: IssueSummary) -> bool:
        if not summary.is_open:  # for an appeal, or a mark that a killed run did not get to
            return (
                summary.close_reason in project.repository.our_close_reasons
                and summary.updated_at >= catch_up
            )
        if trigger.kind == "schedule" and summary.created_at > now - SETTLING:
            return False
        return summary.updated_at >= updated_since and not project.labels.has_mark(summary.labels)

    return [summary.number for summary in tracker.survey(min(updated_since, catch_up)) if worth_it(summary)]

"""Reads the action's own workflow file: when it is scheduled, and whether new issues get their own run."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from triage.model.errors import FixInput
from triage.project.safe_yaml import load_yaml

DAY = timedelta(days=1)


@dataclass(frozen=True)
class ScheduledRun:
    """When a run and the one before it were due. So a late run covers the same span as one on time."""

    previous: datetime
    at: datetime  # in the cron's own time zone
    asked_for: bool = False  # on the command line, where there is no cron to go by

    def is_same_day(self, time: datetime) -> bool:
        return time.astimezone(self.at.tzinfo).date() == self.at.date()

    @property
    def first_of_day(self) -> bool:
        return not self.is_same_day(self.previous)


def runs_on_new_issues(workflow: str | None) -> bool:
    return "issues" in _triggers(workflow)


def last_scheduled_run(cron: str | None, workflow: str | None, now: datetime) -> ScheduledRun:
    """Returns when `cron` was last due, and when any of the workflow's crons was due before that.

    The event names only the cron. Its time zone, and any other crons, are in the workflow.
    """
    zones = _zones_by_cron(workflow)
    cron = " ".join((cron or "").split())
    zones.setdefault(cron, UTC)
    due = _last_two_times(cron, zones[cron], now)
    if not due:
        return ScheduledRun(previous=now - DAY, at=now)
    at = due[0]
    times = [time for other, zone in zones.items() for time in _last_two_times(other, zone, at)]
    return ScheduledRun(previous=max((time for time in times if time < at), default=at - DAY), at=at)


def _zones_by_cron(workflow: str | None) -> dict[str, tzinfo]:
    schedule = _triggers(workflow).get("schedule")
    if not isinstance(schedule, list):
        return {}
    entries = [entry for entry in schedule if isinstance(entry, dict)]
    return {" ".join(str(entry.get("cron")).split()): _zone(entry.get("timezone")) for entry in entries}


def _last_two_times(cron: str, zone: tzinfo, until: datetime) -> list[datetime]:
    """Returns the last two times that the cron was due, latest first, or none if it is invalid."""
    try:
        return list(islice(CronSim(cron, (until + timedelta(seconds=1)).astimezone(zone), reverse=True), 2))
    except CronSimError:
        return []


def _zone(name: object) -> tzinfo:
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(str(name).strip()) if name else UTC
    return UTC


def _triggers(workflow: str | None) -> dict[Any, Any]:
    """Returns the events under `on`, each with its settings."""
    try:
        parsed, _ = load_yaml(workflow or "", "The workflow")
    except FixInput:
        return {}
    if not isinstance(parsed, dict):
        return {}
    events = parsed.get(True, parsed.get("on"))  # YAML reads `on` as true
    if isinstance(events, dict):
        return events
    if not isinstance(events, list):
        events = [events]
    return dict.fromkeys(map(str, events))

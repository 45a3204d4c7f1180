"""What the action reads in its own workflow file: when it fires, and whether new issues get their own run."""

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
    """Set times, so that a run that starts late covers the same span as one on time."""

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
    """The event names only the cron. Its time zone, and any other entries, are in the workflow."""
    listed = _triggers(workflow).get("schedule")
    entries = [entry for entry in listed if isinstance(entry, dict)] if isinstance(listed, list) else []
    zones = {" ".join(str(entry.get("cron")).split()): _zone(entry.get("timezone")) for entry in entries}
    cron = " ".join((cron or "").split())
    for at in _firings(cron, zones.setdefault(cron, UTC), now):
        earlier = [time for other, zone in zones.items() for time in _firings(other, zone, at) if time < at]
        return ScheduledRun(max(earlier, default=at - DAY), at)
    return ScheduledRun(now - DAY, now)


def _firings(cron: str, zone: tzinfo, until: datetime) -> list[datetime]:
    """The last two, latest first."""
    try:
        return list(islice(CronSim(cron, (until + timedelta(seconds=1)).astimezone(zone), reverse=True), 2))
    except CronSimError:
        return []


def _zone(name: object) -> tzinfo:
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(str(name).strip()) if name else UTC
    return UTC


def _triggers(workflow: str | None) -> dict[Any, Any]:
    try:
        parsed, _ = load_yaml(workflow or "", "The workflow")
    except FixInput:
        return {}
    given = (
        parsed.get(True, parsed.get("on")) if isinstance(parsed, dict) else None
    )  # YAML reads `on` as true
    return (
        given
        if isinstance(given, dict)
        else dict.fromkeys(map(str, given if isinstance(given, list) else [given]))
    )

"""The start: a day before the action first ran here. Issues from before it are the backlog."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from triage.project.labels import MARK, ROLES
from triage.project.project import Project

DAY = timedelta(hours=24)
REACH = timedelta(days=30)  # how far back a sweep looks for activity
_OURS = "issue-triage-action"


def known_start(project: Project) -> datetime | None:
    """Returns the start by the mark's age. None if that label is missing, or the project had it before."""
    marks = [
        label
        for label in project.repository.labels
        if project.labels.is_mark(label.name)
        and (label.name.casefold() == MARK or _OURS in label.description)
    ]
    starts = [label.created_at - DAY for label in marks if label.created_at]
    return min(filter(None, [*starts, project.stored_dates.since]), default=None)


def earlier_start(project: Project, marked_at: Iterable[datetime]) -> datetime | None:
    """Returns the start by other traces of the action: marks in timelines, and labels that it made."""
    ours = {role.description for role in ROLES.values()}
    made = [label.created_at for label in project.repository.labels if label.description in ours]
    first = min(filter(None, [*marked_at, *made]), default=None)
    return first and first - DAY


def catch_up_from(start: datetime, now: datetime) -> datetime:
    """Returns how far back a sweep looks for activity."""
    return min(now - DAY, max(start, now - REACH))

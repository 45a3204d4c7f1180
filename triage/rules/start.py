"""The start: a day before the action first ran here. Issues from before it are the backlog."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from triage.project.labels import MARK, describes_the_mark, has_our_description
from triage.project.project import Project
from triage.project.stored_dates import StoredDates
from triage.rules.authorship import Actor, Authorship

DAY = timedelta(hours=24)
REACH = timedelta(days=30)  # how far back a sweep looks for activity


def stored_start(project: Project) -> datetime | None:
    """Returns the start that a run put into the mark's description. The label's age adds the time of day."""
    starts = []
    for label in project.repository.labels:
        if project.labels.is_mark(label.name) and (day := StoredDates.read(label.description).since):
            by_age = label.created_at and label.created_at - DAY
            starts.append(by_age if by_age and day <= by_age < day + DAY else day)
    return min(starts, default=None)


def start_by_traces(project: Project, recent: Sequence[Authorship], now: datetime) -> datetime | None:
    """Returns the start by the labels that the action made and its marks on recent issues, if it has run.

    A trace alone proves no run: `apply` leaves the same, and another tool may use a label of the same name.
    So the start is at most 30 days ago, unless the date of a digest shows that runs made the label.
    """
    made, named = [], []
    for label in project.repository.labels:
        if label.created_at and (has_our_description(label) or describes_the_mark(label.description)):
            made.append(label.created_at)
        elif label.created_at and label.name.casefold() == MARK:
            named.append(label.created_at)
    triaged = [each for each in recent if Actor.THE_ACTION in map(each.actor, each.marks)]
    first = min([*made, *named, *(each.marks[0].at for each in triaged)], default=None)
    if first is None:
        return None
    newest = max((each.issue.created_at for each in triaged), default=first)
    if first > now - REACH or (made and project.stored_dates.digest):
        return first - DAY
    if newest > now - REACH or not project.mark_label:
        return now - REACH
    return None


def catch_up_from(start: datetime, now: datetime) -> datetime:
    """Returns how far back a sweep looks for activity."""
    return min(now - DAY, max(start, now - REACH))

"""Bounds what one outsider, and everybody together, can cause in a day. It is counted from the timelines."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from triage.model.timeline import ListedIssue
from triage.project.project import Project
from triage.rules.alerts import FLAG_OF
from triage.rules.authorship import STAMP_LAG
from triage.rules.start import DAY, REACH

LOOKS_AN_OUTSIDER = 10  # a day; each takes one model call or two
ALERTS_AN_OUTSIDER = 3


@dataclass
class DailyUse:
    """The looks and the alerts of the last 24 hours, by whose words caused them."""

    looks: Counter[str] = field(default_factory=Counter)
    alerts: Counter[str] = field(default_factory=Counter)


def daily_use(marked: Iterable[ListedIssue], project: Project, start: datetime, now: datetime) -> DailyUse:
    """Counts over the issues that have the mark, open or closed."""
    use, labels = DailyUse(), project.labels
    for issue in marked:
        recent = [event for event in issue.events if event.kind == "labeled" and event.at > now - DAY]
        alerts = [event for event in recent if labels.role(event.subject) in ("p0", *FLAG_OF.values())]
        for mark in (event for event in recent if labels.is_mark(event.subject)):
            if cause := cause_of_look(issue, project, start, mark.at):
                use.looks[cause] += 1
                use.alerts[cause] += any(abs(alert.at - mark.at) <= STAMP_LAG for alert in alerts)
    return use


def cause_of_look(issue: ListedIssue, project: Project, start: datetime, at: datetime) -> str | None:
    """Returns whose words a look at that time reads. None if nobody's, as for the work of `apply`."""
    marks = [e for e in issue.events if e.kind == "labeled" and project.labels.is_mark(e.subject)]
    earlier = [mark.at for mark in marks if mark.at < at]
    author = issue.issue.author or "ghost"  # as GitHub shows a deleted account
    if not earlier and issue.issue.created_at >= start:
        return author
    since, markers = max(earlier, default=at - REACH), {mark.actor for mark in marks}
    people = [
        event.actor
        for event in issue.events
        if event.kind in ("commented", "reopened")
        and since <= event.at <= at
        and not (event.actor in markers or project.is_automation(event.actor))
    ]
    if people:
        return author if author in people else people[-1]
    return author if earlier else None

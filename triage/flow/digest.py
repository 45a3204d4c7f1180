"""What Slack is told. It is read back from the tracker, so it includes the work of other runs."""

from __future__ import annotations

from datetime import datetime, timedelta

from cronsim import CronSim, CronSimError

from triage.core.history import History
from triage.core.labels import LOW_CONFIDENCE, NEEDS_TRIAGE
from triage.core.outcome import Outcome
from triage.core.project import Project
from triage.flow.audit import audit
from triage.policy.due import DAY
from triage.report.digest import Digest, Item
from triage.tracker.base import Tracker

AUDITED = timedelta(days=7)


def window_of(cron: str | None, now: datetime) -> tuple[datetime, datetime]:
    """From the cron's previous firing to this one. Set times, so that a late run overlaps with no other."""
    try:
        firings = CronSim(cron or "", now + timedelta(seconds=1), reverse=True)
        end = next(firings)
        return next(firings), end
    except (CronSimError, StopIteration):
        return now - DAY, now


def alert(outcome: Outcome, project: Project) -> Digest:
    """A run for named or new issues speaks up only for a p0 that it has just found."""
    news = {project.labels.name("p0"), project.labels.mark}
    urgent = [r for r in outcome.records if r.priority == "p0" and news.intersection(r.labels_added)]
    return Digest(urgent=[Item(record.number, record.title) for record in urgent])


def digest_of(
    tracker: Tracker, project: Project, outcome: Outcome, window: tuple[datetime, datetime] | None
) -> Digest:
    digest = Digest(reopened=[Item(r.number, r.title) for r in outcome.records if r.reopened])
    numbers = {record.number for record in outcome.records if project.labels.mark in record.labels_added}
    if window:
        arrived = (g for g in tracker.survey(window[0]) if window[0] <= g.created_at < window[1])
        numbers.update(summary.number for summary in arrived if project.labels.has_mark(summary.labels))
    for number, snapshot in sorted(tracker.read(sorted(numbers)).items()):
        history = History(snapshot, project)
        if not history.marked:
            continue
        if history.snapshot.is_open and history.priority == "p0":
            digest.urgent.append(Item(number, history.issue.title))
        if window and history.issue.created_at >= window[1]:
            digest.newer += 1
        else:
            _count(history, digest)
    if window and digest.has_news:
        digest.audit = audit(tracker, project, tracker.now() - AUDITED).one_line(AUDITED.days)
    return digest


def _count(history: History, digest: Digest) -> None:
    labels, issue = history.project.labels, history.issue
    item, ours = Item(issue.number, issue.title), history.we_added("labeled")
    digest.counted.append(issue.number)
    digest.labels.update(
        n for n in history.snapshot.labels if (labels.role(n) or n in ours) and not labels.is_mark(n)
    )
    digest.labels.update(filter(None, [history.snapshot.native_type]))
    if history.closed_by_us and history.bot_comment:
        digest.closed.append(item._replace(original=history.bot_comment.original))
    if not history.snapshot.is_open:
        return
    if history.has(labels.name(LOW_CONFIDENCE) or ""):
        digest.unsure.append(item)
    routed = [labels.name(NEEDS_TRIAGE), *(team.label for team in history.project.config.teams.values())]
    if not history.snapshot.assignees and any(history.has(name) for name in routed if name):
        digest.waiting.append(item)

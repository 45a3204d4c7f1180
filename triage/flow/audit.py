"""Is it drifting? Finds the recent decisions that people changed."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

from triage.core.history import History
from triage.core.project import Project
from triage.report.audit import Audit, Correction
from triage.tracker.base import Tracker

MAX_ISSUES = 600  # the most recent; 20 points of the rate limit


def audit(tracker: Tracker, project: Project, since: datetime) -> Audit:
    marked = [summary.number for summary in tracker.survey(since) if project.labels.has_mark(summary.labels)]
    return audit_of((History(found, project) for found in tracker.read(marked[-MAX_ISSUES:]).values()), since)


def audit_of(histories: Iterable[History], since: datetime) -> Audit:
    result = Audit()
    for history in histories:
        if history.marked_at and history.marked_at >= since:
            for kind, decided, now in _decisions(history):
                result.decisions[kind] += 1
                if now != decided:
                    result.corrections.append(
                        Correction(history.issue.number, history.issue.title, kind, decided, now)
                    )
    return result


def _decisions(history: History) -> Iterator[tuple[str, str, str]]:
    """Each decision of ours: its kind, what we chose, and what stands there now."""
    labels, snapshot = history.project.labels, history.snapshot

    def label_decision(kind: str, is_kind: Callable[[str], bool]) -> Iterator[tuple[str, str, str]]:
        if ours := next(filter(is_kind, history.we_added("labeled")), None):
            yield kind, ours, ", ".join(filter(is_kind, snapshot.labels)) or "none"

    if native := history.we_added("typed"):
        yield "type", native[0], snapshot.native_type or "none"
    else:
        yield from label_decision("type", labels.is_type)
    yield from label_decision("priority", labels.is_priority)
    for assignee in history.we_added("assigned")[:1]:
        yield (
            "owner",
            assignee,
            assignee if assignee in snapshot.assignees else ", ".join(snapshot.assignees) or "nobody",
        )
    if history.we_closed_at and history.pointer:
        closed = f"duplicate of #{history.pointer.original}"
        yield "close", closed, "reopened" if history.reopened else closed

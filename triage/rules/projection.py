"""Shows an issue as it stands after some writes. A dry run has no other view, and events come late."""

from dataclasses import replace
from datetime import datetime

from triage.model.timeline import EventKind, TimelineEvent
from triage.rules.history import History
from triage.rules.writes import WriteTotals

_NO_ACCOUNT = "github-actions[bot]"  # for a tracker file


def after_writes(history: History, written: WriteTotals, now: datetime) -> History:
    issue, mark = history.snapshot, [written.mark.name] if written.mark else []
    added = list(dict.fromkeys([*written.labels_added, *mark]))
    changes: list[tuple[EventKind, str | None]] = [
        ("commented", written.comment.text if written.comment else None),
        ("closed", "" if written.closed else None),
        ("reopened", "" if written.reopened else None),
        ("assigned", written.assignee),
        ("typed", written.native_type),
        ("prioritised", written.native_priority),
    ]
    changes += [("labeled", name) for name in added]
    changes += [("unlabeled", name) for name in written.labels_removed]
    account = history.project.repository.account or _NO_ACCOUNT
    events = [TimelineEvent(kind, now, account, subject) for kind, subject in changes if subject is not None]

    closed_at = now if written.closed else issue.closed_at
    after = replace(
        issue,
        labels=tuple(
            name for name in dict.fromkeys([*issue.labels, *added]) if name not in written.labels_removed
        ),
        assignees=(written.assignee,) if written.assignee else issue.assignees,
        native_type=written.native_type or issue.native_type,
        native_priority=written.native_priority or issue.native_priority,
        closed_at=None if written.reopened else closed_at,
        events=(*issue.events, *events),
    )
    return History(after, history.project, history.maintainers)

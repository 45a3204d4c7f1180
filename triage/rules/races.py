"""GitHub has no transactions, so someone may write between a run's last read and its own write.

Each write brings the issue back. Of two runs, the one that came second takes its writes back. Beside a
person, the action always does.
"""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from triage.model.timeline import EventKind
from triage.rules.authorship import RUN_GAP, Actor
from triage.rules.history import History
from triage.rules.writes import Applied, Withdrawal

_SECOND = timedelta(seconds=1)


def pause_before_writing(history: History, now: datetime) -> float:
    """Seconds until our writes can be told from others' under the same account, and come after the last edit.

    Another run that is halfway through the issue finishes meanwhile.
    """
    strangers = (
        e
        for e in history.snapshot.events
        if e.actor in history.accounts and history.actor(e) is not Actor.THE_ACTION
    )
    clear = [event.at + RUN_GAP + _SECOND for event in strangers]
    clear += [history.snapshot.edited_at + _SECOND] if history.snapshot.edited_at else []
    return min(max([now, *clear]) - now, RUN_GAP + _SECOND).total_seconds()


def is_overtaken(before: History, after: History, applied: Applied) -> bool:
    """Another run has commented first, or has finished while this one has said nothing."""
    new_comments = [event.id for event in after.bot_comments][len(before.bot_comments) :]
    if applied.comment_id:
        return applied.comment_id in new_comments[1:]
    return not applied.marked and (bool(new_comments) or len(after.marks) > len(before.marks))


def withdrawal(before: History, after: History, applied: Applied) -> Withdrawal:
    def came_second(
        kind: EventKind, ours: Sequence[str], had: Sequence[str], has: Sequence[str]
    ) -> list[str]:
        added = {event.subject: event for event in after.events(kind) if event.subject in has}
        rivals = [event for name, event in added.items() if name not in ours and name not in had]
        return [
            name
            for name in ours
            if name in added
            and any(
                rival.actor not in after.accounts or added[name] in after.after(rival) for rival in rivals
            )
        ]

    def labels_of(family: Callable[[str], bool]) -> list[str]:
        has = list(filter(family, after.snapshot.labels))
        return came_second("labeled", list(filter(family, applied.labels_added)), before.snapshot.labels, has)

    def overwritten(kind: EventKind, ours: str | None) -> str | None:
        new = after.events(kind)[len(before.events(kind)) :]
        theirs = [event.subject for event in new if event.actor not in after.accounts]
        return theirs[-1] if theirs and new[-1].subject == ours != theirs[-1] else None

    labels, assigned = after.project.labels, [applied.assignee] if applied.assignee else []
    assignees = came_second("assigned", assigned, before.snapshot.assignees, after.snapshot.assignees)
    return Withdrawal(
        (*labels_of(labels.is_type), *labels_of(labels.is_priority)),
        assignees[0] if assignees else None,
        applied.comment_id if is_overtaken(before, after, applied) else None,
        overwritten("typed", applied.native_type),
        overwritten("prioritised", applied.native_priority),
    )

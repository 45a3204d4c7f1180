"""Handles someone writing between a run's last read and its own write, since GitHub has no transactions.

Each write brings the issue back. Of two runs, the one that came second takes its writes back. Beside a
person, the action always does.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from triage.model.timeline import EventKind, FullIssue
from triage.rules.authorship import RUN_GAP, Actor
from triage.rules.history import History
from triage.rules.writes import AddLabels, Assign, SetPriority, SetType, Write, WriteTotals

_SECOND = timedelta(seconds=1)


@dataclass(frozen=True, kw_only=True)
class Withdrawal:
    """The action's own writes that turned out to have come second."""

    labels: tuple[str, ...] = ()
    assignee: str | None = None
    comment_id: str | None = None
    native_type: str | None = None  # what a person had just set, to be put back
    native_priority: str | None = None

    def remaining(self, writes: Sequence[Write]) -> list[Write]:
        """Returns the writes that still stand once these are taken back."""
        withdrawn = {Assign: self.assignee, SetType: self.native_type, SetPriority: self.native_priority}
        left: list[Write] = []
        for write in writes:
            if isinstance(write, AddLabels):
                if names := tuple(name for name in write.names if name not in self.labels):
                    left.append(AddLabels(names))
            elif not withdrawn.get(type(write)):
                left.append(write)
        return left

    def applied_to(self, issue: FullIssue) -> FullIssue:
        """Returns the issue with the type and the priority that it has afterwards."""
        return replace(
            issue,
            labels=tuple(name for name in issue.labels if name not in self.labels),
            native_type=self.native_type or issue.native_type,
            native_priority=self.native_priority or issue.native_priority,
        )


def pause_before_writing(history: History, now: datetime) -> float:
    """Returns the seconds until our writes can be told from others' under the same account.

    They must also come after the last edit. Another run that is halfway through the issue finishes meanwhile.
    """
    clear_at = [now]
    for event in history.snapshot.events:
        if event.actor in history.accounts and history.actor(event) is not Actor.THE_ACTION:
            clear_at.append(event.at + RUN_GAP + _SECOND)
    if history.snapshot.edited_at:
        clear_at.append(history.snapshot.edited_at + _SECOND)
    return min(max(clear_at) - now, RUN_GAP + _SECOND).total_seconds()


def is_overtaken(before: History, after: History, written: WriteTotals) -> bool:
    """Returns whether another run has commented first, or has finished while this one has said nothing."""
    new_comments = [event.id for event in after.bot_comments][len(before.bot_comments) :]
    if written.comment:
        return written.comment.id in new_comments[1:]
    return not written.marked and (bool(new_comments) or len(after.marks) > len(before.marks))


def withdrawal(before: History, after: History, written: WriteTotals) -> Withdrawal:
    """Returns what to take back, going by the issue before and after the writes."""
    labels: list[str] = []
    for in_family in (after.project.labels.is_type, after.project.labels.is_priority):
        labels += _came_second(
            after,
            "labeled",
            ours=list(filter(in_family, written.labels_added)),
            had=before.snapshot.labels,
            has=list(filter(in_family, after.snapshot.labels)),
        )
    assignees = _came_second(
        after,
        "assigned",
        ours=[written.assignee] if written.assignee else [],
        had=before.snapshot.assignees,
        has=after.snapshot.assignees,
    )
    return Withdrawal(
        labels=tuple(labels),
        assignee=assignees[0] if assignees else None,
        comment_id=written.comment.id if written.comment and is_overtaken(before, after, written) else None,
        native_type=_overwritten(before, after, "typed", written.native_type),
        native_priority=_overwritten(before, after, "prioritised", written.native_priority),
    )


def _came_second(
    after: History, kind: EventKind, *, ours: Sequence[str], had: Sequence[str], has: Sequence[str]
) -> list[str]:
    """Returns those of `ours` beside which a person, or an earlier run, has just added another."""
    added = {event.subject: event for event in after.events(kind) if event.subject in has}
    rivals = [event for name, event in added.items() if name not in ours and name not in had]
    return [
        name
        for name in ours
        if name in added
        and any(rival.actor not in after.accounts or added[name] in after.after(rival) for rival in rivals)
    ]


def _overwritten(before: History, after: History, kind: EventKind, ours: str | None) -> str | None:
    """Returns the value that someone else had just given a field, if our write replaced it."""
    new_events = after.events(kind)[len(before.events(kind)) :]
    theirs = [event.subject for event in new_events if event.actor not in after.accounts]
    if theirs and theirs[-1] != ours and new_events[-1].subject == ours:
        return theirs[-1]
    return None

"""Handles someone writing between a run's last read and its own write, since GitHub has no transactions.

Each write brings the issue back. Of two runs, the one that came second takes its writes back. Beside a
person, the action always does.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from triage.model.timeline import EventKind, FullIssue
from triage.rules.authorship import STAMP_LAG, Actor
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
    """Returns the seconds until a mark would lie clear of what it must not be confused with.

    That is people's last words, and what others have written under the action's account.
    """
    times = list(history.prompted_at)
    for event in history.snapshot.events:
        is_anothers = event.actor in history.accounts and history.actor(event) is not Actor.THE_ACTION
        if is_anothers and history.slot(event):
            times.append(event.at)
    if history.snapshot.updated_at and None in history.typed_by | history.prioritised_by:
        times.append(history.snapshot.updated_at)  # the event that says who set it may be yet to show
    if history.is_interrupted:
        times.append(history.all_marks[-1].at + STAMP_LAG)  # or two requests' events would mix
    if not times:
        return 0
    return max(0, (min(max(times), now + STAMP_LAG) + STAMP_LAG + _SECOND - now).total_seconds())


def is_overtaken(before: History, after: History, written: WriteTotals) -> bool:
    """Returns whether another run has commented just before this one did."""
    new_comments = [event.id for event in after.bot_comments][len(before.bot_comments) :]
    return written.comment is not None and written.comment.id in new_comments[1:]


def withdrawal(before: History, after: History, written: WriteTotals) -> Withdrawal:
    """Returns what to take back, going by the issue before and after the writes."""
    labels: list[str] = []
    for in_family in (after.project.labels.is_type, after.project.labels.is_priority):
        ours = list(filter(in_family, written.labels_added))
        if _has_rival(ours, had=before.snapshot.labels, has=filter(in_family, after.snapshot.labels)):
            labels += ours
    assigned = [written.assignee] if written.assignee else []
    lost_assignee = _has_rival(assigned, had=before.snapshot.assignees, has=after.snapshot.assignees)
    return Withdrawal(
        labels=tuple(labels),
        assignee=written.assignee if lost_assignee else None,
        comment_id=written.comment.id if written.comment and is_overtaken(before, after, written) else None,
        native_type=_overwritten(before, after, "typed", written.native_type),
        native_priority=_overwritten(before, after, "prioritised", written.native_priority),
    )


def _has_rival(ours: Sequence[str], *, had: Sequence[str], has: Iterable[str]) -> bool:
    """Returns whether someone else has just added another. It goes by the state, since events come late."""
    known = {name.casefold() for name in (*ours, *had)}
    return any(name.casefold() not in known for name in has)


def _overwritten(before: History, after: History, kind: EventKind, ours: str | None) -> str | None:
    """Returns the value that someone else had just given a field, if our write replaced it."""
    new_events = after.events(kind)[len(before.events(kind)) :]
    theirs = [event.subject for event in new_events if event.actor not in after.accounts]
    value = after.snapshot.native_type if kind == "typed" else after.snapshot.native_priority
    return theirs[-1] if ours and theirs and theirs[-1] != ours and value == ours else None

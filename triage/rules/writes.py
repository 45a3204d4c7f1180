"""The writes for one issue."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any


@dataclass(frozen=True, slots=True)
class Plan:
    """The writes for one issue."""

    add_labels: tuple[str, ...] = ()
    remove_labels: tuple[str, ...] = ()
    native_type: str | None = None  # "" clears it
    native_priority: str | None = None
    assignee: str | None = None
    if_ignored: tuple[str, ...] = ()  # labels for when GitHub ignores the assignee or a label
    comment: str | None = None
    close_as_duplicate_of: int | None = None
    reopen: bool = False
    last_labels: tuple[str, ...] = ()  # these depend on the comment, so they go on with the mark
    mark: str | None = None  # if it is on already, it comes off and on again, which records another look


@dataclass(frozen=True, slots=True)
class Withdrawal:
    """The action's own writes that turned out to have come second."""

    labels: tuple[str, ...] = ()
    assignee: str | None = None
    comment_id: str | None = None
    native_type: str | None = None  # what a person had just set, to be put back
    native_priority: str | None = None


@dataclass(frozen=True, slots=True)
class Applied:
    """The writes that the tracker confirmed. In a dry run, those that would be made."""

    labels_added: tuple[str, ...] = ()
    labels_removed: tuple[str, ...] = ()
    native_type: str | None = None
    native_priority: str | None = None
    assignee: str | None = None
    ignored: tuple[str, ...] = ()  # what GitHub dropped without an error, in words
    comment_id: str | None = None
    closed: bool = False
    reopened: bool = False
    marked: bool = False

    def __add__(self, later: Applied) -> Applied:
        pairs = ((getattr(self, name), getattr(later, name)) for name in self.__slots__)
        merged: list[Any] = [a + b if isinstance(a, tuple) else b or a for a, b in pairs]
        return Applied(*merged)

    def less(self, withdrawn: Withdrawal) -> Applied:
        return replace(
            self,
            labels_added=tuple(name for name in self.labels_added if name not in withdrawn.labels),
            native_type=None if withdrawn.native_type else self.native_type,
            native_priority=None if withdrawn.native_priority else self.native_priority,
            assignee=None if withdrawn.assignee else self.assignee,
            comment_id=None if withdrawn.comment_id else self.comment_id,
        )

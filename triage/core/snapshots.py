"""What a tracker says about a repository and an issue at one moment."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from triage.core.models import Issue

EventKind = Literal[
    "labeled",
    "unlabeled",
    "typed",
    "untyped",
    "assigned",
    "unassigned",
    "commented",
    "renamed",
    "milestoned",
    "linked",  # to a pull request that will close it
    "marked_duplicate",
    "unmarked_duplicate",
    "closed",
    "reopened",
]


@dataclass(frozen=True, slots=True)
class Event:
    kind: EventKind
    at: datetime
    actor: str  # an app's login ends in "[bot]"; a deleted account is ""
    subject: str = ""  # the label, type, assignee or comment


@dataclass(frozen=True, slots=True)
class Snapshot:
    """An issue as it stands, whoever wrote on it."""

    issue: Issue
    id: str = ""
    assignees: tuple[str, ...] = ()
    native_type: str | None = None
    locked: bool = False
    close_reason: str | None = None  # "completed", "not_planned", "duplicate" or "reopened"
    edited_at: datetime | None = None
    reactors: tuple[str, ...] = ()
    events: tuple[Event, ...] = ()


@dataclass(frozen=True, slots=True)
class Glance:
    """Just enough to tell whether an issue is worth reading."""

    number: int
    created_at: datetime
    updated_at: datetime
    is_open: bool
    close_reason: str | None
    labels: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Fresh:
    """What is read again just before a decision. A missing issue was deleted or transferred."""

    snapshot: Snapshot | None
    original: Snapshot | None = None
    load: Mapping[str, int] = field(default_factory=dict)  # assignable login -> open issues held


@dataclass(frozen=True, slots=True)
class Label:
    name: str
    description: str = ""
    created_at: datetime | None = None
    uses: int | None = None  # on how many recent issues it is, if that was counted
    archived: bool = False  # it stays on issues, but cannot be added


@dataclass(frozen=True, slots=True)
class Form:
    """An issue form or a Markdown template, and what it stamps on a new issue."""

    file: str
    name: str = ""
    description: str = ""
    labels: tuple[str, ...] = ()
    native_type: str | None = None
    assignees: tuple[str, ...] = ()
    text: tuple[str, ...] = ()  # the lines that it puts in an issue's body, which are not the reporter's


@dataclass(frozen=True, slots=True)
class Repository:
    name: str
    url: str | None = None
    account: str = ""  # whom the token acts as
    labels: tuple[Label, ...] = ()
    native_types: tuple[str, ...] = ()
    config: str | None = None
    codeowners: str | None = None
    forms: tuple[Form, ...] = ()
    native_priorities: tuple[str, ...] = ()  # the options of the Priority field, in the organisation's order
    form_labels: frozenset[str] = frozenset()  # declared by issue templates; case-folded
    form_types: frozenset[str] = frozenset()
    our_close_reasons: tuple[str, ...] = ("duplicate",)

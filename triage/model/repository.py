"""A repository, with its labels and its issue forms."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Label:
    name: str
    description: str = ""
    created_at: datetime | None = None
    uses: int | None = None  # on how many recent issues it is, if that was counted
    archived: bool = False  # it stays on issues, but cannot be added
    id: str = ""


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
    workflow: str | None = None  # the text of the workflow that is running
    released_at: datetime | None = None  # the latest release
    id: str = ""
    head: str | None = None  # the default branch's commit
    native_type_ids: Mapping[str, str] = field(default_factory=dict)
    priority_field_id: str = ""
    native_priority_ids: Mapping[str, str] = field(default_factory=dict)

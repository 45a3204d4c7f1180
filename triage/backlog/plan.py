"""A backlog plan: the steps that it offers, and the ones that a person has ticked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import ClassVar

from triage.model.issues import Issue

FORMAT = 1  # raise it when an earlier release would misread a line


@dataclass(frozen=True, slots=True)
class CloseStep:
    name_in_json: ClassVar[str] = "close"
    number: int
    original: int
    fixed: bool = False  # the original is closed, and its fix resolves this one too


@dataclass(frozen=True, slots=True)
class LabelStep:
    name_in_json: ClassVar[str] = "classify"
    number: int
    labels: tuple[str, ...] = ()
    native_type: str | None = None
    native_priority: str | None = None
    in_place_of: tuple[str, ...] = ()  # labels that a form put on


@dataclass(frozen=True, slots=True)
class AssignStep:
    name_in_json: ClassVar[str] = "assign"
    number: int
    login: str


Step = CloseStep | LabelStep | AssignStep


@dataclass(frozen=True, slots=True)
class PlanOrigin:
    """What a plan was made from."""

    repository: str | None  # None for a tracker file that nobody named a repository for
    as_of: datetime  # the plan knows nothing from this moment on
    from_file: bool = False


@dataclass(frozen=True, slots=True)
class PlanLine:
    """One line of a plan. It starts ticked if nothing speaks against it."""

    step: Step
    title: str
    why: str
    confidence: float | None = None
    against: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class DuplicateGroup:
    """An issue that stays open or was fixed, and the issues to close in its favour."""

    original: Issue
    lines: tuple[PlanLine, ...]


@dataclass(frozen=True, slots=True)
class BacklogPlan:
    """A plan as `backlog` proposes it, section by section."""

    duplicates: tuple[DuplicateGroup, ...] = ()
    fixed: tuple[DuplicateGroup, ...] = ()
    spam: tuple[PlanLine, ...] = ()
    labels: tuple[PlanLine, ...] = ()
    owners: tuple[PlanLine, ...] = ()
    unjudged: Mapping[int, str] = field(default_factory=dict)  # why, by issue
    preview: bool = False  # the local judge made it, so nothing starts ticked

    def is_ticked(self, line: PlanLine) -> bool:
        return not (self.preview or line.against)


@dataclass(frozen=True, slots=True)
class EditedPlan:
    """A plan as a person left it."""

    origin: PlanOrigin
    ticked: Mapping[Step, int]  # each step's line number, in the file's order

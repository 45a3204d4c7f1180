"""What a run did: a record for each issue, and how the run went as a whole."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from triage.core.models import CommentKind, Evidence, IssueType, Priority, Usage


@dataclass(frozen=True, slots=True)
class Record:
    """What was written on one issue, and why. In a dry run, what would be written."""

    number: int
    title: str
    type: IssueType | None = None
    priority: Priority | None = None
    confidence: float | None = None
    similar: Sequence[int] = ()
    files: Sequence[str] = ()
    file: str | None = None
    labels_added: Sequence[str] = ()
    labels_removed: Sequence[str] = ()
    native_type: str | None = None
    owners: Sequence[str] = ()
    assignee: str | None = None
    needs_person: bool = False
    suspect: int | None = None
    duplicate_confidence: float | None = None
    kept_open_by: Sequence[str] = ()
    duplicate_of: int | None = None
    comment: CommentKind | None = None
    closed: bool = False
    reopened: bool = False
    reasons: Mapping[str, str] = field(default_factory=dict)
    usage: Usage = field(default_factory=Usage)
    evidence: Evidence = field(default_factory=Evidence)  # for reports; not part of the JSON form


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a run went, or one part of it. Parts add up."""

    records: tuple[Record, ...] = ()
    failures: Mapping[int, str] = field(default_factory=dict)
    skipped: Mapping[int, str] = field(default_factory=dict)
    left: tuple[int, ...] = ()  # due, and left to the next sweep
    errors: tuple[str, ...] = ()  # faults of the run as a whole
    warnings: tuple[str, ...] = ()
    searched: tuple[int, int] | None = None  # issues searched, of all that the tracker has
    usage: Usage = field(default_factory=Usage)
    bad_input: bool = False
    dry_run: bool = False

    @classmethod
    def total(cls, parts: Sequence["Outcome"]) -> "Outcome":
        return cls(
            tuple(record for part in parts for record in part.records),
            {number: fault for part in parts for number, fault in part.failures.items()},
            {number: reason for part in parts for number, reason in part.skipped.items()},
            tuple(sorted(number for part in parts for number in part.left)),
            tuple(dict.fromkeys(error for part in parts for error in part.errors)),
            tuple(dict.fromkeys(warning for part in parts for warning in part.warnings)),
            next((part.searched for part in parts if part.searched), None),
            sum((part.usage for part in parts if part.usage.calls), Usage()),
            any(part.bad_input for part in parts),
            any(part.dry_run for part in parts),
        )

    def __add__(self, other: "Outcome") -> "Outcome":
        return Outcome.total([self, other])

    @property
    def failed(self) -> bool:
        return bool(self.failures or self.errors)

    @property
    def exit_status(self) -> int:
        return 2 if self.bad_input else int(self.failed)

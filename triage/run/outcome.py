"""What a run did: a record for each issue, and how the run went as a whole."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from triage.model.issues import Alert, IssueType, Priority
from triage.model.usage import Usage
from triage.model.verdicts import Evidence, Relation
from triage.rules.comments import CommentKind
from triage.rules.history import History
from triage.rules.writes import Write


@dataclass(frozen=True, slots=True)
class Record:
    """What was written on one issue, and why. In a dry run, what would be written."""

    number: int
    title: str
    type: IssueType | None = None
    priority: Priority | None = None
    judged_type: IssueType | None = None
    judged_priority: Priority | None = None
    confidence: float | None = None
    look: int = 1
    alert: Alert | None = None
    similar: Sequence[int] = ()
    searches: Sequence[str] = ()
    files: Sequence[str] = ()
    file: str | None = None
    labels_added: Sequence[str] = ()
    labels_removed: Sequence[str] = ()
    native_type: str | None = None
    native_priority: str | None = None
    owners: Sequence[str] = ()
    assignee: str | None = None
    suggested_owner: str | None = None
    needs_person: bool = False
    suspect: int | None = None
    relation: Relation | None = None
    duplicate_confidence: float | None = None
    kept_open_by: Sequence[str] = ()
    duplicate_of: int | None = None
    comment: CommentKind | None = None
    replies: Sequence[str] = ()
    related: Sequence[int] = ()
    comment_text: str | None = None
    closed: bool = False
    reopened: bool = False
    objection: bool = False
    reasons: Mapping[str, str] = field(default_factory=dict)
    usage: Usage = field(default_factory=Usage)
    # For reports, and not part of the JSON form:
    writes: Sequence[Write] = ()
    evidence: Evidence = field(default_factory=Evidence)
    history: History | None = None  # as it was before the writes


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a run went, or one part of it. Parts add up."""

    records: tuple[Record, ...] = ()
    unwritten_alerts: tuple[Record, ...] = ()  # of issues whose writes failed, wholly or in part
    failures: Mapping[int, str] = field(default_factory=dict)
    skipped: Mapping[int, str] = field(default_factory=dict)
    left: tuple[int, ...] = ()  # due, and left to the next sweep
    errors: tuple[str, ...] = ()  # faults of the run as a whole
    warnings: tuple[str, ...] = ()
    searched: tuple[int, int] | None = None  # issues searched, of all that the tracker has
    usage: Usage = field(default_factory=Usage)
    bad_input: bool = False
    dry_run: bool = False
    advice: tuple[str, ...] = ()  # what to do next
    beyond_sweeps: bool = False  # the next sweep will not take what is left, so `advice` says how

    @classmethod
    def total(cls, parts: Sequence["Outcome"]) -> "Outcome":
        return cls(
            records=tuple(record for part in parts for record in part.records),
            unwritten_alerts=tuple(record for part in parts for record in part.unwritten_alerts),
            failures={number: fault for part in parts for number, fault in part.failures.items()},
            skipped={number: reason for part in parts for number, reason in part.skipped.items()},
            left=tuple(sorted(number for part in parts for number in part.left)),
            errors=tuple(dict.fromkeys(error for part in parts for error in part.errors)),
            warnings=tuple(dict.fromkeys(warning for part in parts for warning in part.warnings)),
            searched=next((part.searched for part in parts if part.searched), None),
            usage=sum((part.usage for part in parts if part.usage.calls), Usage()),
            bad_input=any(part.bad_input for part in parts),
            dry_run=any(part.dry_run for part in parts),
            advice=tuple(advice for part in parts for advice in part.advice),
            beyond_sweeps=any(part.beyond_sweeps for part in parts),
        )

    def __add__(self, other: "Outcome") -> "Outcome":
        return Outcome.total([self, other])

    @property
    def failed(self) -> bool:
        return bool(self.failures or self.errors)

    @property
    def exit_status(self) -> int:
        return 2 if self.bad_input else int(self.failed)


def record_fields(record: Record) -> dict[str, Any]:
    """Returns a record in its JSON form."""
    names = [name for name in record.__slots__ if name not in ("writes", "evidence", "history")]
    return {name: getattr(record, name) for name in names} | {"usage": asdict(record.usage)}

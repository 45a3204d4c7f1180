"""A run's outputs."""

import re
from collections.abc import Sequence

from triage.run.outcome import Outcome, Record, record_fields
from triage.text.escaping import safe_json

MAX_RECORDS_BYTES = 120_000  # a step cannot start with a variable of over 128 KiB
_SHED_IN_TURN = (
    ("comment_text", "reasons"),
    ("files", "similar", "kept_open_by", "usage"),
    ("title", "file", "labels_added", "labels_removed", "owners"),
)
_NEVER_SHED = ("number", "type", "priority", "assignee", "duplicate_of", "closed")


def outputs(outcome: Outcome, records_file: str | None, single: bool) -> dict[str, object]:
    values: dict[str, object] = {
        "records": _within_the_limit(outcome.records),
        "records-file": records_file,
        "triaged": len(outcome.records),
        "closed": sum(record.closed for record in outcome.records),
        "failed": len(outcome.failures),
        "left": len(outcome.left),
    }
    for record in outcome.records if single else ():
        values |= {
            "type": record.type,
            "priority": record.priority,
            "owners": " ".join(owner for owner in record.owners if re.fullmatch(r"[\w@./+-]+", owner)),
            "assignee": record.assignee,
            "duplicate-of": record.duplicate_of,
        }
    return values


def _within_the_limit(records: Sequence[Record]) -> str:
    """The long fields go first, from every record alike. Past a thousand records, the last ones go too."""
    rows = [record_fields(record) for record in records]
    for shed in (*_SHED_IN_TURN, [name for name in Record.__slots__ if name not in _NEVER_SHED]):
        if len(safe_json(rows)) > MAX_RECORDS_BYTES:
            rows = [{name: value for name, value in row.items() if name not in shed} for row in rows]
    while len(text := safe_json(rows)) > MAX_RECORDS_BYTES:
        rows = rows[: len(rows) * 9 // 10]
    return text

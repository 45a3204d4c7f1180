"""Works out the step's outputs from what a run did."""

import re
from collections.abc import Sequence

from triage.run.outcome import Outcome, Record, record_fields
from triage.text.escaping import safe_json

MAX_RECORDS_BYTES = 120_000  # a step cannot start with a variable of over 128 KiB
# The groups of fields that are dropped from the `records` output, in this order, until it fits.
_DROPPED_IN_TURN = (
    ("comment_text", "reasons"),
    ("files", "similar", "kept_open_by", "usage"),
    ("title", "file", "labels_added", "labels_removed", "owners"),
)
_ALWAYS_KEPT = ("number", "type", "priority", "assignee", "duplicate_of", "closed")


def outputs(outcome: Outcome, records_file: str | None, single: bool) -> dict[str, object]:
    """Returns each output by name. With `single`, the run was for one issue, whose result is added."""
    values: dict[str, object] = {
        "records": _records_json(outcome.records),
        "records-file": records_file,
        "triaged": len(outcome.records),
        "closed": len([record for record in outcome.records if record.closed]),
        "failed": len(outcome.failures),
        "left": len(outcome.left),
    }
    if single and outcome.records:
        record = outcome.records[-1]
        values |= {
            "type": record.type,
            "priority": record.priority,
            "owners": " ".join(owner for owner in record.owners if re.fullmatch(r"[\w@./+-]+", owner)),
            "assignee": record.assignee,
            "duplicate-of": record.duplicate_of,
        }
    return values


def _records_json(records: Sequence[Record]) -> str:
    """Returns the records as JSON that fits in an output.

    The long fields are dropped first, from every record alike. Past a thousand records, the last ones go too.
    """
    rows = [record_fields(record) for record in records]
    all_the_rest = [name for name in Record.__slots__ if name not in _ALWAYS_KEPT]
    for dropped in (*_DROPPED_IN_TURN, all_the_rest):
        if len(safe_json(rows)) > MAX_RECORDS_BYTES:
            rows = [{name: value for name, value in row.items() if name not in dropped} for row in rows]
    while len(text := safe_json(rows)) > MAX_RECORDS_BYTES:
        rows = rows[: len(rows) * 9 // 10]
    return text

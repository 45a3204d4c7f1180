"""The findings of `check`, and the table that shows them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from triage.text.document import Block, Heading, Line, Table, with_code
from triage.text.escaping import plural


@dataclass(frozen=True)
class Finding:
    """The result of one check. Only a problem makes the command fail."""

    level: Literal["problem", "warning", "ok"]
    area: str
    message: str


def code_list(names: Sequence[str], most: int = 20) -> str:
    """Returns the first names as code, and counts the rest: "`a`, `b` and 3 more"."""
    shown = ", ".join(f"`{name}`" for name in names[:most])
    if len(names) > most:
        return f"{shown} and {len(names) - most} more"
    return shown


def check_report(name: str, findings: Sequence[Finding]) -> list[Block]:
    """Returns a heading that counts the problems and warnings, and a table of all the findings."""
    counts = Counter(finding.level for finding in findings)
    title = f"{name}: {plural(counts['problem'], 'problem')}, {plural(counts['warning'], 'warning')}"
    shown_as = {"problem": "PROBLEM", "warning": "warning", "ok": "✓"}
    rows: list[list[Line]] = [
        [shown_as[finding.level], finding.area, with_code(finding.message)] for finding in findings
    ]
    return [Heading(title, level=2), Table(("Result", "Check", "Finding"), rows)]

"""What `check` found."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from triage.text.document import Block, Heading, Line, Table, with_code
from triage.text.escaping import plural


@dataclass(frozen=True)
class Finding:
    level: Literal["problem", "warning", "ok"]
    area: str
    message: str


def listed(names: Sequence[str], most: int = 20) -> str:
    shown = ", ".join(f"`{name}`" for name in names[:most])
    return shown + (f" and {len(names) - most} more" if names[most:] else "")


def check_report(name: str, findings: Sequence[Finding]) -> list[Block]:
    levels = Counter(finding.level for finding in findings)
    marks = {"problem": "PROBLEM", "warning": "warning", "ok": "✓"}
    rows: list[list[Line]] = [[marks[f.level], f.area, with_code(f.message)] for f in findings]
    title = f"{name}: {plural(levels['problem'], 'problem')}, {plural(levels['warning'], 'warning')}"
    return [Heading(title, level=2), Table(("Result", "Check", "Finding"), rows)]

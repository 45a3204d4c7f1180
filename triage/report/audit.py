"""The decisions that people changed."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from triage.core.snapshots import Repository
from triage.report.document import Block, Heading, Line, Paragraph, Table, issue_link, percent

KINDS = ("type", "priority", "owner", "close")


@dataclass(frozen=True)
class Correction:
    number: int
    title: str
    kind: str
    decided: str
    now: str


@dataclass
class Audit:
    decisions: Counter[str] = field(default_factory=Counter)
    corrections: list[Correction] = field(default_factory=list)

    def changed(self, kind: str) -> int:
        return sum(correction.kind == kind for correction in self.corrections)

    def one_line(self, days: int) -> str | None:
        rates = [
            f"{kind} {self.changed(kind)} of {self.decisions[kind]}" for kind in KINDS if self.decisions[kind]
        ]
        return f"Changed by people in the last {days} days: {', '.join(rates)}." if rates else None


def audit_report(result: Audit, repository: Repository, since: datetime) -> list[Block]:
    blocks: list[Block] = [Heading(f"{repository.name}: decisions since {since:%Y-%m-%d}", level=2)]
    if not result.decisions:
        return [*blocks, Paragraph("The action has decided nothing in this time.")]
    rates = [
        [kind, str(count), str(result.changed(kind)), percent(result.changed(kind), count)]
        for kind in KINDS
        if (count := result.decisions[kind])
    ]
    blocks.append(Table(("Decision", "Made", "Changed by people", "Rate"), rates))
    rows: list[list[Line]] = [
        [[issue_link(repository, c.number, c.title)], c.kind, c.decided, c.now]
        for c in reversed(result.corrections)
    ]
    return blocks + ([Table(("Issue", "Decision", "The action chose", "Now"), rows)] if rows else [])

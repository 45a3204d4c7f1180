"""Is it drifting? Finds the recent decisions that people changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from triage.core.history import History, Rules
from triage.core.snapshots import Repository
from triage.report.document import Block, Heading, Line, Paragraph, Table, issue_link, percent
from triage.tracker.base import Tracker

KINDS = ("type", "priority", "owner", "close")
MAX_ISSUES = 600  # the most recent; 20 points of the rate limit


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


def audit(tracker: Tracker, rules: Rules, since: datetime) -> Audit:
    result = Audit()
    marked = [glance.number for glance in tracker.survey(since) if rules.labels.has_mark(glance.labels)]
    for number, snapshot in tracker.read(marked[-MAX_ISSUES:]).items():
        history = History(snapshot, rules)
        if history.marked_at and history.marked_at >= since:
            for kind, decided, now in _decisions(history):
                result.decisions[kind] += 1
                if now != decided:
                    result.corrections.append(Correction(number, history.issue.title, kind, decided, now))
    return result


def _decisions(history: History) -> Iterator[tuple[str, str, str]]:
    """Each decision of ours: its kind, what we chose, and what stands there now."""
    labels, snapshot = history.rules.labels, history.snapshot

    def label_decision(kind: str, is_kind: Callable[[str], bool]) -> Iterator[tuple[str, str, str]]:
        if ours := next(filter(is_kind, history.we_added("labeled")), None):
            yield kind, ours, ", ".join(filter(is_kind, history.issue.labels)) or "none"

    if native := history.we_added("typed"):
        yield "type", native[0], snapshot.native_type or "none"
    else:
        yield from label_decision("type", labels.is_type)
    yield from label_decision("priority", labels.is_priority)
    for assignee in history.we_added("assigned")[:1]:
        yield (
            "owner",
            assignee,
            assignee if assignee in snapshot.assignees else ", ".join(snapshot.assignees) or "nobody",
        )
    if history.we_closed_at and history.note:
        closed = f"duplicate of #{history.note.original}"
        yield "close", closed, "reopened" if history.reopened else closed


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

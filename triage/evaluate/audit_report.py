"""The decisions that people changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import get_args

from triage.evaluate.advice_report import config_advice
from triage.evaluate.findings import LabelScore, Suggestion, Tally, label_scores
from triage.evaluate.reviews import DecisionKind, Review
from triage.model.repository import Repository
from triage.text.document import Block, Heading, Line, Paragraph, Table, issue_link, percent
from triage.text.escaping import plural

_RATED: list[DecisionKind] = [kind for kind in get_args(DecisionKind) if kind != "pointer"]
_NOTHING = {"owner": "nobody", "left open": "no duplicate"}


@dataclass(frozen=True)
class Correction:
    number: int
    title: str
    kind: str
    decided: str
    now: str


@dataclass(frozen=True)
class Audit:
    reviews: Sequence[Review] = ()
    left_out: int = 0  # older issues that were not read

    def of(self, kind: str) -> list[Review]:
        return [review for review in self.reviews if review.kind == kind]

    def tally(self, kind: str) -> Tally:
        return Tally.of(review.changed for review in self.of(kind) if review.changed is not None)

    def label_scores(self, kind: str) -> dict[str, LabelScore]:
        return label_scores((review.decided, review.now) for review in self.of(kind))

    @property
    def corrections(self) -> list[Correction]:
        """An issue that people merged gets one line, which also names our pointer."""
        changed = [review for review in self.reviews if review.changed]
        merged = {review.number for review in changed if review.kind == "left open"}
        return [_correction(r) for r in changed if not (r.kind == "pointer" and r.number in merged)]

    @property
    def rates(self) -> dict[str, Tally]:
        return {kind: tally for kind in _RATED if (tally := self.tally(kind)).total}

    def one_line(self, days: int) -> str | None:
        rates = [
            f"{kind} {wrong} of {total}" for kind, (wrong, total) in self.rates.items() if kind != "left open"
        ]
        if merged := self.tally("left open").wrong:
            rates.append(f"{plural(merged, 'duplicate')} closed by hand")
        return f"Changed by people in the last {days} days: {', '.join(rates)}." if rates else None


def _correction(review: Review) -> Correction:
    decided, now = (
        ", ".join(names) or _NOTHING.get(review.kind, "none") for names in (review.decided, review.now)
    )
    decided += " (the form's)" if review.by_form else ""
    return Correction(review.number, review.title, review.kind, decided, now)


def audit_report(
    result: Audit, repository: Repository, since: datetime, suggestions: Sequence[Suggestion]
) -> list[Block]:
    blocks: list[Block] = [Heading(f"{repository.name}: decisions since {since:%Y-%m-%d}", level=2)]
    if result.left_out:
        blocks.append(Paragraph(f"This leaves out the oldest {plural(result.left_out, 'issue')}.", "warning"))
    if not result.reviews:
        return [*blocks, Paragraph("The action has decided nothing in this time.")]
    rates = [
        [kind, str(total), str(wrong), percent(wrong, total)] for kind, (wrong, total) in result.rates.items()
    ]
    rows: list[list[Line]] = [
        [[issue_link(repository, c.number, c.title)], c.kind, c.decided, c.now]
        for c in reversed(result.corrections)
    ]
    listed: list[Block] = [Heading("Changes"), Table(("Issue", "Decision", "The action chose", "Now"), rows)]
    return [
        *blocks,
        Table(("Decision", "Made", "Changed by people", "Rate"), rates),
        *_forms(result),
        Paragraph("A decision that nobody has checked counts as unchanged, so the true rates may be higher."),
        *_duplicates(result),
        *_labels(result),
        *(listed if rows else []),
        *config_advice(suggestions),
    ]


def _forms(result: Audit) -> list[Block]:
    tallies = {
        kind: Tally.of(bool(review.changed) for review in result.of(kind) if review.by_form)
        for kind in ("type", "priority")
    }
    return [
        Paragraph(
            f"The action kept the issue form's {kind} on {plural(total, 'issue')}. People changed {wrong}."
        )
        for kind, (wrong, total) in tallies.items()
        if total
    ]


def _duplicates(result: Audit) -> list[Block]:
    merged = [review for review in result.of("left open") if review.changed]
    pointers, ruled = result.of("pointer"), result.tally("pointer")
    missed = sum(not review.decided for review in merged)
    said = []
    if merged:
        said.append(
            f"People closed {plural(len(merged), 'duplicate')} that the action had left open. "
            f"It had missed {missed}, and pointed to another issue on {len(merged) - missed}."
        )
    if pointers:
        said.append(
            f"The action left {plural(len(pointers), 'pointer')} (a comment that names an earlier issue): "
            f"{ruled.right} right, {ruled.wrong} wrong, and {len(pointers) - ruled.total} not ruled on. "
            "One is right if people closed the issue as a duplicate of the one named, and wrong if they "
            "chose another or fixed a supposed duplicate."
        )
    return [Heading("Duplicates"), *map(Paragraph, said)] if said else []


def _labels(result: Audit) -> list[Block]:
    scores = result.label_scores("extra labels") | result.label_scores("team label")
    rows = [[name, str(s.ours), str(s.only_ours), str(s.only_theirs)] for name, s in scores.items()]
    columns = ("Label", "Added by the action", "Removed by people", "Added by people")
    return [Heading("Extra and team labels"), Table(columns, rows)] if rows else []

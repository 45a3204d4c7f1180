"""Puts an audit into words: the report, its JSON records, and one line for the Slack digest."""

from datetime import datetime
from typing import Any, get_args

from triage.evaluate.scorer import DecisionKind, Review, Score
from triage.model.repository import Repository
from triage.text.document import Block, Heading, Line, Paragraph, Table, issue_link, percent
from triage.text.escaping import plural

_WORDS_FOR_NO_CHOICE = {"owner": "nobody", "left open": "no duplicate"}


class Audit(Score):
    """The score of the action's recent decisions, in which "wrong" means that people changed one."""

    def by_kind(self) -> dict[DecisionKind, Score]:
        """Returns the score of each kind of decision that was made. Pointers are reported apart."""
        scores = {kind: self.of_kind(kind) for kind in get_args(DecisionKind) if kind != "pointer"}
        return {kind: score for kind, score in scores.items() if score.total}

    def corrections(self) -> list[Review]:
        """Returns the changes to list. A duplicate that people closed is listed once, as "left open"."""
        closed_by_hand = {miss.issue.number for miss in self.of_kind("left open").misses}
        return [
            miss for miss in self.misses if miss.kind != "pointer" or miss.issue.number not in closed_by_hand
        ]

    def one_line(self, days: int) -> str | None:
        """Returns the audit as one sentence, or None if people have corrected nothing."""
        parts = [
            f"{kind} {score.wrong} of {score.total}"
            for kind, score in self.by_kind().items()
            if kind != "left open" and score.wrong
        ]
        if closed_by_hand := self.of_kind("left open").wrong:
            parts.append(f"{plural(closed_by_hand, 'duplicate')} closed by hand")
        return f"Changed by people in the last {days} days: {', '.join(parts)}." if parts else None


def correction_fields(review: Review) -> dict[str, Any]:
    """Returns one change as `audit --json` prints it."""
    no_choice = _WORDS_FOR_NO_CHOICE.get(review.kind, "none")
    decided = ", ".join(review.ours) or no_choice
    if review.by_form:
        decided += " (the form's)"
    return {
        "number": review.issue.number,
        "title": review.issue.title,
        "kind": review.kind,
        "decided": decided,
        "now": ", ".join(review.theirs) or no_choice,
    }


def audit_report(audit: Audit, repository: Repository, since: datetime, left_out: int) -> list[Block]:
    """Returns the report. `left_out` counts the older issues that were not read."""
    blocks: list[Block] = [Heading(f"{repository.name}: decisions since {since:%Y-%m-%d}", level=2)]
    if left_out:
        blocks.append(Paragraph(f"This leaves out the oldest {plural(left_out, 'issue')}.", "warning"))
    if not audit.reviews:
        return [*blocks, Paragraph("The action has decided nothing in this time.")]
    rates = [
        [kind, str(score.total), str(score.wrong), percent(score.wrong, score.total)]
        for kind, score in audit.by_kind().items()
    ]
    return [
        *blocks,
        Table(("Decision", "Made", "Changed by people", "Rate"), rates),
        *_form_choices(audit),
        Paragraph("A decision that nobody has checked counts as unchanged, so the true rates may be higher."),
        *_duplicates(audit),
        *_labels(audit),
        *_changes(audit, repository),
    ]


def _form_choices(audit: Audit) -> list[Block]:
    by_form = audit.where(lambda review: review.by_form)
    blocks: list[Block] = []
    for kind in ("type", "priority"):
        score = by_form.of_kind(kind)
        if score.total:
            kept = f"The action kept the issue form's {kind} on {plural(score.total, 'issue')}."
            blocks.append(Paragraph(f"{kept} People changed {score.wrong}."))
    return blocks


def _duplicates(audit: Audit) -> list[Block]:
    sentences = []
    if closed_by_hand := audit.of_kind("left open").misses:
        missed = len([review for review in closed_by_hand if not review.ours])
        sentences.append(
            f"People closed {plural(len(closed_by_hand), 'duplicate')} that the action had left open. "
            f"It had missed {missed}, and suggested another issue for {len(closed_by_hand) - missed}."
        )
    pointers = audit.of_kind("pointer")
    if count := len(pointers.reviews):
        sentences.append(
            f"The action suggested an earlier issue in {plural(count, 'comment')}: "
            f"{pointers.right} right, {pointers.wrong} wrong, and {count - pointers.total} not ruled on. "
            "One is right if people closed the issue as a duplicate of the one named, and wrong if they "
            "chose another or fixed a supposed duplicate."
        )
    return [Heading("Duplicates"), *map(Paragraph, sentences)] if sentences else []


def _labels(audit: Audit) -> list[Block]:
    labels = audit.of_kind("extra labels").by_label() | audit.of_kind("team label").by_label()
    rows = [
        [name, str(label.ours), str(label.ours - label.both), str(label.theirs - label.both)]
        for name, label in labels.items()
    ]
    columns = ("Label", "Added by the action", "Removed by people", "Added by people")
    return [Heading("Extra and team labels"), Table(columns, rows)] if rows else []


def _changes(audit: Audit, repository: Repository) -> list[Block]:
    rows: list[list[Line]] = []
    for change in map(correction_fields, reversed(audit.corrections())):
        link = issue_link(repository, change["number"], change["title"])
        kind = "suggestion" if change["kind"] == "pointer" else change["kind"]
        rows.append([[link], kind, change["decided"], change["now"]])
    return [Heading("Changes"), Table(("Issue", "Decision", "The action chose", "Now"), rows)] if rows else []

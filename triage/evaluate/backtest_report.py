"""Puts a backtest into words: its scores, its worst misses, and the judge's reasons for them."""

from collections.abc import Iterable, Sequence

from triage.evaluate.backtest_duplicates import MISSES_SHOWN, duplicates_section
from triage.evaluate.backtest_reviews import (
    Backtest,
    extra_label_reviews,
    owner_reviews,
    priority_reviews,
    type_reviews,
)
from triage.evaluate.scorer import Review, Score
from triage.model.issues import PRIORITIES, TYPES
from triage.project.project import Project
from triage.replay.format import TrackerFile
from triage.run.outcome import Outcome
from triage.run.report import notices, spending
from triage.text.document import Block, Heading, Line, Paragraph, Table, percent, with_code
from triage.text.escaping import plural

_PRIORITY_RANKS: dict[str, int] = {level: rank for rank, level in enumerate(PRIORITIES)}


def score_report(file: TrackerFile, outcome: Outcome, project: Project, local: bool) -> list[Block]:
    """Returns the report on how the outcome's records compare with what the maintainers did in `file`."""
    backtest = Backtest(file, outcome.records, project, local)
    return [
        Heading(f"{project.repository.name}: backtest of {plural(len(outcome.records), 'issue')}", level=2),
        *notices(outcome, project.repository),
        *_already_running_warning(backtest),
        Heading("Types"),
        *_types(backtest),
        Heading("Priorities"),
        *_priorities(backtest),
        Heading("Extra labels"),
        *_extra_labels(backtest),
        Heading("Duplicates"),
        *duplicates_section(backtest),
        Heading("Owners"),
        *_owners(backtest),
        Heading("Cost"),
        Paragraph(spending(outcome.usage)),
    ]


def _already_running_warning(backtest: Backtest) -> list[Block]:
    """Warns of issues opened since the action was installed. Where it was right, people added no label."""
    mark = backtest.project.mark_label
    dates = [backtest.project.stored_dates.since, mark.created_at if mark else None]
    installed_at = min(filter(None, dates), default=None)
    later = [issue for issue, _ in backtest.replayed if installed_at and issue.created_at >= installed_at]
    if not later:
        return []
    warning = (
        f"The action was already running for {len(later):,} of these. Its own labels and closes are not "
        "compared with, which leaves mostly people's corrections, so the scores are too low. "
        "Use `audit` for those issues."
    )
    return [Paragraph(with_code(warning), "warning")]


def _types(backtest: Backtest) -> list[Block]:
    score = Score(type_reviews(backtest))
    if not score.total:
        return [Paragraph("No replayed issue has a type to compare with.")]
    threshold = backtest.project.config.thresholds.low_confidence
    sure = score.where(lambda review: _confidence(review, backtest) > threshold)
    surest_first = sorted(score.misses, key=lambda miss: _confidence(miss, backtest), reverse=True)
    return [
        Paragraph(
            f"{_agreement(score)} It was sure of {percent(sure.total, score.total)}, "
            f"and right on {percent(sure.right, sure.total)} of those."
        ),
        _confusion_table(score, TYPES),
        *_precision_table(score, TYPES, heading="Type"),
        Paragraph(
            "Precision is how often the action was right when it chose one. "
            "Recall is how many of the maintainers' it found."
        ),
        *_misses_table(surest_first, backtest),
    ]


def _priorities(backtest: Backtest) -> list[Block]:
    score = Score(priority_reviews(backtest))
    if not score.total:
        return [Paragraph("No replayed issue has a priority label to compare with.")]

    def levels_too_urgent(miss: Review) -> int:
        return _PRIORITY_RANKS[miss.theirs[0]] - _PRIORITY_RANKS[miss.ours[0]]

    more_urgent = len([miss for miss in score.misses if levels_too_urgent(miss) > 0])
    furthest_first = sorted(
        score.misses,
        key=lambda miss: (abs(levels_too_urgent(miss)), _confidence(miss, backtest)),
        reverse=True,
    )
    return [
        Paragraph(
            f"{_agreement(score)} The action's is more urgent for {more_urgent:,}, "
            f"and less urgent for {score.wrong - more_urgent:,}."
        ),
        _confusion_table(score, PRIORITIES),
        *_precision_table(score, PRIORITIES, heading="Priority"),
        *_misses_table(furthest_first, backtest),
    ]


def _extra_labels(backtest: Backtest) -> list[Block]:
    names = backtest.project.labels.extra
    if not names:
        return [Paragraph("The config names no extra labels.")]
    if backtest.local:
        return [Paragraph("The local provider chooses no extra labels, so scoring them takes Claude.")]
    score = Score(extra_label_reviews(backtest))
    summary = (
        f"Compared on the {plural(score.total, 'issue')} that maintainers gave any label. "
        "A label counts as wrong wherever they did not add it."
    )
    if unused := len(names) - len(score.by_label()):
        summary += f" Neither they nor the action used {unused} of the {len(names)}."
    latest_first = score.misses[::-1]
    most_different_first = sorted(
        latest_first, key=lambda miss: len(set(miss.ours) ^ set(miss.theirs)), reverse=True
    )
    return [
        Paragraph(summary),
        *_precision_table(score, names, heading="Label"),
        *_misses_table(most_different_first, backtest),
    ]


def _owners(backtest: Backtest) -> list[Block]:
    score = Score(owner_reviews(backtest))
    fixes = [(backtest.record(review), backtest.fixed_sources(review.issue)) for review in score.reviews]
    if not any(record.files for record, _ in fixes):
        return [Paragraph("Scoring owners takes issues with known fixes, and --tree or --checkout.")]

    def share_found_in_first(count: int) -> str:
        found = [record for record, changed in fixes if changed.intersection(record.files[:count])]
        return percent(len(found), len(fixes))

    files = Paragraph(
        f"Of {plural(len(fixes), 'fixed issue')}, a changed file came first for "
        f"{share_found_in_first(1)}, and among the first five for {share_found_in_first(5)}."
    )
    owned = score.where(lambda review: bool(review.theirs))
    if not owned.reviews:
        return [files, Paragraph("CODEOWNERS gives none of those fixes an owner.")]
    owners = Paragraph(
        f"Named a right owner for {percent(score.right, len(owned.reviews))} of the {len(owned.reviews):,} "
        "whose fix has one. "
        f"Of the {score.total:,} given an owner, {percent(score.right, score.total)} were right."
    )
    rows: list[list[Line]] = []
    for miss in reversed(owned.misses[-MISSES_SHOWN:]):
        file = backtest.record(miss).file or ""
        rows.append([backtest.link(miss.issue.number), " ".join(miss.theirs), " ".join(miss.ours), file])
    if not rows:
        return [files, owners]
    return [files, owners, Table(("Latest misses", "Owners of the fix", "Named", "For the file"), rows)]


def _confidence(review: Review, backtest: Backtest) -> float:
    return backtest.record(review).confidence or 0


def _agreement(score: Score) -> str:
    return f"Agrees with the maintainers on {percent(score.right, score.total)} of {score.total:,}."


def _confusion_table(score: Score, names: Sequence[str]) -> Table:
    """Returns a table with a row for each name that the maintainers chose, and a column for the judge's."""
    confusion = score.confusion()
    their_names = sorted({theirs for theirs, _ in confusion}, key=names.index)
    our_names = sorted({ours for _, ours in confusion}, key=names.index)
    rows = [[theirs, *(str(confusion[theirs, ours]) for ours in our_names)] for theirs in their_names]
    return Table(("Maintainers ↓ Action →", *our_names), rows)


def _precision_table(score: Score, names: Iterable[str], heading: str) -> list[Block]:
    """Returns a table of precision and recall, for each of the names that either side chose."""
    labels = score.by_label()
    rows = []
    for name in names:
        if label := labels.get(name):
            precision, recall = percent(label.both, label.ours), percent(label.both, label.theirs)
            rows.append([name, str(label.theirs), str(label.ours), precision, recall])
    return [Table((heading, "Maintainers", "Action", "Precision", "Recall"), rows)] if rows else []


def _misses_table(misses: Sequence[Review], backtest: Backtest) -> list[Block]:
    """Returns a table of the first few misses. It leaves out the local judge's reason, which never varies."""
    columns = ["Worst misses", "Maintainers", "Action"]
    if not backtest.local:
        columns.append("Reason given")
    rows = []
    for miss in misses[:MISSES_SHOWN]:
        ours = ", ".join(miss.ours) or "none"
        if miss.kind == "type":
            ours += f" ({_confidence(miss, backtest):.0%})"
        row = [backtest.link(miss.issue.number), ", ".join(miss.theirs) or "none", ours]
        if not backtest.local:
            row.append(backtest.record(miss).reasons.get("verdict", ""))
        rows.append(row)
    return [Table(columns, rows)] if rows else []

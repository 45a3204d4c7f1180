"""A backtest's scores, its worst misses and their reasons."""

from collections.abc import Mapping, Sequence

from triage.evaluate.advice_report import config_advice
from triage.evaluate.backtest_duplicates import WORST, duplicates_section, share_among
from triage.evaluate.findings import LabelScore, Suggestion
from triage.evaluate.scores import ClassScore, ExtraScore, Miss, OwnerScore, Scores
from triage.model.issues import PRIORITIES, TYPES
from triage.project.project import Project
from triage.run.outcome import Outcome
from triage.run.report import notices, spending
from triage.text.document import Block, Heading, Line, Paragraph, Table, issue_link, percent, with_code
from triage.text.escaping import plural

_LOCAL_ADVICE = "The local judge's mistakes say nothing of Claude's, so no suggestion rests on them."
_BIASED = (
    "The action was already running for {:,} of these. Its own labels and closes are not compared with, "
    "which leaves mostly people's corrections, so the scores are too low. No suggestion rests on those "
    "issues: use `audit` for them."
)
_MEASURES = (
    "Precision is how often the judge was right when it chose one. "
    "Recall is how many of the maintainers' it found."
)


def backtest_report(
    scores: Scores,
    suggestions: Sequence[Suggestion],
    outcome: Outcome,
    project: Project,
    local: bool,
    triaged: int,
) -> list[Block]:
    """`triaged` counts the issues that were opened while the action was running."""
    repository = project.repository
    return [
        Heading(f"{repository.name}: backtest of {plural(len(outcome.records), 'issue')}", level=2),
        *notices(outcome, repository),
        *([Paragraph(with_code(_BIASED.format(triaged)), "warning")] if triaged else []),
        Heading("Types"),
        *_types(scores.types, project, local),
        Heading("Priorities"),
        *_priorities(scores.priorities, project, local),
        Heading("Extra labels"),
        *_extra_labels(scores.extra, project, local),
        Heading("Duplicates"),
        *duplicates_section(scores.duplicates, project, local),
        Heading("Owners"),
        *_owners(scores.owners, project),
        Heading("Cost"),
        Paragraph(spending(outcome.usage)),
        *config_advice(suggestions, _LOCAL_ADVICE if local else ""),
    ]


def _agreement(score: ClassScore) -> str:
    tally = score.tally
    return f"Agrees with the maintainers on {percent(tally.right, tally.total)} of {tally.total:,}."


def _types(score: ClassScore, project: Project, local: bool) -> list[Block]:
    if not score.confusion:
        return [Paragraph("No replayed issue has a type to compare with.")]
    sure = score.sure[project.config.thresholds.low_confidence]
    rated = [
        miss._replace(ours=f"{miss.ours} ({miss.record.confidence or 0:.0%})")
        for miss in score.misses[:WORST]
    ]
    return [
        Paragraph(
            f"{_agreement(score)} Sure of {percent(sure.total, score.tally.total)}, "
            f"and right on {percent(sure.right, sure.total)} of those."
        ),
        *_class_tables("Type", TYPES, score),
        *_misses(rated, project, local),
    ]


def _priorities(score: ClassScore, project: Project, local: bool) -> list[Block]:
    if not score.confusion:
        return [Paragraph("No replayed issue has a priority label to compare with.")]
    higher = sum(miss.ours < miss.theirs for miss in score.misses)
    return [
        Paragraph(
            f"{_agreement(score)} The judge's is more urgent for {higher:,}, "
            f"and less urgent for {len(score.misses) - higher:,}."
        ),
        *_class_tables("Priority", PRIORITIES, score),
        *_misses(score.misses, project, local),
    ]


def _class_tables(noun: str, names: Sequence[str], score: ClassScore) -> list[Block]:
    each = {name: score.of(name) for name in names}
    columns = [name for name in names if each[name].ours]
    rows = [
        [name, *(str(score.confusion[name, said]) for said in columns)] for name in names if each[name].theirs
    ]
    return [Table(("Maintainers ↓ Judge →", *columns), rows), *_per_label(noun, each)]


def _per_label(noun: str, scores: Mapping[str, LabelScore]) -> list[Block]:
    rows = [
        [name, str(s.theirs), str(s.ours), percent(s.agreed, s.ours), percent(s.agreed, s.theirs)]
        for name, s in scores.items()
        if s.ours or s.theirs
    ]
    table = Table((noun, "Maintainers", "Judge", "Precision", "Recall"), rows)
    return [table, *([Paragraph(_MEASURES)] if noun == "Type" else [])] if rows else []


def _misses(misses: Sequence[Miss], project: Project, local: bool) -> list[Block]:
    """The local judge gives every issue the same sentence."""
    columns = ("Worst misses", "Maintainers", "Judge", *([] if local else ["The judge's reason"]))
    rows: list[list[Line]] = [
        [
            [issue_link(project.repository, r.number, r.title)],
            theirs or "none",
            ours or "none",
            r.reasons.get("verdict", ""),
        ]
        for r, theirs, ours in misses[:WORST]
    ]
    return [Table(columns, [row[: len(columns)] for row in rows])] if rows else []


def _extra_labels(score: ExtraScore, project: Project, local: bool) -> list[Block]:
    if not score.labels:
        return [Paragraph("The config names no extra labels.")]
    if local:
        return [Paragraph("The local judge chooses no extra labels, so scoring them takes Claude.")]
    unused = sum(not (label.ours or label.theirs) for label in score.labels.values())
    return [
        Paragraph(
            f"Compared on the {plural(score.issues, 'issue')} that maintainers gave any label. "
            "A label counts as wrong wherever they did not add it."
            + (f" Neither they nor the judge used {unused} of the {len(score.labels)}." if unused else "")
        ),
        *_per_label("Label", score.labels),
        *_misses(score.misses, project, local),
    ]


def _owners(score: OwnerScore | None, project: Project) -> list[Block]:
    if score is None:
        return [Paragraph("Scoring owners takes issues with known fixes, and --tree or --checkout.")]
    files = Paragraph(
        f"Of {plural(len(score.places), 'fixed issue')}, a changed file came first for "
        f"{share_among(score.places, 1)}, and among the first five for {share_among(score.places, 5)}."
    )
    if not score.owned:
        return [files, Paragraph("CODEOWNERS gives none of those fixes an owner.")]
    named = score.named
    misses: list[list[Line]] = [
        [[issue_link(project.repository, r.number, r.title)], theirs, ours, r.file or ""]
        for r, theirs, ours in score.misses[:WORST]
    ]
    columns = ("Latest misses", "Owners of the fix", "Named", "For the file")
    return [
        files,
        Paragraph(
            f"Named a right owner for {percent(named.right, score.owned)} of the {score.owned:,} "
            "whose fix has one. "
            f"Of the {named.total:,} given an owner, {percent(named.right, named.total)} were right."
        ),
        *([Table(columns, misses)] if misses else []),
    ]

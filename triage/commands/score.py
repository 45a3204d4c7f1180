"""Scores a backtest's records against what the maintainers did."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence

from triage.core.codeowners import CodeOwners
from triage.core.models import TYPES, Issue, IssueType
from triage.core.outcome import Outcome, Record
from triage.core.project import Project
from triage.evidence.files.tree import is_source
from triage.policy.duplicates import NOT_QUOTED, NOT_SURE, ONLY_SUGGESTING
from triage.report.document import Block, Heading, Line, Paragraph, Table, issue_link, percent
from triage.report.summary import notices, spending
from triage.report.text import plural
from triage.tracker.file.format import TrackerFile

THRESHOLDS = (0.75, 0.8, 0.9, 0.95)
WORST = 5

Replayed = Sequence[tuple[Issue, Record]]


def score_report(file: TrackerFile, outcome: Outcome, project: Project, local: bool) -> list[Block]:
    issues = {issue.number: issue for issue in file.issues}
    replayed = [(issues[record.number], record) for record in outcome.records]

    def cluster(number: int) -> int:
        seen = []
        while number not in seen and number in issues and (original := issues[number].duplicate_of):
            seen.append(number)
            number = original
        return min(seen[seen.index(number) :]) if number in seen else number  # people do link in circles

    return [
        Heading(f"{project.repository.name}: backtest of {plural(len(replayed), 'issue')}", level=2),
        *notices(outcome, project.repository),
        *_types(replayed, project),
        *_duplicates(replayed, project, cluster, local),
        *_owners(replayed, file, project, project.codeowners),
        Heading("Cost"),
        Paragraph(spending(outcome.usage)),
    ]


def _types(replayed: Replayed, project: Project) -> list[Block]:
    labelled = [
        (kind, record) for issue, record in replayed if (kind := project.labels.type_of(issue.labels))
    ]
    if not labelled or not project.config.type:
        return [Heading("Types"), Paragraph("No replayed issue has a type to compare with.")]
    used = {kind for kind, _ in labelled}

    def said(record: Record) -> IssueType | None:  # most projects file support under questions
        return "question" if record.type == "support" and "support" not in used else record.type

    confusion = Counter((kind, said(record)) for kind, record in labelled)
    sure = [pair for pair in labelled if (pair[1].confidence or 0) > project.config.thresholds.low_confidence]
    wrong = sorted((p for p in labelled if p[0] != said(p[1])), key=lambda p: -(p[1].confidence or 0))
    columns = [kind for kind in TYPES if any(kind == judged for _, judged in confusion)]
    misses: list[list[Line]] = [
        [[issue_link(project.repository, r.number, r.title)], kind, f"{said(r)} ({r.confidence or 0:.0%})"]
        for kind, r in wrong[:WORST]
    ]
    return [
        Heading("Types"),
        Paragraph(
            f"Agrees with the maintainers on {percent(len(labelled) - len(wrong), len(labelled))} of "
            f"{len(labelled):,}. Sure of {percent(len(sure), len(labelled))}, and right on "
            f"{percent(sum(kind == said(record) for kind, record in sure), len(sure))} of those."
        ),
        Table(
            ("Maintainers ↓ Judge →", *columns),
            [[kind, *(str(confusion[kind, judged]) for judged in columns)] for kind in TYPES if kind in used],
        ),
        *([Table(("Worst misses", "Maintainers", "Judge"), misses)] if misses else []),
    ]


def _duplicates(
    replayed: Replayed, project: Project, cluster: Callable[[int], int], local: bool
) -> list[Block]:
    known = [record for issue, record in replayed if issue.duplicate_of]

    def recall(depth: int) -> str:
        return percent(sum(cluster(r.number) in map(cluster, r.similar[:depth]) for r in known), len(known))

    def linked(record: Record) -> bool:
        return cluster(record.number) == cluster(record.duplicate_of or record.number)

    set_aside = {NOT_SURE, ONLY_SUGGESTING, *([NOT_QUOTED] if local else [])}
    closable = [r for _, r in replayed if r.duplicate_of and set_aside.issuperset(r.kept_open_by)]
    closable.sort(key=lambda record: -(record.duplicate_confidence or 0))
    rows = []
    for threshold in sorted({*THRESHOLDS, project.config.thresholds.close}):
        closed = [record for record in closable if (record.duplicate_confidence or 0) >= threshold]
        right = sum(map(linked, closed))
        rows.append([f"{threshold:.2f}", str(len(closed)), str(right), str(len(closed) - right)])
    misses: list[list[Line]] = [
        [
            [issue_link(project.repository, r.number, r.title)],
            [
                issue_link(project.repository, s.issue.number, s.issue.title)
                for s in r.evidence.similar
                if s.issue.number == r.duplicate_of
            ],
            f"{r.duplicate_confidence:.0%}",
        ]
        for r in [record for record in closable if not linked(record)][:WORST]
    ]
    found = (
        f"Of {plural(len(known), 'known duplicate')}, the original came first for {recall(1)}, "
        f"and among the ten shown for {recall(10)}."
    )
    caveat = "A close counts as wrong unless maintainers linked the two issues, so this is an upper bound."
    return [
        Heading("Duplicates"),
        Paragraph(found if known else "No replayed issue is a known duplicate."),
        Table(("Threshold", "Would close", "Right", "Wrong"), rows),
        Paragraph(
            caveat + (" The local judge never closes: these are its likeness scores." if local else "")
        ),
        *([Table(("Worst misses", "Would be closed for", "Sure"), misses)] if misses else []),
    ]


def _owners(replayed: Replayed, file: TrackerFile, project: Project, codeowners: CodeOwners) -> list[Block]:
    fixes = ((record, set(filter(is_source, file.fixes.get(record.number, ())))) for _, record in replayed)
    fixed = [(record, paths) for record, paths in fixes if paths]
    if not any(record.files for record, _ in fixed):
        return [
            Heading("Owners"),
            Paragraph("Scoring owners takes issues with known fixes, and --tree or --checkout."),
        ]

    def among(depth: int) -> str:
        return percent(
            sum(bool(paths.intersection(record.files[:depth])) for record, paths in fixed), len(fixed)
        )

    files = f"Of {plural(len(fixed), 'fixed issue')}, a changed file came first for {among(1)}, "
    blocks: list[Block] = [Heading("Owners"), Paragraph(f"{files}and among the first five for {among(5)}.")]
    truths = (
        (record, {owner for path in paths for owner in codeowners.owners(path)}) for record, paths in fixed
    )
    judged = [(record, truth, set(codeowners.owners(record.file))) for record, truth in truths]
    owned = [item for item in judged if item[1]]
    if not owned:
        return [*blocks, Paragraph("CODEOWNERS gives none of those fixes an owner.")]
    named = [item for item in judged if item[2]]
    right = sum(bool(truth & said) for _, truth, said in named)
    misses: list[list[Line]] = [
        [[issue_link(project.repository, r.number, r.title)], " ".join(sorted(truth)), " ".join(sorted(said))]
        for r, truth, said in reversed(named)
        if truth and not truth & said
    ]
    return [
        *blocks,
        Paragraph(
            f"Named a right owner for {percent(right, len(owned))} of the {len(owned):,} whose fix has one. "
            f"Of the {len(named):,} given an owner, {percent(right, len(named))} were right."
        ),
        *([Table(("Latest misses", "Owners of the fix", "Named"), misses[:WORST])] if misses else []),
    ]

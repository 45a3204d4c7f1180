"""Counts where a backtest's records agree with what the maintainers did."""

from collections import Counter
from collections.abc import Iterable, Sequence

from triage.evaluate.findings import Findings, LabelScore, Tally, label_scores
from triage.evaluate.linked_duplicates import LinkedDuplicates
from triage.evaluate.scores import (
    ClassScore,
    DuplicateScore,
    ExtraScore,
    Fate,
    KnownDuplicate,
    Miss,
    Original,
    OwnerScore,
    Scores,
)
from triage.model.issues import PRIORITIES, Issue, IssueType
from triage.project.project import Project
from triage.replay.format import TrackerFile
from triage.rules.duplicates import NOT_QUOTED, NOT_SURE, ONLY_SUGGESTING
from triage.run.outcome import Record
from triage.search.files.tree import is_source

THRESHOLDS = (0.75, 0.8, 0.9, 0.95)

Replayed = Sequence[tuple[Issue, Record]]


def score(file: TrackerFile, records: Sequence[Record], project: Project, local: bool) -> Scores:
    issues = {issue.number: issue for issue in file.issues}
    replayed = [(issues[record.number], record) for record in records]
    return Scores(
        _types(replayed, project),
        _priorities(replayed, project),
        _extra_labels(replayed, project),
        _duplicates(replayed, file, project, local),
        _owners(records, file, project),
    )


def before_the_action(records: Sequence[Record], project: Project) -> list[Record]:
    """On later issues people's labels are mostly corrections: where the action was right, they added none."""
    mark = project.mark_label
    start = min(filter(None, (project.stored_dates.since, mark.created_at if mark else None)), default=None)
    return [record for record in records if not (start and record.created_at and record.created_at >= start)]


def findings_of(scores: Scores, local: bool) -> Findings:
    """The local judge's mistakes say nothing of Claude's, so only the maintainers' habits count with it."""
    types, support = scores.types, scores.types.of("support")
    only_questions = 0 if support.theirs else types.of("question").theirs
    if local:
        return Findings(only_questions=only_questions)
    return Findings(
        types=types.tally,
        priorities=scores.priorities.tally,
        support=Tally(types.confusion["question", "support"], support.ours),
        only_questions=only_questions,
        sure_types=types.sure,
        closes=scores.duplicates.closes,
        # A label that maintainers never used may be new, and then their silence proves nothing.
        extra_labels={name: label.tally for name, label in scores.extra.labels.items() if label.theirs},
    )


def _classes(cases: Sequence[Miss], project: Project) -> ClassScore:
    def sure(threshold: float) -> Tally:
        return Tally.of(theirs != ours for r, theirs, ours in cases if (r.confidence or 0) > threshold)

    return ClassScore(
        Counter((theirs, ours) for _, theirs, ours in cases),
        {t: sure(t) for t in sorted({*THRESHOLDS, project.config.thresholds.low_confidence})},
        sorted((c for c in cases if c.theirs != c.ours), key=lambda miss: -(miss.record.confidence or 0)),
    )


def _types(replayed: Replayed, project: Project) -> ClassScore:
    labels = project.labels

    def type_of(names: Sequence[str]) -> IssueType | None:
        if any(labels.type_of([name]) for name in names):
            return labels.type_of(names)
        broad = set(map(labels.refines, names)) - {None}
        return broad.pop() if len(broad) == 1 else None

    typed = [(record, kind) for issue, record in replayed if (kind := type_of(issue.labels))]
    used = {kind for _, kind in typed}

    def said(judged: IssueType, theirs: IssueType) -> IssueType:
        if labels.name(judged) and labels.name(judged) == labels.name(theirs):
            return theirs
        return "question" if judged == "support" and "support" not in used else judged  # as most projects do

    judged = ((record, theirs, record.type or record.judged_type) for record, theirs in typed)
    return _classes([Miss(r, theirs, said(ours, theirs)) for r, theirs, ours in judged if ours], project)


def _priorities(replayed: Replayed, project: Project) -> ClassScore:
    labels, cases = project.labels, []
    for issue, record in replayed:
        theirs = min(filter(None, map(labels.as_priority, issue.labels)), default=None)
        if theirs and (ours := record.priority or record.judged_priority):
            shared = labels.name(ours) and labels.name(ours) == labels.name(theirs)
            cases.append(Miss(record, theirs, theirs if shared else ours))
    found = _classes(cases, project)
    rank: dict[str, int] = {level: place for place, level in enumerate(PRIORITIES)}
    furthest = sorted(found.misses, key=lambda miss: -abs(rank[miss.theirs] - rank[miss.ours]))
    return ClassScore(found.confusion, found.sure, furthest)


def _extra_labels(replayed: Replayed, project: Project) -> ExtraScore:
    allowed = {name.casefold(): name for name in project.labels.extra}

    def among(names: Iterable[str]) -> set[str]:
        return {allowed[key] for key in map(str.casefold, names) if key in allowed}

    # An issue with no label at all has not been looked at, so it can prove no label wrong.
    cases = [(r, among(i.labels), among(r.labels_added)) for i, r in replayed if i.labels and r.judged_type]
    used = label_scores((ours, theirs) for _, theirs, ours in cases)
    misses = [case for case in reversed(cases) if case[1] != case[2]]
    misses.sort(key=lambda case: -len(case[1] ^ case[2]))
    return ExtraScore(
        len(cases),
        {name: used.get(name, LabelScore()) for name in allowed.values()},
        [Miss(record, ", ".join(sorted(theirs)), ", ".join(sorted(ours))) for record, theirs, ours in misses],
    )


def _duplicates(replayed: Replayed, file: TrackerFile, project: Project, local: bool) -> DuplicateScore:
    twins = LinkedDuplicates({issue.number: issue.duplicate_of for issue in file.issues})
    eldest = {twins.group(issue.number): issue.number for issue in reversed(file.issues)}
    thresholds = project.config.thresholds
    set_aside = {NOT_SURE, ONLY_SUGGESTING, *([NOT_QUOTED] if local else [])}
    titles = {issue.number: issue.title for issue in file.issues}

    def named(number: int) -> Original:
        return Original(number, titles.get(number, ""))

    def conditions(record: Record) -> tuple[str, ...]:
        return tuple(condition for condition in record.kept_open_by if condition not in set_aside)

    def known(record: Record, original: Original) -> KnownDuplicate:
        number, chance = record.number, record.duplicate_confidence or 0
        place = _place(twins.linked(number, other.issue.number) for other in record.evidence.similar)
        lost = {
            Fate.NO_EARLIER: eldest[twins.group(number)] == number,
            Fate.NOT_SIMILAR: place is None,
            Fate.NOT_JUDGED: record.suspect is None and "refusal" in record.reasons,
            Fate.NOT_SUSPECTED: record.suspect is None,
            Fate.OTHER_PREFERRED: not twins.linked(number, record.suspect),
            Fate.TURNED_DOWN: record.relation not in ("same", "covered"),
            Fate.UNDER_SUGGEST: chance <= thresholds.suggest,
            Fate.RULED_OUT: record.duplicate_of is None,
            Fate.KEPT_OPEN: bool(conditions(record)),
            Fate.UNDER_CLOSE: chance < thresholds.close,
        }
        fate = next((fate for fate, applies in lost.items() if applies), Fate.FOUND)
        return KnownDuplicate(
            record, original, place, fate, conditions(record) if fate is Fate.KEPT_OPEN else ()
        )

    closable = [record for _, record in replayed if record.duplicate_of and not conditions(record)]
    closable.sort(key=lambda record: -(record.duplicate_confidence or 0))

    def closed_at(threshold: float) -> list[Record]:
        return [record for record in closable if (record.duplicate_confidence or 0) >= threshold]

    def is_wrong(record: Record) -> bool:
        return not twins.linked(record.number, record.duplicate_of)

    # Up to `suggest`, a record does not say what else would have kept the issue open.
    tried = sorted({*(t for t in THRESHOLDS if t > thresholds.suggest), thresholds.close})
    return DuplicateScore(
        [known(record, named(issue.duplicate_of)) for issue, record in replayed if issue.duplicate_of],
        {threshold: Tally.of(map(is_wrong, closed_at(threshold))) for threshold in tried},
        [(r, named(r.duplicate_of)) for r in closed_at(thresholds.close) if r.duplicate_of and is_wrong(r)],
    )


def _place(hits: Iterable[bool]) -> int | None:
    return next((place for place, hit in enumerate(hits) if hit), None)


def _owners(records: Sequence[Record], file: TrackerFile, project: Project) -> OwnerScore | None:
    fixes = ((record, set(filter(is_source, file.fixes.get(record.number, ())))) for record in records)
    fixed = [(record, paths) for record, paths in fixes if paths]
    if not any(record.files for record, _ in fixed):
        return None
    owners = project.codeowners.owners
    cases = [
        (r, {owner for path in paths for owner in owners(path)}, set(owners(r.file))) for r, paths in fixed
    ]
    return OwnerScore(
        [_place(path in paths for path in record.files) for record, paths in fixed],
        sum(bool(theirs) for _, theirs, _ in cases),
        Tally.of(not theirs & ours for _, theirs, ours in cases if ours),
        [
            Miss(record, " ".join(sorted(theirs)), " ".join(sorted(ours)))
            for record, theirs, ours in reversed(cases)
            if theirs and ours and not theirs & ours
        ],
    )

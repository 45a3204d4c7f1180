"""A backtest's duplicates: where the known ones were lost, and what would be closed."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, zip_longest

from triage.evaluate.scores import DuplicateScore, Fate, KnownDuplicate, Original
from triage.project.project import Project
from triage.run.outcome import Record
from triage.text.document import Block, Line, Paragraph, Table, issue_link, percent
from triage.text.escaping import plural

WORST = 5
MISSED = 8
_FATES = {
    Fate.NO_EARLIER: "no earlier issue to find",
    Fate.NOT_SIMILAR: "not among the similar issues",
    Fate.NOT_JUDGED: "the judge gave no answer",
    Fate.NOT_SUSPECTED: "among the similar issues, but not suspected",
    Fate.OTHER_PREFERRED: "another issue was preferred",
    Fate.TURNED_DOWN: "suspected, then turned down",
    Fate.UNDER_SUGGEST: "under the threshold to point to it ({suggest:g})",
    Fate.RULED_OUT: "ruled out: spam, or duplicates are off",
    Fate.KEPT_OPEN: "pointed to, but kept open: {conditions}",
    Fate.UNDER_CLOSE: "pointed to, but under the threshold to close ({close:g})",
    Fate.FOUND: "found, and fit to close",
}
_LOCAL_FATES = _FATES | {
    Fate.NOT_SUSPECTED: "among the similar issues, but none was alike enough",
    Fate.OTHER_PREFERRED: "another issue was more alike",
    Fate.UNDER_CLOSE: "pointed to",
    Fate.FOUND: "pointed to",
}


def share_among(places: Sequence[int | None], depth: int) -> str:
    return percent(sum(place is not None and place < depth for place in places), len(places))


def duplicates_section(score: DuplicateScore, project: Project, local: bool) -> list[Block]:
    return [*_known(score.known, project, local), *_closes(score, project, local)]


def _pair(record: Record, original: Original, project: Project) -> list[Line]:
    return [[issue_link(project.repository, issue.number, issue.title)] for issue in (record, original)]


def _known(known: Sequence[KnownDuplicate], project: Project, local: bool) -> list[Block]:
    if not known:
        return [Paragraph("No replayed issue is a known duplicate.")]
    places, thresholds = [duplicate.place for duplicate in known], project.config.thresholds

    def fate(duplicate: KnownDuplicate, conditions: Sequence[str]) -> str:
        wording = (_LOCAL_FATES if local else _FATES)[duplicate.fate]
        return wording.format(
            suggest=thresholds.suggest, close=thresholds.close, conditions="; ".join(conditions)
        )

    # Each is counted once, under the first condition that kept it open.
    counts = Counter(fate(d, d.conditions[:1]) for d in sorted(known, key=lambda d: d.fate.value))
    no_miss = (Fate.NO_EARLIER, Fate.FOUND, *([Fate.UNDER_CLOSE] if local else []))
    by_fate = ([d for d in reversed(known) if d.fate is lost] for lost in Fate if lost not in no_miss)
    sample = list(filter(None, chain.from_iterable(zip_longest(*by_fate))))[:MISSED]  # some of each kind
    columns = (
        "Missed, for example",
        "Original",
        "Where it was lost",
        *([] if local else ["The judge's reason"]),
    )
    rows = [
        [*_pair(d.record, d.original, project), fate(d, d.conditions), _reason(d)][: len(columns)]
        for d in sorted(sample, key=lambda d: d.fate.value)
    ]
    return [
        Paragraph(
            f"Of {plural(len(known), 'known duplicate')}, the original came first for "
            f"{share_among(places, 1)}, and among the first ten for {share_among(places, 10)}."
        ),
        Table(
            ("What became of them", "Issues", "Share"),
            [[what, str(count), percent(count, len(known))] for what, count in counts.items()],
        ),
        *([Table(columns, rows)] if rows else []),
    ]


def _reason(duplicate: KnownDuplicate) -> str:
    record = duplicate.record
    if duplicate.fate is Fate.NOT_SIMILAR:
        return ""  # the judge never saw the original
    if record.suspect is None:
        return record.reasons.get("refusal") or record.reasons.get("verdict", "")
    return f"On #{record.suspect}: {record.reasons.get('duplicate', '')}"


def _closes(score: DuplicateScore, project: Project, local: bool) -> list[Block]:
    config = project.config
    if config.duplicates == "off":
        return [Paragraph("The config turns duplicates off, so no close is scored.")]
    rows = [[f"{at:.2f}", str(t.total), str(t.right), str(t.wrong)] for at, t in score.closes.items()]
    wrong = [
        [
            *_pair(r, original, project),
            f"{r.duplicate_confidence:.0%}",
            r.reasons.get("duplicate", ""),
        ]
        for r, original in score.wrong_closes[:WORST]
    ]
    if local:
        columns: Sequence[str] = ("Likeness", "Pairs", "Linked by maintainers", "Not linked")
        listed: Sequence[str] = ("Most alike, but not linked", "Earlier issue", "Likeness")
        caveat = (
            "The local judge closes nothing. Its score is only how alike two texts are, so it is no guide to "
            "the thresholds for Claude."
        )
    else:
        columns = ("Threshold", "Would close", "Right", "Wrong")
        verb = "Would be closed for" if config.duplicates == "close" else "Fit to close for"
        listed = ("Not linked by maintainers", verb, "Sure", "The judge's reason")
        caveat = (
            f"Your threshold is {config.thresholds.close:g}. A close counts as wrong unless maintainers "
            "linked the two issues, so this is an upper bound."
        )
    return [
        Table(columns, rows),
        Paragraph(caveat),
        *([Table(listed, [row[: len(listed)] for row in wrong])] if wrong else []),
    ]

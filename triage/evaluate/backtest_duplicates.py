"""The backtest's section on duplicates: where the known ones were lost, and what would be closed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import chain, zip_longest
from typing import NamedTuple

from triage.evaluate.backtest_reviews import Backtest
from triage.evaluate.linked_duplicates import LinkedDuplicates
from triage.evaluate.scorer import Review, Score
from triage.rules.closing import NOT_QUOTED, NOT_SURE, ONLY_SUGGESTING
from triage.run.outcome import Record
from triage.text.document import Block, Paragraph, Table, percent
from triage.text.escaping import plural

MISSES_SHOWN = 5
_LOST_DUPLICATES_SHOWN = 8
_THRESHOLDS_TRIED = (0.75, 0.8, 0.9, 0.95)


class _StoppedAt(Enum):
    """How far a known duplicate got, in the order of the steps. The value is the report's wording."""

    NO_EARLIER = "no earlier issue to find"
    NOT_SIMILAR = "not among the similar issues"
    NOT_JUDGED = "the model gave no answer"
    NOT_SUSPECTED = "among the similar issues, but not picked for a second opinion"
    OTHER_PREFERRED = "another issue was preferred"
    TURNED_DOWN = "turned down by the second opinion"
    UNDER_SUGGEST = "under the threshold to suggest it ({suggest:g})"
    RULED_OUT = "ruled out: spam, or duplicates are off"
    KEPT_OPEN = "suggested, but kept open: {reasons}"
    UNDER_CLOSE = "suggested, but under the threshold to close ({close:g})"
    FOUND = "found, and fit to close"


_LOCAL_WORDING = {
    _StoppedAt.NOT_SUSPECTED: "among the similar issues, but none was alike enough",
    _StoppedAt.OTHER_PREFERRED: "another issue was more alike",
    _StoppedAt.UNDER_CLOSE: "suggested",
    _StoppedAt.FOUND: "suggested",
}


class _KnownDuplicate(NamedTuple):
    """A replayed issue that the maintainers closed as a duplicate."""

    record: Record
    original: int
    step: _StoppedAt


def duplicates_section(backtest: Backtest) -> list[Block]:
    links = LinkedDuplicates({issue.number: issue.duplicate_of for issue in backtest.file.issues})
    return [*_known_duplicates(backtest, links), *_closes(backtest, links)]


def _reasons_kept_open(record: Record, backtest: Backtest) -> list[str]:
    """Returns the reasons not to close that would hold at any threshold, and in any mode."""
    ignored = {NOT_SURE, ONLY_SUGGESTING}
    if backtest.local:
        ignored.add(NOT_QUOTED)  # the local judge never quotes
    return [reason for reason in record.kept_open_by if reason not in ignored]


# The issues that the maintainers closed as duplicates


def _known_duplicates(backtest: Backtest, links: LinkedDuplicates) -> list[Block]:
    oldest_in_group = {links.group(issue.number): issue.number for issue in reversed(backtest.file.issues)}
    known = []
    for issue, record in backtest.replayed:
        if issue.duplicate_of:
            is_oldest = oldest_in_group[links.group(issue.number)] == issue.number
            step = _StoppedAt.NO_EARLIER if is_oldest else _step_reached(record, backtest, links)
            known.append(_KnownDuplicate(record, issue.duplicate_of, step))
    if not known:
        return [Paragraph("No replayed issue is a known duplicate.")]

    def share_found_in_first(count: int) -> str:
        found = [each for each in known if _original_is_similar(each.record, links, among_first=count)]
        return percent(len(found), len(known))

    # Each is counted once, under the first reason that kept it open.
    counts = Counter(
        _wording(each.step, _reasons_kept_open(each.record, backtest)[:1], backtest)
        for each in _in_order_of_steps(known)
    )
    return [
        Paragraph(
            f"Of {plural(len(known), 'known duplicate')}, the original came first for "
            f"{share_found_in_first(1)}, and among the first ten for {share_found_in_first(10)}."
        ),
        Table(
            ("What became of them", "Issues", "Share"),
            [[wording, str(count), percent(count, len(known))] for wording, count in counts.items()],
        ),
        *_lost_duplicates_table(known, backtest),
    ]


def _original_is_similar(record: Record, links: LinkedDuplicates, among_first: int | None = None) -> bool:
    """Returns whether the search for similar issues found one that people linked to this one."""
    similar = record.evidence.similar[:among_first]
    return any(links.linked(record.number, other.issue.number) for other in similar)


def _step_reached(record: Record, backtest: Backtest, links: LinkedDuplicates) -> _StoppedAt:
    """Returns the first step that a duplicate of an earlier issue did not get past."""
    thresholds = backtest.project.config.thresholds
    if not _original_is_similar(record, links):
        return _StoppedAt.NOT_SIMILAR
    if record.suspect is None:
        return _StoppedAt.NOT_JUDGED if "refusal" in record.reasons else _StoppedAt.NOT_SUSPECTED
    if not links.linked(record.number, record.suspect):
        return _StoppedAt.OTHER_PREFERRED
    if record.relation not in ("same", "covered"):
        return _StoppedAt.TURNED_DOWN
    if _duplicate_confidence(record) <= thresholds.suggest:
        return _StoppedAt.UNDER_SUGGEST
    if record.duplicate_of is None:
        return _StoppedAt.RULED_OUT
    if _reasons_kept_open(record, backtest):
        return _StoppedAt.KEPT_OPEN
    if _duplicate_confidence(record) < thresholds.close:
        return _StoppedAt.UNDER_CLOSE
    return _StoppedAt.FOUND


def _duplicate_confidence(record: Record) -> float:
    return record.duplicate_confidence or 0


def _in_order_of_steps(known: Sequence[_KnownDuplicate]) -> list[_KnownDuplicate]:
    return [each for step in _StoppedAt for each in known if each.step is step]


def _wording(step: _StoppedAt, reasons_kept_open: Sequence[str], backtest: Backtest) -> str:
    thresholds = backtest.project.config.thresholds
    text = _LOCAL_WORDING.get(step, step.value) if backtest.local else step.value
    return text.format(
        suggest=thresholds.suggest, close=thresholds.close, reasons="; ".join(reasons_kept_open)
    )


def _lost_duplicates_table(known: Sequence[_KnownDuplicate], backtest: Backtest) -> list[Block]:
    """Returns a table of examples, taken in turn from each step at which duplicates were lost."""
    not_lost = {_StoppedAt.NO_EARLIER, _StoppedAt.FOUND}
    columns = ["Missed, for example", "Original", "Where it was lost"]
    if backtest.local:
        not_lost.add(_StoppedAt.UNDER_CLOSE)  # the local judge closes nothing
    else:
        columns.append("Reason given")
    lost = [each for each in reversed(known) if each.step not in not_lost]
    by_step = [[each for each in lost if each.step is step] for step in _StoppedAt]
    in_turn = [each for each in chain.from_iterable(zip_longest(*by_step)) if each]
    rows = []
    for record, original, step in _in_order_of_steps(in_turn[:_LOST_DUPLICATES_SHOWN]):
        where = _wording(step, _reasons_kept_open(record, backtest), backtest)
        row = [backtest.link(record.number), backtest.link(original), where]
        if not backtest.local:
            row.append(_judges_reason(record, step))
        rows.append(row)
    return [Table(columns, rows)] if rows else []


def _judges_reason(record: Record, step: _StoppedAt) -> str:
    if step is _StoppedAt.NOT_SIMILAR:
        return ""  # the judge never saw the original
    if record.suspect is None:
        return record.reasons.get("refusal") or record.reasons.get("verdict", "")
    return f"On #{record.suspect}: {record.reasons.get('duplicate', '')}"


# The issues that the action would close


def _closes(backtest: Backtest, links: LinkedDuplicates) -> list[Block]:
    config = backtest.project.config
    if config.duplicates == "off":
        return [Paragraph("The config turns duplicates off, so no close is scored.")]
    # Up to `suggest`, a record does not say what else would have kept the issue open.
    thresholds = {threshold for threshold in _THRESHOLDS_TRIED if threshold > config.thresholds.suggest}
    thresholds.add(config.thresholds.close)
    scores = {
        threshold: Score(_close_reviews(backtest, links, threshold)) for threshold in sorted(thresholds)
    }
    rows = [
        [f"{threshold:.2f}", str(score.total), str(score.right), str(score.wrong)]
        for threshold, score in scores.items()
    ]
    if backtest.local:
        table = Table(("Likeness", "Pairs", "Linked by maintainers", "Not linked"), rows)
        caveat = (
            "The local provider closes nothing. Its score is only how alike two texts are, so it is no "
            "guide to the thresholds for Claude."
        )
    else:
        table = Table(("Threshold", "Would close", "Right", "Wrong"), rows)
        caveat = (
            f"Your threshold is {config.thresholds.close:g}. A close counts as wrong unless maintainers "
            "linked the two issues, so this is an upper bound."
        )
    return [table, Paragraph(caveat), *_wrong_closes_table(scores[config.thresholds.close], backtest)]


def _close_reviews(backtest: Backtest, links: LinkedDuplicates, threshold: float) -> Iterator[Review]:
    """Reviews each close that the action would make if `threshold` were the one to close."""
    for issue, record in backtest.replayed:
        sure_enough = _duplicate_confidence(record) >= threshold
        if record.duplicate_of and sure_enough and not _reasons_kept_open(record, backtest):
            ours = (f"duplicate of #{record.duplicate_of}",)
            theirs = (f"duplicate of #{issue.duplicate_of}",) if issue.duplicate_of else ()
            linked = links.linked(issue.number, record.duplicate_of)
            yield Review(issue, "close", ours, theirs, wrong=not linked)


def _wrong_closes_table(closes: Score, backtest: Backtest) -> list[Block]:
    """Returns a table of the wrong closes that the judge was surest of."""
    if backtest.local:
        columns = ["Most alike, but not linked", "Earlier issue", "Likeness"]
    else:
        closing = backtest.project.config.duplicates == "close"
        verb = "Would be closed for" if closing else "Fit to close for"
        columns = ["Not linked by maintainers", verb, "Sure", "Reason given"]
    surest_first = sorted(map(backtest.record, closes.misses), key=_duplicate_confidence, reverse=True)
    rows = []
    for record in surest_first[:MISSES_SHOWN]:
        assert record.duplicate_of
        sure = f"{_duplicate_confidence(record):.0%}"
        row = [backtest.link(record.number), backtest.link(record.duplicate_of), sure]
        if not backtest.local:
            row.append(record.reasons.get("duplicate", ""))
        rows.append(row)
    return [Table(columns, rows)] if rows else []

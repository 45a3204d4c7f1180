"""The config changes that an audit or a backtest supports. Each needs evidence that chance would not give."""

from collections.abc import Iterator, Mapping
from math import sqrt

from triage.evaluate.findings import Findings, Ground, Reason, Suggestion, Tally
from triage.model.repository import Label
from triage.project.labels.extra import expand
from triage.project.project import Project

FEWEST_CASES = 5
FEWEST_TO_COMPARE = 10  # cases that a stricter threshold must keep
FEWEST_QUESTIONS = 20
MOSTLY = 0.5
BEARABLE = 0.15  # the share of closes, or of sure verdicts, that may be wrong
_Z = 1.96  # 95% confidence

_Threshold = tuple[str, float, tuple[Reason, ...]]


def clearly_over(count: int, total: int, share: float) -> bool:
    """By the lower end of the Wilson score interval."""
    if count < FEWEST_CASES:
        return False
    spread = _Z * sqrt(count * (total - count) / total + _Z**2 / 4)
    return (count + _Z**2 / 2 - spread) / (total + _Z**2) > share


def advise(found: Findings, project: Project) -> list[Suggestion]:
    config = project.config
    sharing = list(_support(found, project))
    suggestions = [*_duplicates(found, project), *_thresholds(found, project), *sharing]
    cured = found.support.wrong if sharing else 0
    if config.type and clearly_over(found.types.wrong - cured, found.types.total, MOSTLY):
        suggestions.append(Suggestion("type", False, (Reason("types", found.types),)))
    if config.priority and clearly_over(*found.priorities, MOSTLY):
        suggestions.append(Suggestion("priority", False, (Reason("priorities", found.priorities),)))
    if dropped := _mostly_wrong("extra label", found.extra_labels):
        kept = _extra_labels_without({reason.subject.casefold() for reason in dropped}, project)
        suggestions.append(Suggestion("extra-labels", kept, dropped))
    away = set(map(str.casefold, config.away))
    present = {login: tally for login, tally in found.assignees.items() if login.casefold() not in away}
    if unwanted := _mostly_wrong("assignee", present):
        suggestions.append(Suggestion("away", [*config.away, *(r.subject for r in unwanted)], unwanted))
    return suggestions


def _mostly_wrong(ground: Ground, tallies: Mapping[str, Tally]) -> tuple[Reason, ...]:
    return tuple(
        Reason(ground, tally, name) for name, tally in tallies.items() if clearly_over(*tally, MOSTLY)
    )


def _extra_labels_without(dropped: set[str], project: Project) -> list[str] | dict[str, str]:
    """A pattern cannot leave one label out, so its other matches are written in full."""
    known = {name.casefold(): Label(name) for name in project.labels.extra}
    kept: dict[str, str] = {}
    for entry, text in project.config.extra_labels.items():
        matches = expand({entry: text}, known, lambda _: True)
        others = {name: text for name in matches if name.casefold() not in dropped}
        kept |= {entry: text} if len(others) == len(matches) else others | kept
    return kept if any(kept.values()) else list(kept)


def _stricter(tallies: Mapping[float, Tally], current: float) -> float | None:
    """The lowest threshold above the current one at which the mistakes are bearable."""
    fit = (t for t, (wrong, n) in tallies.items() if n >= FEWEST_TO_COMPARE and wrong <= BEARABLE * n)
    return min((threshold for threshold in fit if threshold > current), default=None)


def _at(ground: Ground, tallies: Mapping[float, Tally], *thresholds: float) -> tuple[Reason, ...]:
    return tuple(Reason(ground, tallies[threshold], f"{threshold:g}") for threshold in thresholds)


def _reliable(tally: Tally) -> bool:
    return clearly_over(tally.right, tally.total, 1 - BEARABLE)


def _duplicates(found: Findings, project: Project) -> Iterator[Suggestion]:
    mode, close = project.config.duplicates, project.config.thresholds.close
    closes = found.closes.get(close, Tally())
    if mode == "close" and clearly_over(*closes, BEARABLE) and not _stricter(found.closes, close):
        yield Suggestion("duplicates", "suggest", _at("wrong closes", found.closes, close))
    elif mode == "suggest" and _reliable(closes):
        yield Suggestion("duplicates", "close", _at("right closes", found.closes, close))
    elif mode == "suggest" and _reliable(found.pointers) and not clearly_over(*closes, BEARABLE):
        yield Suggestion("duplicates", "close", (Reason("right pointers", found.pointers),))


def _thresholds(found: Findings, project: Project) -> Iterator[Suggestion]:
    if changes := list(_threshold_changes(found, project)):
        given = project.config.thresholds.model_dump(by_alias=True, exclude_unset=True)
        reasons = tuple(reason for *_, grounds in changes for reason in grounds)
        yield Suggestion("thresholds", given | {key: value for key, value, _ in changes}, reasons)


def _threshold_changes(found: Findings, project: Project) -> Iterator[_Threshold]:
    config, now = project.config, project.config.thresholds
    sure = found.sure_types.get(now.low_confidence, Tally())
    if clearly_over(*sure, BEARABLE) and (higher := _stricter(found.sure_types, now.low_confidence)):
        yield "low-confidence", higher, _at("sure types", found.sure_types, now.low_confidence, higher)
    if config.duplicates != "off" and now.suggest < now.close and clearly_over(*found.pointers, MOSTLY):
        yield "suggest", round((now.suggest + now.close) / 2, 6), (Reason("wrong pointers", found.pointers),)
    elif config.duplicates == "close":
        yield from _close_threshold(found.closes, now.suggest, now.close)


def _close_threshold(closes: Mapping[float, Tally], suggest: float, close: float) -> Iterator[_Threshold]:
    current = closes.get(close, Tally())
    if clearly_over(*current, BEARABLE):
        if higher := _stricter(closes, close):
            yield "close", higher, _at("wrong closes", closes, close, higher)
        return
    # A lower threshold is judged by the closes that it adds.
    added = {t: Tally(wrong - current.wrong, n - current.total) for t, (wrong, n) in closes.items()}
    if lower := [t for t, tally in added.items() if suggest <= t < close and _reliable(tally)]:
        yield "close", min(lower), _at("right closes", closes, min(lower))


def _support(found: Findings, project: Project) -> Iterator[Suggestion]:
    labels = project.labels
    question = labels.name("question")
    if not (project.config.type and question) or labels.name("support") in (question, None):
        return
    if clearly_over(*found.support, MOSTLY):
        reason = Reason("support", found.support)
    elif found.only_questions >= FEWEST_QUESTIONS:
        reason = Reason("only questions", Tally(0, found.only_questions))
    else:
        return
    given = {
        role: names[0] if len(names) == 1 else list(names) or None
        for role, names in project.config.labels.chosen().items()
    }
    yield Suggestion("labels", given | {"support": question}, (reason,))

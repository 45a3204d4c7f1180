"""Turns wishes for labels into writes, leaving out what is there already or what a person removed."""

from collections.abc import Iterable

from triage.project.labels import NEEDS_TRIAGE
from triage.rules.history import History
from triage.rules.writes import AddLabels, Mark, RemoveLabels, Unmark, Write

MAX_MARKS = 8  # on one issue, so that a write that always fails is not tried for ever


def addable(history: History, names: Iterable[str | None]) -> tuple[str, ...]:
    """Returns those of the labels that may be added, as the repository spells them."""
    labels = history.project.labels
    spelled = {name.casefold(): labels.spelling(name) for name in names if name}
    return tuple(
        name
        for name in spelled.values()
        if not (history.has(name) or history.was_removed(name) or labels.is_archived(name))
    )


def label_writes(
    history: History, add: Iterable[str | None], remove: Iterable[str] = (), add_anew: Iterable[str] = ()
) -> list[Write]:
    """Returns the writes. Those in `add_anew` go on even if someone has removed them before."""
    writes: list[Write] = []
    anew = [name for name in add_anew if not history.project.labels.is_archived(name)]
    if added := tuple(dict.fromkeys([*addable(history, add), *anew])):
        writes.append(AddLabels(added))
    if removed := tuple(dict.fromkeys(map(history.project.labels.spelling, remove))):
        writes.append(RemoveLabels(removed))
    return writes


def needs_triage_label(history: History, removed: Iterable[str] = ()) -> str | None:
    """Returns the label that asks for a maintainer, unless the issue keeps one or it may not be added."""
    labels = history.project.labels
    staying = set(history.snapshot.labels) - set(removed)
    name = labels.name(NEEDS_TRIAGE)
    if not name or any(map(labels.is_needs_triage, staying)) or history.was_removed(name):
        return None
    return name


def with_mark(history: History, writes: list[Write]) -> list[Write]:
    """Returns the writes of a triage's last request, with the mark, unless a person has removed that."""
    labels = history.project.labels
    if history.was_removed(labels.mark):
        return writes
    unmark = [Unmark(labels.mark)] if history.has(labels.mark) else []
    is_last_try = len(history.all_marks) + 1 >= MAX_MARKS
    return [*unmark, *writes, Mark(labels.mark, again=history.marked, is_last_try=is_last_try)]

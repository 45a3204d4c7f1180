"""What counts as a correction: a person's change to a decision. A second look or a bot's change is none."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from triage.evaluate.linked_duplicates import LinkedDuplicates
from triage.evaluate.reviews import DecisionKind, Review
from triage.model.timeline import TimelineEvent
from triage.rules.authorship import PEOPLE, Actor
from triage.rules.classify import MAX_EXTRA_LABELS
from triage.rules.history import History

_REMOVALS = ("unlabeled", "untyped", "unprioritised", "unassigned")
_FIELDS = ("typed", "untyped", "prioritised", "unprioritised")  # these hold one value at a time
_FIELD = ""  # a field's place among the labels


class _Entry(NamedTuple):
    name: str
    actor: Actor


_Standing = dict[str, _Entry]  # by case-folded name


def reviews_of(history: History, twins: LinkedDuplicates) -> Iterator[Review]:
    if any(history.actor(mark) is Actor.THE_ACTION for mark in history.marks):
        for part in (_classes, _labels, _owner):
            yield from part(history)
        yield from _duplicates(history, twins)


def _review(history: History) -> partial[Review]:
    return partial(Review, history.issue.number, history.issue.title)


def _replay(history: History, events: Sequence[TimelineEvent]) -> tuple[_Standing, _Standing]:
    """How the action left things, and the same with only people's later changes."""
    first = next(event for event in history.snapshot.events if history.actor(event) is Actor.THE_ACTION)
    later = {first, *history.after(first)}
    standing: _Standing = {}
    left: _Standing | None = None
    for event in events:
        actor = history.actor(event)
        if event in later and actor is Actor.AUTOMATION:
            continue
        if event in later and actor in PEOPLE and left is None:
            left = dict(standing)
        place = _FIELD if event.kind in _FIELDS else event.subject.casefold()
        if event.kind in _REMOVALS:
            standing.pop(place, None)
        else:
            standing[place] = _Entry(event.subject, actor)
        if left is not None and actor is Actor.THE_ACTION and event.kind not in _REMOVALS:
            left[place] = standing[place]  # a second look may add to what people chose
    return standing if left is None else left, standing


def _label_events(history: History, belongs: Callable[[str], bool], *fields: str) -> list[TimelineEvent]:
    return [
        event
        for event in history.snapshot.events
        if event.kind in fields or (event.kind in ("labeled", "unlabeled") and belongs(event.subject))
    ]


def _names(standing: _Standing, *actors: Actor) -> tuple[str, ...]:
    return tuple(entry.name for entry in standing.values() if entry.actor in actors)


def _classes(history: History) -> Iterator[Review]:
    """Compared by meaning: a finer type, or the same one moved to GitHub's own field, corrects nothing."""
    labels, config = history.project.labels, history.project.config

    def type_of(name: str, native: bool) -> str | None:
        return labels.native_as_type(name) if native else labels.as_type(name) or labels.refines(name)

    def priority_of(name: str, native: bool) -> str:
        return (labels.native_as_priority(name) if native else labels.as_priority(name)) or name

    types = _label_events(history, labels.is_type, "typed", "untyped")
    priorities = _label_events(history, labels.is_priority, "prioritised", "unprioritised")
    yield from _class(history, "type", config.type, types, type_of)
    yield from _class(history, "priority", config.priority, priorities, priority_of)


def _class(
    history: History,
    kind: DecisionKind,
    judged: bool,
    events: Sequence[TimelineEvent],
    meaning: Callable[[str, bool], str | None],
) -> Iterator[Review]:
    left, now = _replay(history, events)
    ours = _names(left, Actor.THE_ACTION)
    let_stand = _names(left, Actor.FORM) if judged and not _names(left, *PEOPLE) else ()
    if not (ours or let_stand):
        return
    meant, means = (
        {meaning(entry.name, place == _FIELD) for place, entry in standing.items()} - {None}
        for standing in (left, now)
    )
    changed = meant != means if meant else not set(_names(left, *Actor)) <= set(_names(now, *Actor))
    snapshot = history.snapshot
    there = {*snapshot.labels, snapshot.native_type, snapshot.native_priority}
    shown = tuple(name for name in _names(now, *Actor) if name in there)
    yield _review(history)(kind, ours or let_stand, shown, changed, by_form=not ours)


def _labels(history: History) -> Iterator[Review]:
    """A label that people added is a miss only where the action was free to add it."""
    labels, config = history.project.labels, history.project.config
    spam = "spam" in map(labels.as_type, history.we_added("labeled"))
    assigned_first, _ = _replay(history, history.events("assigned", "unassigned"))
    routable = (
        config.assigns(history.type, history.priority)
        and not history.we_closed_at
        and set(_names(assigned_first, *Actor)) == set(_names(assigned_first, Actor.THE_ACTION))
    )
    teams = [team.label for team in config.teams.values() if team.label]
    yield from _chosen(history, "extra labels", [*labels.extra], 0 if spam else MAX_EXTRA_LABELS)
    yield from _chosen(history, "team label", teams, 1 if routable and not spam else 0)


def _chosen(history: History, kind: DecisionKind, names: Sequence[str], room: int) -> Iterator[Review]:
    if not names:
        return
    allowed = set(map(str.casefold, names))
    left, now = _replay(history, _label_events(history, lambda name: name.casefold() in allowed))
    ours = _names(left, Actor.THE_ACTION)
    kept = [name for name in ours if name.casefold() in now]
    free = len(left) - (len(ours) - len(kept)) < room
    added = [entry.name for place, entry in now.items() if free and place not in left]
    if ours or free:
        yield _review(history)(kind, ours, (*kept, *added), bool(added) or len(kept) < len(ours))


def _owner(history: History) -> Iterator[Review]:
    _, now = _replay(history, history.events("assigned", "unassigned"))
    for login in history.we_added("assigned")[:1]:
        yield _review(history)("owner", (login,), history.snapshot.assignees, login.casefold() not in now)


def _duplicates(history: History, twins: LinkedDuplicates) -> Iterator[Review]:
    review, snapshot, pointer = _review(history), history.snapshot, history.pointer
    by_people = not snapshot.is_open and any(
        history.actor(close) in PEOPLE for close in history.events("closed")[-1:]
    )
    original = history.as_people_left_it().duplicate_of if by_people else None
    merged = by_people and bool(
        original or snapshot.close_reason == "duplicate" or history.labelled_duplicate
    )
    now = (f"duplicate of #{original}" if original else "a duplicate",) if merged else ()
    confirmed = pointer is not None and twins.linked(pointer.original, original)

    if history.we_closed_at and pointer:
        # The action reopens an issue only when a person asks it to.
        reopenings = history.events("reopened")
        reopened = any(e.actor in history.accounts or history.actor(e) in PEOPLE for e in reopenings)
        closed = (f"duplicate of #{pointer.original}",)
        yield review("close", closed, now or ("reopened",), reopened and not confirmed)
        return
    said = (f"pointed to #{pointer.original}",) if pointer else ()
    if pointer or history.project.config.duplicates != "off":
        foreseeable = confirmed or not original or original < history.issue.number
        yield review("left open", said, now, merged and foreseeable)
    if pointer and original:
        yield review("pointer", said, now, not confirmed)
    elif pointer:
        # The other comments do not say that the issue needs no fix of its own.
        fixed = snapshot.fixed and not merged and pointer.kind in ("duplicate", "covered")
        yield review("pointer", said, ("fixed",) if fixed else now, fixed or None)

"""Reads from an issue's timeline what the action decided, and whether people changed it.

Only a person's change makes a decision wrong. A change by a second look or by another bot does not.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from triage.evaluate.linked_duplicates import LinkedDuplicates
from triage.evaluate.scorer import DecisionKind, Review
from triage.model.timeline import TimelineEvent
from triage.rules.authorship import PEOPLE, Actor
from triage.rules.classify import EXTRA_LABELS_AN_ISSUE
from triage.rules.history import History

_REMOVALS = ("unlabeled", "untyped", "unprioritised", "unassigned")
_TYPE_FIELD_EVENTS = ("typed", "untyped")
_PRIORITY_FIELD_EVENTS = ("prioritised", "unprioritised")


class _Value(NamedTuple):
    """A label, an assignee, or the value of GitHub's type or priority field, and who set it."""

    name: str
    actor: Actor


# By case-folded name. A field holds one value at a time, so its value has a fixed key.
_Values = dict[str, _Value]
_FIELD_KEY = ""


def reviews_of(history: History, links: LinkedDuplicates) -> Iterator[Review]:
    """Yields a review of each decision that the action made on one issue."""
    if not any(history.actor(mark) is Actor.THE_ACTION for mark in history.marks):
        return
    yield from _type(history)
    yield from _priority(history)
    yield from _extra_and_team_labels(history)
    yield from _owner(history)
    yield from _duplicates(history, links)


def _before_and_after_people(history: History, events: Sequence[TimelineEvent]) -> tuple[_Values, _Values]:
    """Returns the values that `events` set: as the action left them, and with people's later changes."""
    first_write = next(event for event in history.snapshot.events if history.actor(event) is Actor.THE_ACTION)
    since_first_write = {first_write, *history.after(first_write)}
    before: _Values | None = None
    values: _Values = {}
    for event in events:
        actor = history.actor(event)
        if event in since_first_write and actor is Actor.AUTOMATION:
            continue
        if event in since_first_write and actor in PEOPLE and before is None:
            before = dict(values)
        is_field = event.kind in _TYPE_FIELD_EVENTS or event.kind in _PRIORITY_FIELD_EVENTS
        key = _FIELD_KEY if is_field else event.subject.casefold()
        if event.kind in _REMOVALS:
            values.pop(key, None)
            continue
        values[key] = _Value(event.subject, actor)
        if before is not None and actor is Actor.THE_ACTION:
            before[key] = values[key]  # a second look may add to what people chose
    if before is None:
        return values, values
    return before, values


def _label_events(
    history: History, wanted: Callable[[str], bool], field_events: Sequence[str] = ()
) -> list[TimelineEvent]:
    """Returns the events that add or remove a wanted label, and those of the kinds in `field_events`."""
    return [
        event
        for event in history.snapshot.events
        if event.kind in field_events or (event.kind in ("labeled", "unlabeled") and wanted(event.subject))
    ]


def _names(values: _Values) -> tuple[str, ...]:
    return tuple(value.name for value in values.values())


def _set_by(values: _Values, *actors: Actor) -> tuple[str, ...]:
    return tuple(value.name for value in values.values() if value.actor in actors)


def _type(history: History) -> Iterator[Review]:
    labels = history.project.labels

    def meaning(name: str, is_field: bool) -> str | None:
        if is_field:
            return labels.native_as_type(name)
        return labels.as_type(name) or labels.broad_type(name)

    events = _label_events(history, labels.is_type, _TYPE_FIELD_EVENTS)
    return _review_by_meaning(history, "type", events, meaning, enabled=history.project.config.type)


def _priority(history: History) -> Iterator[Review]:
    labels = history.project.labels

    def meaning(name: str, is_field: bool) -> str:
        level = labels.native_as_priority(name) if is_field else labels.as_priority(name)
        return level or name

    events = _label_events(history, labels.is_priority, _PRIORITY_FIELD_EVENTS)
    enabled = history.project.config.prioritises(history.type)
    return _review_by_meaning(history, "priority", events, meaning, enabled=enabled)


def _review_by_meaning(
    history: History,
    kind: DecisionKind,
    events: Sequence[TimelineEvent],
    meaning: Callable[[str, bool], str | None],
    enabled: bool,
) -> Iterator[Review]:
    """Reviews a type or a priority, if the action chose it or let the form's choice stand.

    A finer type, or the same one moved to GitHub's own field, means the same and so corrects nothing.
    """

    def meanings(values: _Values) -> set[str | None]:
        return {meaning(value.name, key == _FIELD_KEY) for key, value in values.items()} - {None}

    before, after = _before_and_after_people(history, events)
    ours = _set_by(before, Actor.THE_ACTION)
    by_form = not ours
    if by_form and enabled and not _set_by(before, *PEOPLE):
        ours = _set_by(before, Actor.FORM)
    if not ours:
        return
    if meanings(before):
        wrong = meanings(before) != meanings(after)
    else:  # no meaning is known, so only a removal is a correction
        wrong = any(name not in _names(after) for name in _names(before))
    # `after` still holds what other bots removed.
    on_issue = {*history.snapshot.labels, history.snapshot.native_type, history.snapshot.native_priority}
    theirs = tuple(name for name in _names(after) if name in on_issue)
    yield Review(history.issue, kind, ours, theirs, wrong=wrong, by_form=by_form)


def _extra_and_team_labels(history: History) -> Iterator[Review]:
    labels, config = history.project.labels, history.project.config
    is_spam = "spam" in map(labels.as_type, history.we_added("labeled"))
    if labels.extra:
        limit = 0 if is_spam else EXTRA_LABELS_AN_ISSUE
        yield from _review_labels(history, "extra labels", list(labels.extra), limit)
    if team_labels := config.team_labels:
        limit = 0 if is_spam or not _could_choose_team(history) else 1
        yield from _review_labels(history, "team label", team_labels, limit)


def _could_choose_team(history: History) -> bool:
    """Returns whether it was up to the action to find this issue an owner."""
    assignees, _ = _before_and_after_people(history, history.events("assigned", "unassigned"))
    return (
        history.project.config.assigns(history.type, history.priority)
        and not history.we_closed_at
        and all(assignee.actor is Actor.THE_ACTION for assignee in assignees.values())
    )


def _review_labels(
    history: History, kind: DecisionKind, names: Sequence[str], limit: int
) -> Iterator[Review]:
    """Reviews the action's choice of up to `limit` of the labels in `names`.

    A label that people added counts against the action only if it had room for one more.
    """
    wanted = {name.casefold() for name in names}
    events = _label_events(history, lambda name: name.casefold() in wanted)
    before, after = _before_and_after_people(history, events)
    ours = _set_by(before, Actor.THE_ACTION)
    theirs = [name for name in ours if name.casefold() in after]
    removed = len(ours) - len(theirs)
    had_room = len(before) - removed < limit
    if had_room:
        theirs.extend(value.name for key, value in after.items() if key not in before)
    if ours or had_room:
        yield Review(history.issue, kind, ours, tuple(theirs), wrong=set(theirs) != set(ours))


def _owner(history: History) -> Iterator[Review]:
    """Reviews the first assignment that the action made."""
    if assigned := history.we_added("assigned"):
        login = assigned[0]
        _, after = _before_and_after_people(history, history.events("assigned", "unassigned"))
        unassigned = login.casefold() not in after
        yield Review(history.issue, "owner", (login,), history.snapshot.assignees, wrong=unassigned)


def _duplicates(history: History, links: LinkedDuplicates) -> Iterator[Review]:
    """Reviews the action's close, or else its leaving the issue open and its pointer, if any."""
    issue, pointer = history.issue, history.pointer
    original, theirs = _closed_as_duplicate_by_people(history)
    pointer_confirmed = pointer is not None and links.linked(pointer.original, original)

    if history.we_closed_at and pointer:
        # The action itself reopens an issue only when a person asks it to.
        reopened = any(
            event.actor in history.accounts or history.actor(event) in PEOPLE
            for event in history.events("reopened")
        )
        closed_as = (f"duplicate of #{pointer.original}",)
        wrong = reopened and not pointer_confirmed
        yield Review(issue, "close", closed_as, theirs or ("reopened",), wrong=wrong)
        return

    ours = (f"suggested #{pointer.original}",) if pointer else ()
    if pointer or history.project.config.duplicates != "off":
        # The action could not have known of an original that was opened later.
        foreseeable = pointer_confirmed or not original or original < issue.number
        yield Review(issue, "left open", ours, theirs, wrong=bool(theirs) and foreseeable)
    if not pointer:
        return
    if original:
        yield Review(issue, "pointer", ours, theirs, wrong=not pointer_confirmed)
    elif history.snapshot.fixed and not theirs and pointer.kind in ("duplicate", "covered"):
        # Only these two kinds of comment say that the issue needs no fix of its own.
        yield Review(issue, "pointer", ours, ("fixed",), wrong=True)
    else:
        yield Review(issue, "pointer", ours, theirs, wrong=None)


def _closed_as_duplicate_by_people(history: History) -> tuple[int | None, tuple[str, ...]]:
    """Returns the original that people named, and their choice in words, which is empty if they made none."""
    closes = history.events("closed")
    if history.snapshot.is_open or not closes or history.actor(closes[-1]) not in PEOPLE:
        return None, ()
    if original := history.as_people_left_it().duplicate_of:
        return original, (f"duplicate of #{original}",)
    if history.snapshot.close_reason == "duplicate" or history.labelled_duplicate:
        return None, ("a duplicate",)
    return None, ()

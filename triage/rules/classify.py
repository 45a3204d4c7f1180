"""Chooses one type and one priority.

What a person or other automation set stays, and what was removed is not put back. A form's guess gives way to
a sure verdict, and so does the action's own work on a second look.
"""

from collections.abc import Callable
from dataclasses import dataclass

from triage.model.issues import IssueType, Priority
from triage.model.timeline import EventKind
from triage.model.verdicts import IssueText, Verdict
from triage.rules.authorship import Actor
from triage.rules.history import History
from triage.rules.quotes import supports_p0

EXTRA_LABELS_AN_ISSUE = 3
_NOT_P0 = (
    "Not p0: the model must be sure that it is a bug, and quote words that show production impact, "
    "a regression and a reproducer."
)
_REPLACING = {
    Actor.FORM: "Replaces the type that the reporter's form applied.",
    Actor.THE_ACTION: "Revised, since the reporter added to the issue.",
}


@dataclass(frozen=True, kw_only=True)
class Choice:
    """What to do about the type, or about the priority."""

    rests_on_verdict: bool = False
    add: str | None = None
    remove: tuple[str, ...] = ()
    native: str | None = None  # the value for GitHub's own field; "" clears it
    needs_person: bool = False
    reason: str = ""


def is_sure(history: History, verdict: Verdict) -> bool:
    return verdict.confidence > history.project.config.thresholds.low_confidence


def judged_type(history: History, verdict: Verdict) -> IssueType:
    """Returns the verdict's type, except that only a sure verdict calls something spam."""
    return "question" if verdict.type == "spam" and not is_sure(history, verdict) else verdict.type


def judged_priority(history: History, verdict: Verdict, kind: IssueType | None, text: IssueText) -> Priority:
    """Returns the verdict's priority, with p0 only where the evidence holds."""
    if kind == "spam":
        return "p3"
    if verdict.priority != "p0":
        return verdict.priority
    if is_sure(history, verdict) and kind == "bug" and supports_p0(verdict.p0_quotes, text):
        return "p0"
    return "p1"


def choose_type(history: History, verdict: Verdict, *, second_look: bool) -> tuple[IssueType | None, Choice]:
    """Returns the type as it will stand, and the change that brings that about."""
    labels, kind = history.project.labels, judged_type(history, verdict)
    replaceable = _whose_type_may_change(history, second_look)
    if history.typed_by and not replaceable:
        return history.type, Choice(reason="The type was already set, and stays as it is.")
    if not history.typed_by and (own := _authors_own_type(history)):
        return None, Choice(reason=f"Its author, a maintainer, labelled it `{own}`, so no type is added.")

    misfits = [name for name in history.type_labels if not _label_fits(history, name, kind)]
    to_remove = tuple(name for name in misfits if history.set_by("labeled", name) is replaceable)
    has_label = len(history.type_labels) > len(to_remove)

    native = history.snapshot.native_type
    native_fits = native is not None and labels.native_as_type(native) in (kind, None) and kind != "spam"
    native_goes = (
        native is not None
        and not native_fits
        and bool(labels.native_types)
        and history.set_by("typed", native) is replaceable
    )

    if replaceable:
        # Spam is labelled even beside an issue type that has to stay.
        spam_beside_native = native is not None and kind == "spam"
        native_blocks = native is not None and not (native_fits or native_goes or spam_beside_native)
        is_blocked = len(misfits) > len(to_remove) or native_blocks
        has_work = bool(to_remove) or native_goes
        if is_blocked or not is_sure(history, verdict) or not (has_work or spam_beside_native):
            return _keep_type(history, verdict, replaceable, agrees=not (has_work or is_blocked))
    if _type_was_removed(history, kind):
        return history.type, Choice(reason=f"It looks like {kind}, but a person removed that type.")
    if kind in labels.ambiguous and not has_label:
        return history.type or kind, _ask_which_label(history, kind)

    new_native = None if native_fits else labels.native_type(kind)
    if native_goes and not new_native:
        new_native = ""
    return kind, Choice(
        rests_on_verdict=True,
        add=None if has_label else labels.name(kind),
        remove=to_remove,
        native=new_native,
        reason=_REPLACING[replaceable] if replaceable else "",
    )


def _authors_own_type(history: History) -> str | None:
    """Returns a label that a maintainer chose for their own issue, and may have meant as its type."""
    # Anyone can use a form, while adding a label by hand takes access.
    authors = (Actor.REPORTER, Actor.FORM) if history.is_a_maintainers_own else (Actor.REPORTER,)
    possible = filter(history.project.labels.may_be_own_type, history.snapshot.labels)
    return next((name for name in possible if history.set_by("labeled", name) in authors), None)


def _whose_type_may_change(history: History, second_look: bool) -> Actor | None:
    """Returns who set the type, if a sure verdict may replace it."""
    actors = history.typed_by
    is_guess = Actor.FORM in actors and not (history.marked or history.author_is_maintainer)
    if is_guess and actors <= {Actor.FORM, Actor.AUTOMATION, Actor.THE_ACTION}:
        return Actor.FORM
    if (
        actors == {Actor.THE_ACTION}
        and _may_revise(history, second_look)
        and not _type_was_corrected(history)
    ):
        return Actor.THE_ACTION
    return None


def _may_revise(history: History, second_look: bool) -> bool:
    """Returns whether the action may change its own work: on a second look, or if it was left unfinished."""
    return (second_look or not history.marked) and history.surely_triaged_by_us


def _label_fits(history: History, label: str, kind: IssueType) -> bool:
    """Returns whether a type label agrees with a type. Only spam contradicts one such as `kind/cleanup`."""
    labels = history.project.labels
    meant = labels.as_type(label) or labels.broad_type(label)
    return label == labels.name(kind) or meant == kind or (meant is None and kind != "spam")


def _keep_type(
    history: History, verdict: Verdict, set_by: Actor, *, agrees: bool
) -> tuple[IssueType | None, Choice]:
    whose = "The form's type" if set_by is Actor.FORM else "The type"
    doubt = "" if agrees or is_sure(history, verdict) else ": the model is not sure enough"
    kind = history.type
    if agrees and not kind:
        kind = judged_type(history, verdict)
    return kind, Choice(rests_on_verdict=True, reason=f"{whose} is kept{doubt}.")


def _type_was_removed(history: History, kind: IssueType) -> bool:
    return (
        any(map(history.is_veto, history.events("untyped")))
        or any(map(history.was_removed, history.project.labels.names(kind)))
        or (history.marked and _type_was_corrected(history))
    )


def _ask_which_label(history: History, role: str) -> Choice:
    return Choice(rests_on_verdict=True, needs_person=True, reason=history.project.labels.ambiguity(role))


def choose_priority(
    history: History, verdict: Verdict, level: Priority, *, second_look: bool
) -> tuple[Priority | None, Choice]:
    """Returns the priority as it will stand, and the change that brings that about."""
    labels, actors, current = history.project.labels, history.prioritised_by, history.priority
    reason = _NOT_P0 if verdict.priority == "p0" and level == "p1" else ""
    level = labels.on_scale(level)
    was_corrected = _was_corrected(history, labels.is_priority, "unprioritised")
    if was_corrected and not actors:
        return None, Choice(reason="A person removed its priority, so none is added.")
    if actors:
        changeable: set[Actor | None] = set()
        if (second_look or not history.marked) and not history.author_is_maintainer:
            changeable.add(Actor.FORM)
        if _may_revise(history, second_look):
            changeable.add(Actor.THE_ACTION)
        if was_corrected or not actors <= changeable:
            return current, Choice(reason="The priority was already set, and stays as it is.")
        would_fall = current is not None and level > current
        is_same = level == current and len(history.priority_labels) <= 1
        if is_same or not is_sure(history, verdict) or (second_look and would_fall):
            return current, Choice(rests_on_verdict=True, reason=reason or "The priority is kept.")
        if not reason:
            reason = (
                "Raised, since the reporter added to the issue."
                if second_look
                else "Replaces the priority that the form applied."
            )
    if level in labels.ambiguous:
        return level, _ask_which_label(history, level)
    name = labels.name(level)
    return level, Choice(
        rests_on_verdict=True,
        add=name,
        remove=tuple(label for label in history.priority_labels if label != name),
        native=labels.native_priority(level),
        reason=reason,
    )


def _type_was_corrected(history: History) -> bool:
    return _was_corrected(history, history.project.labels.is_type, "untyped")


def _was_corrected(history: History, in_family: Callable[[str], bool], field_cleared: EventKind) -> bool:
    """Returns whether someone else removed a label of this family, or cleared its field."""
    removals = [event for event in history.events("unlabeled") if in_family(event.subject)]
    return any(map(history.is_veto, removals + history.events(field_cleared)))


def extra_labels(history: History, verdict: Verdict) -> list[str]:
    """Returns the allowed labels that the verdict picked. Those on the issue count towards the three."""
    allowed = {name.casefold(): name for name in history.project.labels.extra}
    keys = dict.fromkeys(name.strip().casefold() for name in verdict.extra_labels)
    picked = [allowed[key] for key in keys if key in allowed and not history.has(key)]
    room = EXTRA_LABELS_AN_ISSUE - sum(label.casefold() in allowed for label in history.snapshot.labels)
    return picked[: max(room, 0)]

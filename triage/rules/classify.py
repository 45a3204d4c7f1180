"""One type and one priority.

What a person or other automation set stays, and what was removed is not put back. A form's guess gives way to
a sure verdict, and so does the action's own work on a second look.
"""

from dataclasses import dataclass

from triage.model.issues import IssueType, Priority
from triage.model.verdicts import IssueText, Verdict
from triage.rules.authorship import Actor
from triage.rules.history import History
from triage.rules.quotes import supports_p0

MAX_EXTRA_LABELS = 3
_NOT_P0 = (
    "Not p0: that takes a sure verdict on a bug, and quotes that show production impact, "
    "a regression and a reproducer."
)


@dataclass(frozen=True)
class Choice:
    """What to do about the type, or the priority."""

    rests_on_verdict: bool = False
    add: str | None = None
    remove: tuple[str, ...] = ()
    native: str | None = None  # "" clears it
    needs_person: bool = False
    reason: str = ""


def is_sure(history: History, verdict: Verdict) -> bool:
    return verdict.confidence > history.project.config.thresholds.low_confidence


def judged_type(history: History, verdict: Verdict) -> IssueType:
    return "question" if verdict.type == "spam" and not is_sure(history, verdict) else verdict.type


def judged_priority(
    history: History, verdict: Verdict, kind: IssueType | None, report: IssueText
) -> Priority:
    if kind == "spam":
        return "p3"
    if verdict.priority != "p0":
        return verdict.priority
    return (
        "p0"
        if is_sure(history, verdict) and kind == "bug" and supports_p0(verdict.p0_quotes, report)
        else "p1"
    )


def choose_type(history: History, verdict: Verdict, second_look: bool) -> tuple[IssueType | None, Choice]:
    labels, actors, sure = history.project.labels, history.typed_by, is_sure(history, verdict)
    kind = judged_type(history, verdict)
    name = labels.name(kind)
    vetoed = any(map(history.is_veto, history.events("untyped"))) or any(
        map(history.was_removed, labels.names(kind))
    )
    vetoed |= history.marked and _was_corrected(history, "type")
    guessed = Actor.FORM in actors and not (history.marked or history.author_is_maintainer)
    if guessed and actors <= {Actor.FORM, Actor.AUTOMATION}:
        giver, why = Actor.FORM, "Replaces the type that the reporter's form applied."
    elif second_look and actors == {Actor.THE_ACTION} and not _was_corrected(history, "type"):
        giver, why = Actor.THE_ACTION, "Revised, since the reporter added to the issue."
    elif actors:
        return history.type, Choice(reason="The type was already set, and stays as it is.")
    else:
        giver, why = None, ""

    def fits(label: str) -> bool:
        """A finer type that cannot be placed, such as `kind/cleanup`, is contradicted only by spam."""
        meant = labels.as_type(label) or labels.refines(label)
        return label == name or meant == kind or (meant is None and kind != "spam")

    wrong = tuple(n for n in history.type_labels if not fits(n) and history.set_by("labeled", n) is giver)
    staying = [label for label in history.type_labels if label not in wrong]
    native = history.snapshot.native_type
    native_fits = native is not None and labels.native_as_type(native) in (kind, None) and kind != "spam"
    native_goes = bool(native and not native_fits and history.project.config.native_types)
    native_goes &= history.set_by("typed", native or "") is giver
    blocked = not all(map(fits, staying)) or (native and not (native_fits or native_goes or kind == "spam"))
    if giver and (blocked or not sure or not (wrong or native_goes or (native and kind == "spam"))):
        agrees = not (wrong or native_goes or blocked)
        whose = "The form's type" if giver is Actor.FORM else "The type"
        doubt = "" if agrees or sure else ": the verdict is not sure enough"
        return (history.type or kind) if agrees else history.type, Choice(
            True, reason=f"{whose} is kept{doubt}."
        )
    if vetoed:
        return history.type, Choice(reason=f"It looks like {kind}, but a person removed that type.")
    if kind in labels.ambiguous and not staying:
        return history.type or kind, Choice(True, needs_person=True, reason=labels.ambiguity(kind))
    new_native = None if native_fits else labels.native(kind) or ("" if native_goes else None)
    return kind, Choice(True, None if staying else name, wrong, new_native, reason=why)


def choose_priority(
    history: History, verdict: Verdict, level: Priority, second_look: bool
) -> tuple[Priority | None, Choice]:
    labels, actors, standing = history.project.labels, history.prioritised_by, history.priority
    why = _NOT_P0 if verdict.priority == "p0" and level == "p1" else ""
    if _was_corrected(history, "priority") and not actors:
        return None, Choice(reason="A person removed its priority, so none is added.")
    guessed = actors == {Actor.FORM} and not history.author_is_maintainer
    if actors:
        revisable = (guessed or actors == {Actor.THE_ACTION}) and second_look
        if _was_corrected(history, "priority") or not (revisable or (guessed and not history.marked)):
            return standing, Choice(reason="The priority was already set, and stays as it is.")
        rises = standing is None or level < standing
        if level == standing or not is_sure(history, verdict) or (second_look and not rises):
            return standing, Choice(True, reason=why or "The priority is kept.")
        why = why or (
            "Raised, since the reporter added to the issue." if second_look else "Replaces the form's."
        )
    if level in labels.ambiguous:
        return level, Choice(True, needs_person=True, reason=labels.ambiguity(level))
    name = labels.name(level)
    stale = tuple(label for label in history.priority_labels if label != name)
    return level, Choice(True, name, stale, labels.native_priority(level), reason=why)


def _was_corrected(history: History, family: str) -> bool:
    labels = history.project.labels
    belongs = labels.is_type if family == "type" else labels.is_priority
    removals = [event for event in history.events("unlabeled") if belongs(event.subject)]
    return any(
        map(history.is_veto, removals + history.events("untyped" if family == "type" else "unprioritised"))
    )


def extra_labels(history: History, verdict: Verdict) -> list[str]:
    """Those that the issue has already count towards the three."""
    allowed = {name.casefold(): name for name in history.project.labels.extra}
    picked = dict.fromkeys(
        filter(None, (allowed.get(name.strip().casefold()) for name in verdict.extra_labels))
    )
    room = MAX_EXTRA_LABELS - sum(label.casefold() in allowed for label in history.snapshot.labels)
    return [name for name in picked if not history.has(name)][: max(room, 0)]

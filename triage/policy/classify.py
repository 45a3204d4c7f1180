"""One type and one priority. What a person set stays, and what a person removed is not put back."""

from dataclasses import dataclass, field

from triage.core.history import History
from triage.core.labels import LOW_CONFIDENCE
from triage.core.models import IssueType, Priority, Verdict
from triage.policy.due import type_is_settled
from triage.policy.quotes import supports_p0

MAX_EXTRA_LABELS = 3


@dataclass
class Classification:
    type: IssueType | None
    priority: Priority | None
    add: list[str] = field(default_factory=list)
    remove: list[str] = field(default_factory=list)
    native_type: str | None = None
    needs_person: bool = False
    reasons: dict[str, str] = field(default_factory=dict)


def classify(history: History, verdict: Verdict | None) -> Classification:
    result = Classification(history.type, history.priority)
    config, labels = history.project.config, history.project.labels
    if config.type and history.we_typed and history.form_labels != history.type_labels:
        _finish_replacing_guess(history, result)
    if verdict is None:
        return result
    sure = verdict.confidence > config.thresholds.low_confidence
    kind: IssueType = "question" if verdict.type == "spam" and not sure else verdict.type
    judged_type = config.type and _choose_type(history, kind, sure, result)
    if not config.type:
        result.type = history.type or kind
    judged_priority = config.priority and _choose_priority(history, verdict, sure, result)
    if history.we_labelled or (history.marked and not (judged_type or judged_priority)):
        return result  # the first verdict's remaining labels went on with its type and priority
    if not sure and (judged_type or judged_priority) and (name := labels.name(LOW_CONFIDENCE)):
        result.add.append(name)
    if result.type != "spam":
        allowed = {name.casefold(): name for name in config.extra_labels}
        picked = dict.fromkeys(
            filter(None, (allowed.get(n.strip().casefold()) for n in verdict.extra_labels))
        )
        extra = [name for name in picked if not (labels.is_type(name) or labels.is_priority(name))]
        result.add += [name for name in extra if not labels.is_mark(name)][:MAX_EXTRA_LABELS]
    return result


def _finish_replacing_guess(history: History, result: Classification) -> None:
    """An earlier run added its type and died before it removed the form's."""
    if history.form_labels and not history.marked:
        result.remove = history.form_labels
        result.type = history.project.labels.type_of(
            [n for n in history.type_labels if n not in result.remove]
        )


def _choose_type(history: History, kind: IssueType, sure: bool, result: Classification) -> bool:
    """Says whether the issue's type now rests on this verdict."""
    labels = history.project.labels
    name, native = labels.name(kind), labels.native(kind)
    guessed = history.typed_by_form_alone
    agrees = history.type == kind and len(history.type_labels) <= 1
    agrees |= name is not None and history.type_labels == [name]
    if guessed and not history.judged_before and (agrees or not sure):
        result.type = kind if agrees else result.type
        result.reasons["type"] = "The form's type is kept" + (
            "." if agrees else ": the verdict is not sure enough."
        )
        return True
    if type_is_settled(history) or history.we_typed:
        result.reasons["type"] = "The type was already set, and stays as it is."
        return False
    if history.events("untyped") or (name and history.was_removed(name)):
        result.reasons["type"] = f"It looks like {kind}, but a person removed that type."
        return False
    if kind in labels.ambiguous:
        result.type = history.type or kind
        result.needs_person = True
        result.reasons["type"] = labels.ambiguity(kind)
        return True
    result.type = kind
    result.add += [name] if name else []
    result.native_type = native
    if guessed:
        result.remove = [label for label in history.form_labels if label != name]
        if history.snapshot.native_type and not native:
            result.native_type = ""
        result.reasons["type"] = "Replaces the type that the reporter's form applied."
    return True


def _choose_priority(history: History, verdict: Verdict, sure: bool, result: Classification) -> bool:
    labels = history.project.labels
    if history.has_priority:
        result.reasons["priority"] = "The priority was already set, and stays as it is."
        return False
    if any(labels.is_priority(event.subject) for event in history.events("unlabeled")):
        result.reasons["priority"] = "A person removed its priority, so none is added."
        return False
    priority = "p3" if result.type == "spam" else verdict.priority
    if priority == "p0" and not (
        sure and result.type == "bug" and supports_p0(verdict.p0_quotes, history.issue)
    ):
        priority = "p1"
        result.reasons["priority"] = (
            "Not p0: that takes a sure verdict on a bug, and quotes that show production impact, "
            "a regression and a reproducer."
        )
    result.priority = priority
    if priority in labels.ambiguous:
        result.needs_person = True
        result.reasons["priority"] = labels.ambiguity(priority)
    elif name := labels.name(priority):
        result.add.append(name)
    return True

"""Turns an assessment and the freshly read issue into a list of writes, with their reasons."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from triage.model.issues import Alert, IssueType, Priority
from triage.model.verdicts import IssueText
from triage.project.labels import LOW_CONFIDENCE
from triage.rules import classify, replies
from triage.rules.alerts import alert_for
from triage.rules.assessment import Assessment
from triage.rules.authorship import Actor
from triage.rules.classify import Choice
from triage.rules.comments import write_comment
from triage.rules.decision_input import DecisionInput
from triage.rules.duplicates import Resolution, resolve
from triage.rules.history import History
from triage.rules.labelling import label_writes, needs_triage_label, with_mark
from triage.rules.owner import OwnerChoice, choose_owner
from triage.rules.states import State
from triage.rules.writes import CloseAsDuplicate, PostComment, Reopen, SetPriority, SetType, Write


@dataclass(frozen=True, kw_only=True)
class Decision:
    writes: Sequence[Write] = ()  # in order
    label_if_ignored: str | None = None  # added if GitHub silently drops a label or the assignee
    judged: IssueText | None = None  # the words that it rests on, if more of them could change it
    type: IssueType | None  # as they will stand, whoever set them
    priority: Priority | None
    reasons: Mapping[str, str] = field(default_factory=dict)  # a sentence for each part
    owners: tuple[str, ...] = ()
    needs_person: bool = False
    resolution: Resolution = field(default_factory=Resolution)
    alert: Alert | None = None


@dataclass(frozen=True, kw_only=True)
class _Classification:
    """The type and the priority as they will stand, and how that is brought about."""

    type: IssueType | None
    priority: Priority | None
    type_choice: Choice
    priority_choice: Choice
    # What the other rules go by, also where no label will show it:
    effective_type: IssueType | None
    effective_priority: Priority | None


def decide(facts: DecisionInput, assessment: Assessment) -> Decision:
    history, state = facts.history, facts.state
    if history.closed_by_us and state not in (State.LOCKED, State.UNFINISHED):
        return _after_our_close(facts, assessment)
    if state in (State.LOCKED, State.CLOSED):
        judged = assessment.verdict.type if assessment.verdict else None
        reasons = {"skipped": f"Nothing is written: {state.value}."}
        return Decision(type=history.type or judged, priority=history.priority, reasons=reasons)
    if state is State.ANSWERED and not assessment.verdict:
        return Decision(
            writes=label_writes(history, add=(), remove=history.answered_labels),
            type=history.type,
            priority=history.priority,
            reasons={"reply": "The reporter has answered."},
        )
    return _triage(facts, assessment)


def _triage(facts: DecisionInput, assessment: Assessment) -> Decision:
    """Decides on a first triage or a second look, or finishes one whose run was killed after the close."""
    history, config = facts.history, facts.history.project.config
    second_look = facts.state is State.UPDATED
    sure = assessment.verdict is None or classify.is_sure(history, assessment.verdict)

    found = _classify(history, assessment, second_look)
    typing, ranking = found.type_choice, found.priority_choice
    resolution = resolve(facts, assessment.comparison, found.effective_type, found.effective_priority)
    original = _open_original(facts, resolution)
    comment = replies.compose(facts, assessment, resolution, is_spam=found.effective_type == "spam")
    reply_labels = replies.labels_of(history, comment)

    gets_owner = config.assigns(found.effective_type, found.effective_priority)
    owners = assessment.owners if gets_owner and not resolution.close and (sure or not second_look) else None
    owner = choose_owner(history, owners, facts.load, original) if owners else OwnerChoice()
    is_stuck = typing.needs_person or ranking.needs_person or owner.needs_person or bool(assessment.refusal)
    needs_person = is_stuck and not resolution.close

    add, remove = [typing.add, ranking.add], [*typing.remove, *ranking.remove]
    is_unsure = not sure and (typing.rests_on_verdict or ranking.rests_on_verdict)
    if is_unsure and not second_look:
        add.append(history.project.labels.name(LOW_CONFIDENCE))
    if (
        assessment.verdict
        and found.effective_type != "spam"
        and (not history.marked or (second_look and sure))
    ):
        add += classify.extra_labels(history, assessment.verdict)
    if (not history.marked or (second_look and assessment.verdict)) and (not is_unsure or resolution.close):
        remove += _settled_flags(history, needs_person)
    remove += [label for label in history.answered_labels if label not in reply_labels]
    flag = needs_triage_label(history, remove)

    together = label_writes(
        history, [*add, *owner.labels, flag if needs_person else None, *reply_labels], remove
    )
    if typing.native is not None:
        together.append(SetType(typing.native))
    if ranking.native:
        together.append(SetPriority(ranking.native))
    together += owner.writes

    writes: list[Write] = []
    if comment:
        writes.append(PostComment(comment, write_comment(comment, config)))
    if resolution.close and resolution.original and history.snapshot.is_open:
        writes.append(CloseAsDuplicate(resolution.original))
    if writes or together or second_look or not history.has(history.project.labels.mark):
        writes += with_mark(history, together)

    return Decision(
        writes=writes,
        label_if_ignored=None if needs_person else flag,
        judged=assessment.text if assessment.verdict and not resolution.close else None,
        type=found.type,
        priority=found.priority,
        reasons=_given(type=typing.reason, priority=ranking.reason, owner=owner.reason),
        owners=owners.named if owners else (),
        needs_person=needs_person,
        resolution=resolution,
        alert=alert_for(facts, assessment, found.priority, original),
    )


def _classify(history: History, assessment: Assessment, second_look: bool) -> _Classification:
    verdict, config = assessment.verdict, history.project.config
    kind, type_choice = history.type, Choice()
    priority, priority_choice = history.priority, Choice()
    effective_type, level = kind, None
    if verdict:
        if config.type:
            kind, type_choice = classify.choose_type(history, verdict, second_look=second_look)
        effective_type = (
            kind if kind and not type_choice.needs_person else classify.judged_type(history, verdict)
        )
        level = classify.judged_priority(history, verdict, effective_type, assessment.text)
        if config.priority:
            priority, priority_choice = classify.choose_priority(
                history, verdict, level, second_look=second_look
            )
    return _Classification(
        type=kind,
        priority=priority,
        type_choice=type_choice,
        priority_choice=priority_choice,
        effective_type=effective_type,
        effective_priority=priority or level,
    )


def _open_original(facts: DecisionInput, resolution: Resolution) -> History | None:
    """Returns the open issue that this one seems to repeat, unless a person has said otherwise."""
    history, original = facts.history, facts.original
    overruled = history.reopened or history.events("unmarked_duplicate")
    is_pointed_to = resolution.original or (history.pointer and not overruled)
    return original if is_pointed_to and original and original.snapshot.is_open else None


def _settled_flags(history: History, needs_person: bool) -> list[str]:
    """Returns the labels that ask for a look, if the form or the action added them and the need is over."""
    labels = history.project.labels
    flags = [] if needs_person else list(filter(labels.is_needs_triage, history.snapshot.labels))
    flags += [name for name in history.snapshot.labels if labels.role(name) == LOW_CONFIDENCE]
    return [name for name in flags if history.set_by("labeled", name) in (Actor.FORM, Actor.THE_ACTION)]


def _after_our_close(facts: DecisionInput, assessment: Assessment) -> Decision:
    """Decides on an appeal or an objection."""
    history = facts.history
    appealed, objected = facts.state is State.APPEALED, facts.state is State.OBJECTED
    gets_owner = appealed and history.project.config.assigns(history.type, history.priority)
    owners = assessment.owners if gets_owner else None
    owner = choose_owner(history, owners, facts.load) if owners else OwnerChoice()

    flag = needs_triage_label(history) if appealed or objected else None
    writes = label_writes(history, [*owner.labels, flag]) + owner.writes
    if appealed:
        writes.append(Reopen())

    stays_closed_for = history.pointer.original if history.pointer and not appealed else None
    return Decision(
        writes=writes,
        type=history.type,
        priority=history.priority,
        reasons=_given(
            appeal="Reopened on request, for good." if appealed else "",
            objection="Someone has commented since it was closed." if objected else "",
            owner=owner.reason,
        ),
        owners=owners.named if owners else (),
        needs_person=appealed or objected,
        resolution=Resolution(stays_closed_for, close=stays_closed_for is not None),
    )


def _given(**reasons: str) -> dict[str, str]:
    return {part: reason for part, reason in reasons.items() if reason}

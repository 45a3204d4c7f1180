"""Turns an assessment and the freshly read issue into a plan of writes, with its reasons."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from triage.model.issues import Alert, IssueType, Priority
from triage.project.labels import LOW_CONFIDENCE, NEEDS_TRIAGE
from triage.rules import classify, replies
from triage.rules.alerts import alert_for
from triage.rules.assessment import Assessment
from triage.rules.authorship import Actor
from triage.rules.classify import Choice
from triage.rules.comments import BotComment, write_comment
from triage.rules.decision_input import DecisionInput
from triage.rules.duplicates import Resolution, resolve
from triage.rules.history import History
from triage.rules.owner import Assignment, assign
from triage.rules.states import State
from triage.rules.writes import Plan


@dataclass(frozen=True)
class Decision:
    plan: Plan
    type: IssueType | None  # as they will stand, whoever set them
    priority: Priority | None
    reasons: Mapping[str, str] = field(default_factory=dict)
    owners: tuple[str, ...] = ()
    needs_person: bool = False
    resolution: Resolution = field(default_factory=Resolution)
    comment: BotComment | None = None
    alert: Alert | None = None


def decide(facts: DecisionInput, assessment: Assessment) -> Decision:
    history, state = facts.history, facts.state
    if history.closed_by_us and state is not State.LOCKED:
        return _after_our_close(facts, assessment)
    if state in (State.LOCKED, State.CLOSED):
        kind = history.type or (assessment.verdict.type if assessment.verdict else None)
        return Decision(Plan(), kind, history.priority, {"skipped": f"Nothing is written: {state.value}."})
    if state is State.ANSWERED and not assessment.verdict:
        plan = Plan(remove_labels=tuple(map(history.project.labels.spelling, history.answered_labels)))
        return Decision(plan, history.type, history.priority, {"reply": "The reporter has answered."})
    return _look(facts, assessment)


def _look(facts: DecisionInput, assessment: Assessment) -> Decision:
    history, verdict, owners = facts.history, assessment.verdict, assessment.owners
    config, labels = history.project.config, history.project.labels
    again = facts.state is State.UPDATED
    sure = verdict is None or classify.is_sure(history, verdict)

    kind, priority, typing, ranking = history.type, history.priority, Choice(), Choice()
    if verdict and config.type:
        kind, typing = classify.choose_type(history, verdict, again)
    judged_kind = classify.judged_type(history, verdict) if verdict else None
    working_kind = (
        judged_kind if typing.needs_person else kind or judged_kind
    )  # it may have no label to show it
    level = classify.judged_priority(history, verdict, working_kind, assessment.report) if verdict else None
    if verdict and level and config.priority:
        priority, ranking = classify.choose_priority(history, verdict, level, again)
    judged = typing.rests_on_verdict or ranking.rests_on_verdict

    resolution = resolve(facts, assessment.comparison, working_kind, priority or level)
    overruled = history.reopened or history.events("unmarked_duplicate")
    pointed = resolution.original or (history.pointer and not overruled)
    original = facts.original if pointed and facts.original and facts.original.snapshot.is_open else None
    assignment = Assignment()
    if resolution.close or (again and not sure) or not config.assigns(working_kind, priority or level):
        owners = None
    if owners:
        assignment = assign(history, owners, facts.load, original)
    stuck = (
        typing.needs_person
        or ranking.needs_person
        or assignment.needs_person
        or assessment.refusal is not None
    )
    needs_person = stuck and not resolution.close

    add, remove = [typing.add, ranking.add], [*typing.remove, *ranking.remove]
    if judged and not sure and not again:
        add.append(labels.name(LOW_CONFIDENCE))
    if verdict and working_kind != "spam" and (not history.marked or (again and sure)):
        add += classify.extra_labels(history, verdict)
    if (not history.marked or (again and verdict)) and (sure or not judged or resolution.close):
        remove += _settled_flags(history, needs_person)
    comment = replies.compose(facts, assessment, resolution, spam=working_kind == "spam")
    asking = replies.labels_of(history, comment)
    remove += [label for label in history.answered_labels if label not in asking]
    plan = replace(
        with_labels(history, [*add, *assignment.labels], remove, assignment.assignee, needs_person),
        native_type=typing.native,
        native_priority=ranking.native,
        comment=write_comment(comment, config) if comment else None,
        close_as_duplicate_of=resolution.original if resolution.close else None,
        last_labels=_addable(history, asking),
    )
    if (again or not history.marked or plan != Plan()) and not history.was_removed(labels.mark):
        plan = replace(plan, mark=labels.mark)
    reasons = {"type": typing.reason, "priority": ranking.reason, "owner": assignment.reason}
    return Decision(
        plan,
        kind,
        priority,
        {part: reason for part, reason in reasons.items() if reason},
        owners.named if owners else (),
        needs_person,
        resolution,
        comment,
        alert_for(facts, assessment, priority, original),
    )


def _settled_flags(history: History, needs_person: bool) -> list[str]:
    """The labels that ask for a look, where the form or the action put them on and the need is over."""
    labels = history.project.labels
    flags = [] if needs_person else list(filter(labels.is_needs_triage, history.snapshot.labels))
    flags += [name for name in history.snapshot.labels if labels.role(name) == LOW_CONFIDENCE]
    return [name for name in flags if history.set_by("labeled", name) in (Actor.FORM, Actor.THE_ACTION)]


def _after_our_close(facts: DecisionInput, assessment: Assessment) -> Decision:
    """An appeal, an objection, or the mark that a killed run did not get to."""
    history, state = facts.history, facts.state
    appealed, mark = state is State.APPEALED, None if history.marked else history.project.labels.mark
    owners = (
        assessment.owners
        if appealed and history.project.config.assigns(history.type, history.priority)
        else None
    )
    assignment = assign(history, owners, facts.load) if owners else Assignment()
    needs_person = appealed or state is State.OBJECTED
    plan = with_labels(history, assignment.labels, (), assignment.assignee, needs_person)
    reasons = {
        "appeal": "Reopened on request, for good." if appealed else "",
        "objection": "Someone has commented since it was closed." if state is State.OBJECTED else "",
        "owner": assignment.reason,
    }
    return Decision(
        replace(plan, reopen=appealed, mark=mark),
        history.type,
        history.priority,
        {part: reason for part, reason in reasons.items() if reason},
        owners.named if owners else (),
        needs_person,
        Resolution(history.pointer.original, close=True)
        if history.pointer and not appealed
        else Resolution(),
    )


def with_labels(
    history: History,
    add: Iterable[str | None],
    remove: Iterable[str],
    assignee: str | None,
    needs_person: bool,
) -> Plan:
    labels = history.project.labels
    removed = tuple(dict.fromkeys(map(labels.spelling, remove)))
    flagged = any(labels.is_needs_triage(name) and name not in removed for name in history.snapshot.labels)
    flag = None if flagged else labels.name(NEEDS_TRIAGE)
    added = _addable(history, [*add, flag if needs_person else None])
    if_ignored = (
        (flag,) if flag and not needs_person and (added or assignee) and not history.was_removed(flag) else ()
    )
    return Plan(added, removed, assignee=assignee, if_ignored=if_ignored)


def _addable(history: History, names: Iterable[str | None]) -> tuple[str, ...]:
    labels = history.project.labels
    spelled = {name.casefold(): labels.spelling(name) for name in names if name}.values()
    return tuple(
        n for n in spelled if not (history.has(n) or history.was_removed(n) or labels.is_archived(n))
    )

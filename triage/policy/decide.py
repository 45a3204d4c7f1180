"""Turns an assessment and the freshly read issue into a plan of writes, with its reasons."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from triage.core.comments import write_comment
from triage.core.history import History
from triage.core.labels import NEEDS_TRIAGE
from triage.core.models import Assessment, IssueType, Plan, Priority
from triage.policy.classify import classify
from triage.policy.due import why_untouchable
from triage.policy.duplicates import Resolution, resolve
from triage.policy.owner import Assignment, assign
from triage.policy.situation import Situation


@dataclass(frozen=True)
class Decision:
    plan: Plan
    type: IssueType | None  # as they will stand, whoever set them
    priority: Priority | None
    owners: tuple[str, ...] = ()
    needs_person: bool = False
    resolution: Resolution = field(default_factory=Resolution)
    reasons: Mapping[str, str] = field(default_factory=dict)


def decide(situation: Situation, assessment: Assessment) -> Decision:
    history, verdict = situation.history, assessment.verdict
    config = history.project.config
    if history.closed_by_us and not history.snapshot.locked:
        return _after_our_close(situation, assessment)
    if reason := why_untouchable(history):
        kind = history.type or (verdict.type if verdict else None)
        return Decision(Plan(), kind, history.priority, reasons={"skipped": f"Nothing is written: {reason}."})

    classified = classify(history, verdict)
    resolution = resolve(situation, assessment.comparison, classified)
    owners = None if classified.type == "spam" or resolution.close else assessment.owners
    assignment = assign(history, owners, situation.load) if owners else Assignment()
    stuck = classified.needs_person or assignment.needs_person or assessment.refusal is not None
    needs_person = stuck and not resolution.close
    plan = replace(
        _with_owner(history, assignment, classified.add, needs_person),
        native_type=classified.native_type,
        remove_labels=tuple(classified.remove),
        comment=write_comment(resolution.comment, config.comments) if resolution.comment else None,
        close_as_duplicate_of=resolution.original if resolution.close else None,
    )
    return Decision(
        plan,
        classified.type if config.type else history.type,
        classified.priority,
        owners.named if owners else (),
        needs_person,
        resolution,
        {**classified.reasons, **assignment.reasons},
    )


def _after_our_close(situation: Situation, assessment: Assessment) -> Decision:
    """Either an appeal, or the mark that a killed run did not get to."""
    history, owners = situation.history, assessment.owners
    if not history.appealed:
        closed = Resolution(history.bot_comment.original if history.bot_comment else None, close=True)
        plan = _with_owner(history, Assignment(), [], needs_person=False)
        return Decision(plan, history.type, history.priority, resolution=closed)
    assignment = assign(history, owners, situation.load) if owners else Assignment()
    return Decision(
        replace(_with_owner(history, assignment, [], needs_person=True), reopen=True),
        history.type,
        history.priority,
        owners.named if owners else (),
        needs_person=True,
        reasons={"appeal": "Reopened on request, for good.", **assignment.reasons},
    )


def _with_owner(history: History, assignment: Assignment, add: Iterable[str], needs_person: bool) -> Plan:
    labels = history.project.labels

    def allowed(names: Iterable[str | None]) -> tuple[str, ...]:
        spelled = {name.casefold(): labels.spelling(name) for name in names if name}
        return tuple(
            name for name in spelled.values() if not history.has(name) and not history.was_removed(name)
        )

    needs_triage = labels.name(NEEDS_TRIAGE)
    return Plan(
        add_labels=allowed([*add, *assignment.labels, needs_triage if needs_person else None]),
        assignee=assignment.assignee,
        if_not_assigned=allowed([needs_triage] if assignment.assignee and not needs_person else []),
        mark=None if history.marked else labels.mark,
    )

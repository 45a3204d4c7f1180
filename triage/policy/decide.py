"""Turns a verdict and the freshly read issue into a plan of writes, and a record of why."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from triage.core.comments import write_comment
from triage.core.history import History
from triage.core.labels import NEEDS_TRIAGE
from triage.core.models import Evidence, Plan, Record, Usage, Verdict
from triage.policy.classify import classify
from triage.policy.due import why_untouchable
from triage.policy.duplicates import Comparison, resolve
from triage.policy.owner import Assignment, Candidates, assign


@dataclass
class Findings:
    """All that was learned about an issue before it is read again."""

    evidence: Evidence = field(default_factory=Evidence)
    verdict: Verdict | None = None
    comparison: Comparison | None = None
    refusal: str | None = None
    candidates: Candidates | None = None
    usage: Usage = field(default_factory=Usage)


def decide(
    history: History,
    original: History | None,
    findings: Findings,
    load: Mapping[str, int],
    start: datetime,
    recent_closes: Callable[[], int],
) -> tuple[Plan, Record]:
    config, labels = history.rules.config, history.rules.labels
    record = _record(history, findings)
    mark = None if history.marked else labels.mark
    if history.closed_by_us and not history.snapshot.locked:
        return _after_our_close(history, findings, load, record, mark)
    if reason := why_untouchable(history):
        record.reasons["skipped"] = f"Nothing is written: {reason}."
        if findings.verdict:
            record.type = record.type or findings.verdict.type
        return Plan(), record

    classified = classify(history, findings.verdict)
    resolution = resolve(history, original, findings.comparison, classified, start, recent_closes)
    assignment = Assignment()
    if findings.candidates and classified.type != "spam" and not resolution.close:
        assignment = assign(history, findings.candidates, load)
        record.owners = list(findings.candidates.owners)
    stuck = classified.needs_person or assignment.needs_person or findings.refusal is not None
    record.needs_person = stuck and not resolution.close
    plan = _with_owner(history, assignment, classified.add, record.needs_person)
    plan = replace(
        plan,
        native_type=classified.native_type,
        remove_labels=tuple(classified.remove),
        comment=write_comment(resolution.note, config.comments) if resolution.note else None,
        close_as_duplicate_of=resolution.original if resolution.close else None,
        mark=mark,
    )
    record.type = classified.type if config.type else history.type
    record.priority = classified.priority
    record.duplicate_of = resolution.original
    record.comment = resolution.note.kind if resolution.note else None
    record.kept_open_by = list(resolution.kept_open_by)
    record.reasons |= classified.reasons | ({"owner": assignment.reason} if assignment.reason else {})
    return plan, _showing(plan, record)


def _after_our_close(
    history: History, findings: Findings, load: Mapping[str, int], record: Record, mark: str | None
) -> tuple[Plan, Record]:
    """Either an appeal, or the mark that a killed run did not get to."""
    if not history.appealed:
        record.duplicate_of = history.note.original if history.note else None
        plan = Plan(mark=mark)
        return plan, replace(_showing(plan, record), closed=True)
    assignment = assign(history, findings.candidates, load) if findings.candidates else Assignment()
    plan = replace(_with_owner(history, assignment, [], needs_person=True), reopen=True, mark=mark)
    record.owners = list(findings.candidates.owners) if findings.candidates else []
    record.needs_person = True
    record.reasons |= {"appeal": "Reopened on request, for good."}
    record.reasons |= {"owner": assignment.reason} if assignment.reason else {}
    return plan, _showing(plan, record)


def _with_owner(history: History, assignment: Assignment, add: list[str], needs_person: bool) -> Plan:
    labels = history.rules.labels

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
    )


def _record(history: History, findings: Findings) -> Record:
    record = Record(
        history.issue.number,
        history.issue.title,
        history.type,
        history.priority,
        similar=[similar.issue.number for similar in findings.evidence.similar],
        files=[file.path for file in findings.evidence.files],
        usage=findings.usage,
        evidence=findings.evidence,
    )
    if verdict := findings.verdict:
        record.confidence, record.file = verdict.confidence, verdict.file
        record.reasons["verdict"] = verdict.why
    if comparison := findings.comparison:
        opinion = comparison.opinion
        record.suspect = comparison.original.number
        record.duplicate_confidence = opinion.confidence if opinion.same else 0.0
        record.reasons["duplicate"] = opinion.why
    if findings.refusal:
        record.reasons["refusal"] = findings.refusal
    return record


def _showing(plan: Plan, record: Record) -> Record:
    record.labels_added = [*plan.add_labels, *([plan.mark] if plan.mark else [])]
    record.labels_removed = list(plan.remove_labels)
    record.native_type = plan.native_type or None
    record.assignee = plan.assignee
    record.closed = plan.close_as_duplicate_of is not None
    record.reopened = plan.reopen
    return record

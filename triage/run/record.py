"""Makes an issue's record from what was learned, decided and really written."""

from triage.model.usage import Usage
from triage.rules.assessment import Assessment
from triage.rules.comments import shown_text
from triage.rules.decide import Decision
from triage.rules.decision_input import DecisionInput
from triage.rules.writes import Applied
from triage.run.outcome import Record

RECORDED_SIMILAR = 10


def record_of(
    facts: DecisionInput, assessment: Assessment, decision: Decision, applied: Applied, usage: Usage
) -> Record:
    history, verdict, resolution = facts.history, assessment.verdict, decision.resolution
    opinion = assessment.comparison.opinion if assessment.comparison else None
    comment = decision.comment if applied.comment_id else None
    reasons = {
        "verdict": verdict.why if verdict else None,
        "duplicate": opinion.why if opinion else None,
        "refusal": assessment.refusal,
        **decision.reasons,
        "ignored": " ".join(f"GitHub ignored {what}." for what in applied.ignored) or None,
    }
    if decision.plan.assignee and not applied.assignee:
        reasons["owner"] = None
    closed_before = resolution.close and not decision.plan.close_as_duplicate_of and not history.marked
    owners = assessment.owners
    return Record(
        history.issue.number,
        history.issue.title,
        decision.type,
        decision.priority,
        judged_type=verdict.type if verdict else None,
        judged_priority=verdict.priority if verdict else None,
        confidence=verdict.confidence if verdict else None,
        look=max(len(history.marks), history.marked) + 1,
        alert=decision.alert,
        similar=[similar.issue.number for similar in assessment.evidence.similar[:RECORDED_SIMILAR]],
        files=[file.path for file in assessment.evidence.files],
        file=verdict.file if verdict else None,
        labels_added=applied.labels_added,
        labels_removed=applied.labels_removed,
        native_type=applied.native_type,
        native_priority=applied.native_priority,
        owners=decision.owners,
        assignee=applied.assignee,
        suggested_owner=owners.suggested
        if owners and decision.needs_person and not applied.assignee
        else None,
        needs_person=decision.needs_person or bool(applied.ignored),
        suspect=opinion.original if opinion else None,
        relation=opinion.relation if opinion else None,
        duplicate_confidence=opinion.chance if opinion else None,
        kept_open_by=resolution.kept_open_by,
        duplicate_of=resolution.original,
        comment=comment.kind if comment else None,
        replies=comment.replies if comment else (),
        related=comment.related if comment else (),
        comment_text=shown_text(decision.plan.comment or "") if comment else None,
        closed=applied.closed or closed_before,
        reopened=applied.reopened,
        objection="objection" in decision.reasons and bool(applied.labels_added),
        reasons={part: reason for part, reason in reasons.items() if reason is not None},
        usage=usage,
        evidence=assessment.evidence,
        created_at=history.issue.created_at,
    )

"""Makes an issue's record from what was learned, decided and really written."""

from triage.core.models import Applied, Assessment, Usage
from triage.core.outcome import Record
from triage.policy.decide import Decision


def record_of(assessment: Assessment, decision: Decision, applied: Applied, usage: Usage) -> Record:
    verdict, comparison, resolution = assessment.verdict, assessment.comparison, decision.resolution
    opinion = comparison.opinion if comparison else None
    reasons = {
        "verdict": verdict.why if verdict else None,
        "duplicate": opinion.why if opinion else None,
        "refusal": assessment.refusal,
        **decision.reasons,
    }
    if ignored := applied.ignored_assignee:
        reasons["owner"] = (
            f"GitHub ignored the assignment of {ignored}. Check their access to the repository."
        )
    closed_before = resolution.close and not decision.plan.close_as_duplicate_of
    return Record(
        assessment.issue.number,
        assessment.issue.title,
        decision.type,
        decision.priority,
        confidence=verdict.confidence if verdict else None,
        similar=[similar.issue.number for similar in assessment.evidence.similar],
        files=[file.path for file in assessment.evidence.files],
        file=verdict.file if verdict else None,
        labels_added=applied.labels_added,
        labels_removed=applied.labels_removed,
        native_type=applied.native_type,
        owners=decision.owners,
        assignee=applied.assignee,
        needs_person=decision.needs_person or ignored is not None,
        suspect=comparison.original.issue.number if comparison else None,
        duplicate_confidence=(opinion.confidence if opinion.same else 0.0) if opinion else None,
        kept_open_by=resolution.kept_open_by,
        duplicate_of=resolution.original,
        comment=resolution.comment.kind if resolution.comment and applied.commented else None,
        closed=applied.closed or closed_before,
        reopened=applied.reopened,
        reasons={part: reason for part, reason in reasons.items() if reason is not None},
        usage=usage,
        evidence=assessment.evidence,
    )

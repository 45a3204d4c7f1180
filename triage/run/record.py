"""Makes an issue's record from what was learned, decided and really written."""

from triage.model.usage import Usage
from triage.rules.assessment import Assessment
from triage.rules.comments import shown_text
from triage.rules.history import History
from triage.rules.writes import totals_of
from triage.run.outcome import Record
from triage.run.write import Written

RECORDED_SIMILAR = 10


def record_of(history: History, assessment: Assessment, written: Written, usage: Usage) -> Record:
    decision, verdict = written.decision, assessment.verdict
    planned, done, resolution = totals_of(decision.writes), totals_of(written.writes), decision.resolution
    opinion = assessment.comparison.opinion if assessment.comparison else None
    comment = done.comment.content if done.comment else None
    reasons = {
        "verdict": verdict.why if verdict else None,
        "duplicate": opinion.why if opinion else None,
        "refusal": assessment.refusal,
        **decision.reasons,
        "ignored": " ".join(f"GitHub ignored {what}." for what in written.ignored) or None,
    }
    if planned.assignee and not done.assignee:
        reasons["owner"] = None
    closed_by_a_killed_run = resolution.close and not history.marked
    lacks_an_owner = decision.needs_person and not done.assignee
    return Record(
        number=history.issue.number,
        title=history.issue.title,
        type=decision.type,
        priority=decision.priority,
        judged_type=verdict.type if verdict else None,
        judged_priority=verdict.priority if verdict else None,
        confidence=verdict.confidence if verdict else None,
        look=max(len(history.marks), 1) + 1 if history.marked else 1,
        alert=decision.alert.kind if decision.alert else None,
        similar=[similar.issue.number for similar in assessment.evidence.similar[:RECORDED_SIMILAR]],
        searches=verdict.searches if verdict else (),
        files=[file.path for file in assessment.evidence.files],
        file=verdict.file if verdict else None,
        labels_added=tuple(done.labels_added),
        labels_removed=tuple(done.labels_removed),
        native_type=done.native_type,
        native_priority=done.native_priority,
        owners=decision.owners,
        assignee=done.assignee,
        suggested_owner=assessment.owners.suggested if assessment.owners and lacks_an_owner else None,
        needs_person=decision.needs_person or bool(written.ignored),
        suspect=opinion.original if opinion else None,
        relation=opinion.relation if opinion else None,
        duplicate_confidence=opinion.chance if opinion else None,
        kept_open_by=resolution.kept_open_by,
        duplicate_of=resolution.original,
        comment=comment.kind if comment else None,
        replies=comment.replies if comment else (),
        related=comment.related if comment else (),
        comment_text=shown_text(done.comment.text) if done.comment else None,
        closed=done.closed or closed_by_a_killed_run,
        reopened=done.reopened,
        objection="objection" in decision.reasons,
        reasons={part: reason for part, reason in reasons.items() if reason is not None},
        usage=usage,
        writes=tuple(written.writes),
        evidence=assessment.evidence,
        history=history,
    )

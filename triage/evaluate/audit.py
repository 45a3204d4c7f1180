"""Is it drifting? Finds the recent decisions that people changed."""

from collections.abc import Iterable
from datetime import datetime

from triage.evaluate.audit_report import Audit
from triage.evaluate.corrections import reviews_of
from triage.evaluate.findings import Findings, Tally
from triage.evaluate.linked_duplicates import LinkedDuplicates
from triage.model.tracker import Tracker
from triage.project.project import Project
from triage.rules.history import History

MAX_ISSUES = 600  # the most recent; 20 points of the rate limit


def audit(tracker: Tracker, project: Project, since: datetime) -> Audit:
    marked = [summary.number for summary in tracker.survey(since) if project.labels.has_mark(summary.labels)]
    read = tracker.read(sorted(marked)[-MAX_ISSUES:]).values()
    found = audit_of((History(snapshot, project) for snapshot in read), since)
    return Audit(found.reviews, left_out=max(len(marked) - MAX_ISSUES, 0))


def audit_of(histories: Iterable[History], since: datetime) -> Audit:
    known = list(histories)
    twins = LinkedDuplicates(
        {h.issue.number: h.snapshot.duplicate_of for h in known if not h.snapshot.is_open}
    )
    recent = (history for history in known if history.marked_at and history.marked_at >= since)
    return Audit(tuple(review for history in recent for review in reviews_of(history, twins)))


def findings_of(result: Audit, project: Project) -> Findings:
    labels, owners = project.labels, result.of("owner")

    def meanings(names: Iterable[str]) -> set[str | None]:
        return set(map(labels.native_as_type, names))

    # Where the form's choice stood, turning the action off would have changed nothing.
    types, priorities = ([r for r in result.of(kind) if not r.by_form] for kind in ("type", "priority"))
    return Findings(
        types=Tally.of(bool(review.changed) for review in types),
        priorities=Tally.of(bool(review.changed) for review in priorities),
        support=Tally.of("question" in meanings(r.now) for r in types if meanings(r.decided) == {"support"}),
        closes={project.config.thresholds.close: result.tally("close")},
        pointers=result.tally("pointer"),
        extra_labels={name: score.tally for name, score in result.label_scores("extra labels").items()},
        assignees={
            login: Tally.of(bool(review.changed) for review in owners if login in review.decided)
            for login in sorted({login for review in owners for login in review.decided})
        },
    )

"""`audit`: lists the recent decisions that people changed."""

from collections.abc import Collection
from datetime import datetime, timedelta

from triage.evaluate.audit_report import Audit, audit_report, correction_fields
from triage.evaluate.audit_reviews import reviews_of
from triage.evaluate.linked_duplicates import LinkedDuplicates
from triage.evaluate.scorer import Review
from triage.rules.history import History
from triage.run.context import Context
from triage.run.result import Result

DEFAULT_PERIOD = timedelta(days=30)
MAX_ISSUES = 600  # reading as many costs 20 points of the rate limit


def audit(context: Context) -> Result:
    """Reads the latest issues that the action triaged, and reports what people changed on them."""
    github = context.github()
    since = context.settings.since_at(github.now()) or github.now() - DEFAULT_PERIOD
    project = context.project(github.repository, github)
    triaged = sorted(issue.number for issue in github.survey(since) if project.labels.has_mark(issue.labels))
    latest = triaged[-MAX_ISSUES:]
    found = audit_of([History(issue, project) for issue in github.read(latest).values()], since)
    return Result(
        context.outcome(),
        report=lambda: audit_report(found, github.repository, since, left_out=len(triaged) - len(latest)),
        rows=map(correction_fields, found.corrections()),
    )


def audit_of(histories: Collection[History], since: datetime) -> Audit:
    """Reviews the decisions on those of the issues that were first triaged at or after `since`."""
    closed = [history for history in histories if not history.snapshot.is_open]
    links = LinkedDuplicates({history.issue.number: history.snapshot.duplicate_of for history in closed})
    reviews: list[Review] = []
    for history in histories:
        if history.marked_at and history.marked_at >= since:
            reviews.extend(reviews_of(history, links))
    return Audit(reviews)

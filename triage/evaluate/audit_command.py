"""`audit`: lists the recent decisions that people changed."""

from dataclasses import asdict
from datetime import timedelta

from triage.evaluate.advice import advise
from triage.evaluate.audit import audit as find_corrections
from triage.evaluate.audit import findings_of
from triage.evaluate.audit_report import audit_report
from triage.run.context import Context
from triage.run.result import Result

AUDITED = timedelta(days=30)


def audit(context: Context) -> Result:
    github = context.github()
    since = context.settings.since_at(github.now()) or github.now() - AUDITED
    project = context.project(github.repository, github)
    found = find_corrections(github, project, since)
    return Result(
        context.outcome(),
        lambda: audit_report(found, github.repository, since, advise(findings_of(found, project), project)),
        map(asdict, found.corrections),
    )

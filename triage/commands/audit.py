"""`audit`: lists the recent decisions that people changed."""

from dataclasses import asdict
from datetime import timedelta

from triage.commands.result import Result
from triage.commands.wiring import Wiring
from triage.flow.audit import audit as find_corrections
from triage.flow.audit import findings_of
from triage.policy.advice import advise
from triage.report.audit import audit_report

AUDITED = timedelta(days=30)


def audit(wiring: Wiring) -> Result:
    github = wiring.github()
    since = wiring.settings.since_at(github.now()) or github.now() - AUDITED
    project = wiring.project(github.repository, github)
    found = find_corrections(github, project, since)
    return Result(
        wiring.outcome(),
        lambda: audit_report(found, github.repository, since, advise(findings_of(found, project), project)),
        map(asdict, found.corrections),
    )

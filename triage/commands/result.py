"""The commands that both fronts offer. Each returns a report, and the same facts as JSON rows."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any

from triage.commands.run import Run
from triage.commands.wiring import Workbench
from triage.flow.select import Trigger
from triage.report.document import Block
from triage.report.summary import run_report
from triage.report.text import record_fields

AUDITED = timedelta(days=30)


@dataclass(frozen=True)
class Result:
    report: Callable[[], list[Block]]
    rows: Iterable[dict[str, Any]]


def run(bench: Workbench, trigger: Trigger) -> Result:
    job = Run(bench, trigger)
    job.execute()
    return Result(
        lambda: run_report(bench.outcome, job.repository), map(record_fields, bench.outcome.records)
    )


def backtest(bench: Workbench, confirm: Callable[[str], None]) -> Result:
    from triage.commands.backtest import backtest

    return Result(backtest(bench, confirm), map(record_fields, bench.outcome.records))


def audit(bench: Workbench) -> Result:
    from triage.commands.audit import audit, audit_report

    github = bench.github()
    since = bench.settings.since_at(github.now()) or github.now() - AUDITED
    found = audit(github, bench.rules(github), since)
    return Result(lambda: audit_report(found, github.repository, since), map(asdict, found.corrections))


def check(bench: Workbench) -> Result:
    from triage.commands.check import check, check_report

    name, findings = check(bench)
    bench.outcome.warnings.clear()  # they are among the findings
    bench.outcome.errors += [finding.message for finding in findings if finding.level == "problem"]
    return Result(lambda: check_report(name, findings), map(asdict, findings))

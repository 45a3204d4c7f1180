"""Scores a backtest's records against what the maintainers did."""

from triage.core.outcome import Outcome
from triage.core.project import Project
from triage.flow.score import before_the_action, findings_of, score
from triage.policy.advice import advise
from triage.report.backtest import backtest_report
from triage.report.document import Block
from triage.tracker.file.format import TrackerFile


def score_report(file: TrackerFile, outcome: Outcome, project: Project, local: bool) -> list[Block]:
    scores = score(file, outcome.records, project, local)
    earlier = before_the_action(outcome.records, project)
    triaged = len(outcome.records) - len(earlier)
    unbiased = score(file, earlier, project, local) if triaged else scores
    suggestions = advise(findings_of(unbiased, local), project)
    return backtest_report(scores, suggestions, outcome, project, local, triaged)

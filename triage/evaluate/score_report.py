"""Scores a backtest's records against what the maintainers did."""

from triage.evaluate.advice import advise
from triage.evaluate.backtest_report import backtest_report
from triage.evaluate.score import before_the_action, findings_of, score
from triage.project.project import Project
from triage.replay.format import TrackerFile
from triage.run.outcome import Outcome
from triage.text.document import Block


def score_report(file: TrackerFile, outcome: Outcome, project: Project, local: bool) -> list[Block]:
    scores = score(file, outcome.records, project, local)
    earlier = before_the_action(outcome.records, project)
    triaged = len(outcome.records) - len(earlier)
    unbiased = score(file, earlier, project, local) if triaged else scores
    suggestions = advise(findings_of(unbiased, local), project)
    return backtest_report(scores, suggestions, outcome, project, local, triaged)

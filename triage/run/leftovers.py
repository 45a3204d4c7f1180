"""Handles what a run could not finish: unreadable issues, and those that no sweep returns to."""

from datetime import UTC, datetime

from triage.github.writer import GitHubWriter
from triage.model.errors import RetryNextRun, SkipIssue, StopRun
from triage.model.issues import Issue
from triage.model.timeline import FullIssue, RereadIssue
from triage.project.labels import NEEDS_TRIAGE
from triage.project.project import Project
from triage.rules.start import DAY
from triage.rules.writes import AddLabels, Mark
from triage.run.outcome import Outcome
from triage.run.select import Selection


def hand_over_unreadable(
    selection: Selection, project: Project, now: datetime, writer: GitHubWriter | None
) -> Outcome:
    """Reports the issues that cannot be read. A new one stays due for a day, and then goes to a person."""
    outcome, labels = Outcome(), project.labels
    for number, fault in selection.unreadable.items():
        summary, flag = selection.surveyed.get(number), labels.name(NEEDS_TRIAGE)
        if summary and (
            not summary.is_open
            or labels.has_mark(summary.labels)
            or summary.created_at < selection.scope.start
        ):
            outcome += Outcome(skipped={number: fault})
        elif summary and writer and flag and now - summary.created_at > DAY:
            known = FullIssue(Issue(number, "", "", summary.created_at), summary.labels, id=summary.id)
            try:
                list(writer.send([AddLabels((flag,)), Mark(labels.mark)], RereadIssue(known)))
                outcome += Outcome(warnings=(f"#{number} got `{flag}`, for a maintainer to triage. {fault}",))
            except (RetryNextRun, SkipIssue, StopRun) as error:
                outcome += Outcome(failures={number: f"{fault} {error}"})
        else:
            outcome += Outcome(failures={number: fault})
    return outcome


def advice_on_leftovers(outcome: Outcome, selection: Selection) -> Outcome:
    """Says how to go on with unfinished issues that sweeps may not return to: named ones, and the backlog."""
    scope, unfinished = selection.scope, sorted({*outcome.left, *outcome.failures})
    summaries = [selection.surveyed[number] for number in unfinished if number in selection.surveyed]
    if scope.named and unfinished:
        again = f"`issue: {', '.join(map(str, unfinished))}`"
    elif any(summary.created_at < scope.start for summary in summaries):
        again = f"`since: {scope.touched_since.astimezone(UTC):%Y-%m-%dT%H:%MZ}`"
    else:
        return Outcome()
    advice = f"Catch-up runs may not come back to these. To go on, run it again with {again}."
    return Outcome(advice=(advice,), beyond_sweeps=True)

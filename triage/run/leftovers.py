"""What a run could not finish: issues that GitHub will not show, and those that no sweep returns to."""

from datetime import UTC, datetime

from triage.github.writer import Writer
from triage.model.errors import RetryNextRun, SkipIssue, StopRun
from triage.model.issues import Issue
from triage.model.timeline import FullIssue, RereadIssue
from triage.project.labels import NEEDS_TRIAGE
from triage.project.project import Project
from triage.rules.start import DAY
from triage.rules.states import Scope
from triage.rules.writes import Plan
from triage.run.outcome import Outcome
from triage.run.select import Selection


def hand_over_unreadable(
    selection: Selection, project: Project, scope: Scope, now: datetime, writer: Writer | None
) -> Outcome:
    """A new issue that cannot be read stays due for a day, and then goes to a person."""
    parts = []
    for number, fault in selection.unreadable.items():
        summary, flag = selection.surveyed.get(number), project.labels.name(NEEDS_TRIAGE)
        if summary and (
            not summary.is_open or project.labels.has_mark(summary.labels) or summary.created_at < scope.start
        ):
            parts.append(Outcome(skipped={number: fault}))
        elif summary and writer and flag and now - summary.created_at > DAY:
            known = FullIssue(Issue(number, "", "", summary.created_at), summary.labels, id=summary.id)
            try:
                list(writer.apply(Plan((flag,), mark=project.labels.mark), RereadIssue(known)))
                parts.append(
                    Outcome(warnings=(f"#{number} got `{flag}`, for a maintainer to triage. {fault}",))
                )
            except (RetryNextRun, SkipIssue, StopRun) as error:
                parts.append(Outcome(failures={number: f"{fault} {error}"}))
        else:
            parts.append(Outcome(failures={number: fault}))
    return Outcome.total(parts)


def advice_on_leftovers(outcome: Outcome, selection: Selection, scope: Scope) -> Outcome:
    """Sweeps come back to every issue that was opened since the start, but not to the backlog."""
    stuck = sorted({*outcome.left, *outcome.failures})
    if scope.named and stuck:
        again = f"`issue: {', '.join(map(str, stuck))}`"
    elif any(n in selection.surveyed and selection.surveyed[n].created_at < scope.start for n in stuck):
        again = f"`since: {scope.touched_since.astimezone(UTC):%Y-%m-%dT%H:%MZ}`"
    else:
        return Outcome()
    return Outcome(
        advice=(f"Sweeps may not come back to these. To go on, run it again with {again}.",),
        beyond_sweeps=True,
    )

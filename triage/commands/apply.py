"""`apply`: does what is ticked in a backlog plan. GitHub is the only state, so a rerun does what is left."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from triage.commands.reading import read_histories
from triage.commands.result import Result
from triage.commands.wiring import Wiring
from triage.core.backlog import Assign, Checklist, Origin, Step
from triage.core.checklist import MAX_BYTES, UNNAMED, read_checklist, refuse
from triage.core.errors import FixInput, SkipIssue
from triage.core.history import History
from triage.core.inputs import read_text
from triage.core.models import Applied, Assessment, Comparison, DuplicateVerdict, Report, Usage
from triage.core.outcome import Outcome
from triage.core.snapshots import Fresh
from triage.core.waiting import MY_TURN, Waiting
from triage.flow.apply import Applier
from triage.flow.pace import WRITES_AN_HOUR, Pace, writes_for
from triage.flow.record import record_of
from triage.flow.scheduler import schedule
from triage.flow.start import find_start
from triage.policy.backlog import WHOLE_BACKLOG
from triage.policy.decide import Decision
from triage.policy.situation import Situation
from triage.policy.ticked import DONE, close_in, contradictions, decide_ticked, owners_in
from triage.report.backlog import apply_report
from triage.report.text import plural, record_fields
from triage.tracker.base import DryRun
from triage.tracker.github.reader import GitHub

_SCOPE = replace(WHOLE_BACKLOG, named=True)
_GO_ON = "To go on, run the same command again. Nothing is done twice."


def apply(wiring: Wiring, path: Path, assigning: bool, say: Callable[[str], None]) -> Result:
    checklist = read_checklist(read_text(path, MAX_BYTES), str(path))
    _require_repository(checklist.origin, path, wiring.settings.repo or "")
    github = wiring.github()
    project = wiring.project(github.repository, github)
    refuse(str(path), contradictions(checklist, project))
    steps = _by_issue(checklist, assigning)
    originals = (close.original for each in steps.values() if (close := close_in(each)))
    histories = read_histories(wiring, github, project, sorted({*steps, *originals}), "Reading issues")
    due, outcome = _sift(github, histories, steps, checklist.origin)
    writes = sum(writes_for(decision.plan) for _, decision in due.values())
    hours = f", and GitHub's limits make it take over {plural(writes // WRITES_AN_HOUR, 'hour')}"
    size = f"That takes up to {plural(writes, 'write')}{hours if writes > WRITES_AN_HOUR else ''}."
    if wiring.dry_run:
        outcome += Outcome.total([_preview(*each) for each in due.values()])
        outcome += Outcome(advice=(f"Nothing was written. Add `--apply` to do it. {size}",) if due else ())
    elif due:
        say(f"Changing {plural(len(due), 'issue')}. {size}")
        writer = wiring.writer(github, project, find_start(github, project, None))
        pace = Pace(histories.values(), wiring.deadline, say)
        doer = _Doer(wiring.applier(github, project, _SCOPE, writer), pace, checklist.origin)
        work = {n: doer.do(found.history, steps[n], writes_for(d.plan)) for n, (found, d) in due.items()}
        with wiring.progress("Applying") as advance:
            outcome += schedule(work, wiring.deadline, github.has_points, advance)
    if outcome.left or outcome.failed:
        outcome += Outcome(errors=(_GO_ON,), beyond_sweeps=True)
    if not checklist.ticked:
        outcome += Outcome(advice=("No line is ticked. Put an x in the box of each that you want done.",))
    if unasked := not assigning and sum(isinstance(step, Assign) for step in checklist.ticked):
        outcome += Outcome(advice=(f"Left out without `--assign`: {plural(unasked, 'ticked owner')}.",))
    skipped = {number: why for number, why in outcome.skipped.items() if why != DONE}
    done_before, outcome = len(outcome.skipped) - len(skipped), replace(outcome, skipped=skipped)
    outcome = wiring.outcome(outcome)
    return Result(
        outcome,
        lambda: apply_report(outcome, project.repository, done_before),
        map(record_fields, outcome.records),
    )


def _require_repository(origin: Origin, path: Path, repo: str) -> None:
    if origin.repository is None:
        raise FixInput(
            f"{path} was made from a tracker file, and names no repository. If its issues are those of "
            f"{repo}, put that in place of the first `{UNNAMED}` in it."
        )
    if origin.repository.casefold() != repo.casefold():
        raise FixInput(f"{path} is a plan for {origin.repository}, not for {repo}. Nothing was written.")


def _by_issue(checklist: Checklist, assigning: bool) -> dict[int, list[Step]]:
    steps = defaultdict(list)
    for step in checklist.ticked:
        if assigning or not isinstance(step, Assign):
            steps[step.number].append(step)
    return steps


def _sift(
    github: GitHub, histories: Mapping[int, History], steps: Mapping[int, Sequence[Step]], origin: Origin
) -> tuple[dict[int, tuple[Situation, Decision]], Outcome]:
    """Finds the issues that still need a write, so that only those cost a request of their own."""
    logins = sorted({login for each in steps.values() for login in owners_in(each).logins})
    load = dict.fromkeys(github.assignable(logins), 0)
    due, skipped = {}, {}
    for number, own in steps.items():
        if number in histories:
            close = close_in(own)
            original = histories.get(close.original) if close else None
            situation = Situation(histories[number], _SCOPE, original, load)
            try:
                due[number] = situation, decide_ticked(situation, own, origin)
            except SkipIssue as why:
                skipped[number] = str(why)
        elif number not in github.unreadable:
            skipped[number] = "it is no issue here"
    return due, Outcome(
        failures={n: why for n, why in github.unreadable.items() if n in steps}, skipped=skipped
    )


def _preview(situation: Situation, decision: Decision) -> Outcome:
    written = DryRun().apply(decision.plan, Fresh(situation.history.snapshot))
    return _recorded(situation, decision, sum((each.applied for each in written), Applied()))


def _recorded(situation: Situation, decision: Decision, applied: Applied) -> Outcome:
    unjudged = Assessment(Report(situation.history.issue))
    return Outcome(records=(record_of(situation, unjudged, decision, applied, Usage()),))


@dataclass(frozen=True)
class _Doer:
    applier: Applier
    pace: Pace
    origin: Origin

    def do(self, history: History, steps: Sequence[Step], writes: int) -> Waiting[Outcome]:
        yield MY_TURN
        self.pace.make_room(writes)
        wanted = _to_read_afresh(history, steps)
        situation, fresh = self.applier.refresher.refresh(history, wanted)
        try:
            decision, applied = self.applier.carry_out(
                situation, fresh, wanted, lambda now, _: decide_ticked(now, steps, self.origin)
            )
        finally:
            self.pace.count(writes)
        return _recorded(situation, decision, applied)


def _to_read_afresh(history: History, steps: Sequence[Step]) -> Assessment:
    """A refresh reads the original and the people that an assessment names."""
    report, compared = Report(history.issue), None
    if close := close_in(steps):
        original = Report(replace(history.issue, number=close.original))
        compared = Comparison(DuplicateVerdict(close.original, "same", 0), report, original)
    return Assessment(report, comparison=compared, owners=owners_in(steps))

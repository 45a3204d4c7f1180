"""`apply`: does what is ticked in a backlog plan. GitHub is the only state, so a rerun does what is left."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from triage.backlog.decide_steps import DONE, close_in, contradictions, decide_ticked, owners_in
from triage.backlog.pace import WRITES_AN_HOUR, Pace, writes_for
from triage.backlog.plan import AssignStep, EditedPlan, PlanOrigin, Step
from triage.backlog.plan_reader import MAX_BYTES, UNNAMED, read_plan, refuse
from triage.backlog.propose import WHOLE_BACKLOG
from triage.backlog.reading import read_histories
from triage.backlog.report import apply_report
from triage.github.reader import GitHub
from triage.github.writer import DryRun
from triage.model.errors import FixInput, SkipIssue
from triage.model.timeline import RereadIssue
from triage.model.usage import Usage
from triage.model.user_files import read_text
from triage.model.verdicts import Comparison, IssueText, SecondOpinion
from triage.rules.assessment import Assessment
from triage.rules.decide import Decision
from triage.rules.decision_input import DecisionInput
from triage.rules.history import History
from triage.rules.writes import Applied
from triage.run.context import Context
from triage.run.outcome import Outcome, record_fields
from triage.run.record import record_of
from triage.run.result import Result
from triage.run.scheduler import schedule
from triage.run.start import find_start
from triage.run.waiting import MY_TURN, Waiting
from triage.run.write import Applier
from triage.text.escaping import plural

_SCOPE = replace(WHOLE_BACKLOG, named=True)
_GO_ON = "To go on, run the same command again. Nothing is done twice."


def apply(context: Context, path: Path, assigning: bool, say: Callable[[str], None]) -> Result:
    checklist = read_plan(read_text(path, MAX_BYTES), str(path))
    _require_repository(checklist.origin, path, context.settings.repo or "")
    github = context.github()
    project = context.project(github.repository, github)
    refuse(str(path), contradictions(checklist, project))
    steps = _by_issue(checklist, assigning)
    originals = (close.original for each in steps.values() if (close := close_in(each)))
    histories = read_histories(context, github, project, sorted({*steps, *originals}), "Reading issues")
    due, outcome = _sift(github, histories, steps, checklist.origin)
    writes = sum(writes_for(decision.plan) for _, decision in due.values())
    hours = f", and GitHub's limits make it take over {plural(writes // WRITES_AN_HOUR, 'hour')}"
    size = f"That takes up to {plural(writes, 'write')}{hours if writes > WRITES_AN_HOUR else ''}."
    if context.dry_run:
        outcome += Outcome.total([_preview(*each) for each in due.values()])
        outcome += Outcome(advice=(f"Nothing was written. Add `--apply` to do it. {size}",) if due else ())
    elif due:
        say(f"Changing {plural(len(due), 'issue')}. {size}")
        writer = context.writer(github, project, find_start(github, project, None))
        pace = Pace(histories.values(), context.deadline, say)
        doer = _Doer(context.applier(github, project, _SCOPE, writer), pace, checklist.origin)
        work = {n: doer.do(found.history, steps[n], writes_for(d.plan)) for n, (found, d) in due.items()}
        with context.progress("Applying") as advance:
            outcome += schedule(work, context.deadline, github.has_points, advance)
    if outcome.left or outcome.failed:
        outcome += Outcome(errors=(_GO_ON,), beyond_sweeps=True)
    if not checklist.ticked:
        outcome += Outcome(advice=("No line is ticked. Put an x in the box of each that you want done.",))
    if unasked := not assigning and sum(isinstance(step, AssignStep) for step in checklist.ticked):
        outcome += Outcome(advice=(f"Left out without `--assign`: {plural(unasked, 'ticked owner')}.",))
    skipped = {number: why for number, why in outcome.skipped.items() if why != DONE}
    done_before, outcome = len(outcome.skipped) - len(skipped), replace(outcome, skipped=skipped)
    outcome = context.outcome(outcome)
    return Result(
        outcome,
        lambda: apply_report(outcome, project.repository, done_before),
        map(record_fields, outcome.records),
    )


def _require_repository(origin: PlanOrigin, path: Path, repo: str) -> None:
    if origin.repository is None:
        raise FixInput(
            f"{path} was made from a tracker file, and names no repository. If its issues are those of "
            f"{repo}, put that in place of the first `{UNNAMED}` in it."
        )
    if origin.repository.casefold() != repo.casefold():
        raise FixInput(f"{path} is a plan for {origin.repository}, not for {repo}. Nothing was written.")


def _by_issue(checklist: EditedPlan, assigning: bool) -> dict[int, list[Step]]:
    steps = defaultdict(list)
    for step in checklist.ticked:
        if assigning or not isinstance(step, AssignStep):
            steps[step.number].append(step)
    return steps


def _sift(
    github: GitHub, histories: Mapping[int, History], steps: Mapping[int, Sequence[Step]], origin: PlanOrigin
) -> tuple[dict[int, tuple[DecisionInput, Decision]], Outcome]:
    """Finds the issues that still need a write, so that only those cost a request of their own."""
    logins = sorted({login for each in steps.values() for login in owners_in(each).logins})
    load = dict.fromkeys(github.assignable(logins), 0)
    due, skipped = {}, {}
    for number, own in steps.items():
        if number in histories:
            close = close_in(own)
            original = histories.get(close.original) if close else None
            facts = DecisionInput(histories[number], _SCOPE, original, load)
            try:
                due[number] = facts, decide_ticked(facts, own, origin)
            except SkipIssue as why:
                skipped[number] = str(why)
        elif number not in github.unreadable:
            skipped[number] = "it is no issue here"
    return due, Outcome(
        failures={n: why for n, why in github.unreadable.items() if n in steps}, skipped=skipped
    )


def _preview(facts: DecisionInput, decision: Decision) -> Outcome:
    written = DryRun().apply(decision.plan, RereadIssue(facts.history.snapshot))
    return _recorded(facts, decision, sum((each.applied for each in written), Applied()))


def _recorded(facts: DecisionInput, decision: Decision, applied: Applied) -> Outcome:
    unjudged = Assessment(IssueText(facts.history.issue))
    return Outcome(records=(record_of(facts, unjudged, decision, applied, Usage()),))


@dataclass(frozen=True)
class _Doer:
    applier: Applier
    pace: Pace
    origin: PlanOrigin

    def do(self, history: History, steps: Sequence[Step], writes: int) -> Waiting[Outcome]:
        yield MY_TURN
        self.pace.make_room(writes)
        wanted = _to_read_afresh(history, steps)
        facts, fresh = self.applier.refresher.refresh(history, wanted)
        try:
            decision, applied = self.applier.carry_out(
                facts, fresh, wanted, lambda now, _: decide_ticked(now, steps, self.origin)
            )
        finally:
            self.pace.count(writes)
        return _recorded(facts, decision, applied)


def _to_read_afresh(history: History, steps: Sequence[Step]) -> Assessment:
    """A refresh reads the original and the people that an assessment names."""
    report, compared = IssueText(history.issue), None
    if close := close_in(steps):
        original = IssueText(replace(history.issue, number=close.original))
        compared = Comparison(SecondOpinion(close.original, "same", 0), report, original)
    return Assessment(report, comparison=compared, owners=owners_in(steps))

"""`apply`: does what is ticked in a backlog plan. GitHub is the only state, so a rerun does what is left."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from triage.backlog.decide_steps import DONE, TickedSteps, decide_steps
from triage.backlog.pace import WRITES_AN_HOUR, HourlyPace
from triage.backlog.plan import AssignStep, EditedPlan, PlanOrigin
from triage.backlog.plan_problems import contradictions
from triage.backlog.plan_reader import MAX_BYTES, UNNAMED, read_plan, refuse
from triage.backlog.propose import WHOLE_BACKLOG
from triage.backlog.reading import read_histories
from triage.backlog.report import apply_report
from triage.github.reader import GitHub
from triage.model.errors import FixInput, SkipIssue
from triage.model.usage import Usage
from triage.model.user_files import read_text
from triage.project.project import Project
from triage.rules.decide import Decision
from triage.rules.decision_input import DecisionInput
from triage.rules.history import History
from triage.rules.writes import in_requests
from triage.run.chunk import IssueWork, outcome_of, work_in_chunks
from triage.run.context import Context
from triage.run.outcome import Outcome, record_fields
from triage.run.record import record_of
from triage.run.reread import Mode, Rereader
from triage.run.result import Result
from triage.run.write import IssueWriter, Written
from triage.text.escaping import plural

_SCOPE = replace(WHOLE_BACKLOG, named=True)
_GO_ON = "To go on, run the same command again. Nothing is done twice."


def apply(context: Context, path: Path, assigning: bool) -> Result:
    plan = read_plan(read_text(path, MAX_BYTES), str(path))
    _require_repository(plan.origin, path, context.settings.repo or "")
    github = context.github()
    project = context.project(github.repository, github)
    refuse(str(path), contradictions(plan, project))
    applier = _Applier(context, github, project, _by_issue(plan, assigning), plan.origin)
    outcome = applier.apply()

    if outcome.left or outcome.failed:
        outcome += Outcome(errors=(_GO_ON,), beyond_sweeps=True)
    if not plan.ticked:
        outcome += Outcome(advice=("No line is ticked. Put an x in the box of each that you want done.",))
    owners = sum(isinstance(step, AssignStep) for step in plan.ticked)
    if owners and not assigning:
        outcome += Outcome(advice=(f"Left out without `--assign`: {plural(owners, 'ticked owner')}.",))
    skipped = {number: why for number, why in outcome.skipped.items() if why != DONE}
    done_before = len(outcome.skipped) - len(skipped)
    outcome = context.outcome(replace(outcome, skipped=skipped))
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


def _by_issue(plan: EditedPlan, assigning: bool) -> dict[int, TickedSteps]:
    steps: dict[int, TickedSteps] = defaultdict(TickedSteps)
    for step in plan.ticked:
        if assigning or not isinstance(step, AssignStep):
            steps[step.number].add(step)
    return steps


class _Applier:
    """Decides on all the issues from one bulk read. Only those that still need a write are read again."""

    def __init__(
        self,
        context: Context,
        github: GitHub,
        project: Project,
        steps: Mapping[int, TickedSteps],
        origin: PlanOrigin,
    ) -> None:
        self._context = context
        self._github = github
        self._project = project
        self._steps = steps
        self._origin = origin
        self._decisions: dict[int, Decision] = {}

    def apply(self) -> Outcome:
        context, github = self._context, self._github
        originals = [steps.close.original for steps in self._steps.values() if steps.close]
        numbers = sorted({*self._steps, *originals})
        histories = read_histories(context, github, self._project, numbers, "Reading issues")
        outcome = self._decide_all(histories)
        due = [histories[number] for number in self._decisions]
        if not due:
            return outcome
        if context.dry_run:
            advice = f"Nothing was written. Add `--apply` to do it. {self._size()}"
            return (
                outcome + outcome_of([self._preview(history) for history in due]) + Outcome(advice=(advice,))
            )

        context.console.say(f"Changing {plural(len(due), 'issue')}. {self._size()}")
        rereader = Rereader(github, self._project, _SCOPE, context.deadline.clock, Mode.LIVE)
        writer = IssueWriter(rereader, context.writer(github, self._project, start=None))
        write = partial(
            self._write, writer, HourlyPace(histories.values(), context.deadline, context.console.say)
        )
        with context.progress("Applying") as advance:
            works = work_in_chunks(
                due, 1, lambda chunk: chunk.each(write), lambda: context.why_stop(github), advance
            )
        return outcome + outcome_of(works)

    def _decide_all(self, histories: Mapping[int, History]) -> Outcome:
        """Notes a decision for each issue that needs a write, and returns why the others do not."""
        logins = sorted({steps.assignee for steps in self._steps.values() if steps.assignee})
        load = dict.fromkeys(self._github.assignable(logins), 0)
        skipped, failures = {}, {}
        for number, steps in self._steps.items():
            if number in self._github.unreadable:
                failures[number] = self._github.unreadable[number]
            elif number not in histories:
                skipped[number] = "it is no issue here"
            else:
                original = histories.get(steps.close.original) if steps.close else None
                facts = DecisionInput(histories[number], _SCOPE, original, load)
                try:
                    self._decisions[number] = decide_steps(facts, steps, self._origin)
                except SkipIssue as why:
                    skipped[number] = str(why)
        return Outcome(failures=failures, skipped=skipped)

    def _requests(self, number: int) -> int:
        return len(in_requests(self._decisions[number].writes))

    def _size(self) -> str:
        requests = sum(map(self._requests, self._decisions))
        size = f"That takes up to {plural(requests, 'write')}"
        if requests > WRITES_AN_HOUR:
            size += f", and GitHub's limits make it take over {plural(requests // WRITES_AN_HOUR, 'hour')}"
        return f"{size}."

    def _preview(self, history: History) -> IssueWork:
        work, decision = IssueWork(history), self._decisions[history.issue.number]
        work.record = record_of(history, work.assessment, Written(decision, list(decision.writes)), Usage())
        return work

    def _write(self, writer: IssueWriter, pace: HourlyPace, work: IssueWork) -> None:
        steps = self._steps[work.number]
        pace.wait_for_room(self._requests(work.number))
        read = partial(
            writer.rereader.reread,
            work.history.issue,
            original=steps.close.original if steps.close else None,
            logins=[steps.assignee] if steps.assignee else [],
        )
        reading = read()
        try:
            written = writer.decide_and_write(
                reading, lambda facts: decide_steps(facts, steps, self._origin), read
            )
        finally:
            pace.count(self._requests(work.number))
        work.record = record_of(reading.facts.history, work.assessment, written, Usage())

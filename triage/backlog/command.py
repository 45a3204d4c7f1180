"""`backlog`: judges every open issue, writes nothing to GitHub, and makes a plan for a person to edit."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from triage.backlog.assess import BacklogAssessor
from triage.backlog.plan import BacklogPlan
from triage.backlog.plan_writer import sections, write_plan
from triage.backlog.propose import belongs_in_a_plan, propose
from triage.backlog.reading import read_histories
from triage.backlog.report import backlog_report
from triage.backlog.source import BacklogSource, source_from_file, source_from_github
from triage.model.errors import FixInput, PauseRun, RetryNextRun, StopRun
from triage.run.assess import Assessor
from triage.run.chunk import LARGE_CHUNK, first_stop, outcome_of, work_in_chunks
from triage.run.context import Context
from triage.run.judging import gatherer_for, judge_for_long_command
from triage.run.outcome import Outcome
from triage.run.result import Result


def backlog(context: Context, how_to_go_on: str) -> tuple[Result, str | None]:
    """Returns the result and the plan's text. If the run has to stop, it shows `how_to_go_on` instead."""
    context.settings.require_model_access()
    if not context.local and not context.settings.cache_dir:
        raise FixInput(
            "Claude's answers may take longer than this job, and would then be paid for and lost. "
            "Set the `cache-dir` input, and keep that folder with actions/cache."
        )
    path = context.files.issues
    source = source_from_file(context, path) if path else source_from_github(context)
    repository, plan, text = source.project.repository, None, None
    try:
        plan, covered, outcome = _make_plan(context, source)
        text = write_plan(plan, source.origin, repository.url, covered)
    except PauseRun as pause:
        outcome = Outcome(warnings=(f"{pause} {how_to_go_on}",))
    except (RetryNextRun, StopRun) as fault:
        outcome = Outcome(errors=(str(fault),), advice=(how_to_go_on,))
    outcome = context.outcome(outcome)
    return Result(
        outcome, lambda: backlog_report(outcome, repository, plan), _rows(plan) if plan else ()
    ), text


def _make_plan(context: Context, source: BacklogSource) -> tuple[BacklogPlan, int, Outcome]:
    """Returns the plan, how many issues it covers, and which could not be judged."""
    tracker, project = source.tracker, source.project
    numbers = [issue.number for issue in source.open_issues]
    histories = read_histories(context, tracker, project, numbers, "Reading the open issues")
    unreadable = Outcome(failures=dict(tracker.unreadable))
    due = [history for history in histories.values() if belongs_in_a_plan(history)]
    if context.settings.last:
        due = due[-context.settings.last :]

    judge = judge_for_long_command(context, project, due, purpose="backlog")
    assessor = Assessor(gatherer_for(context, tracker, project, source.loader), judge)
    phases = BacklogAssessor(assessor, source.later_fixes).assess
    with context.progress("Judging") as advance:
        works = work_in_chunks(due, LARGE_CHUNK, phases, lambda: context.why_stop(tracker), advance)
    if stop := first_stop(works):
        raise stop

    assessments = {work.number: work.assessment for work in works if not work.fault}
    originals = {histories[number].original_for(each.comparison) for number, each in assessments.items()}
    unread = sorted(number for number in originals if number and number not in histories)
    histories |= read_histories(context, tracker, project, unread, "Reading the fixed issues")
    outcome = outcome_of(works) + unreadable
    plan = propose(assessments, histories, outcome.failures, source.origin.as_of, local=context.local)
    return plan, len(due), outcome


def _rows(plan: BacklogPlan) -> Iterator[dict[str, Any]]:
    """Yields each line of the plan, for `--json`."""
    for lines in sections(plan).values():
        for line in lines:
            fields = asdict(line)
            step = fields.pop("step")
            yield {"step": line.step.name_in_json, **step, "ticked": plan.is_ticked(line), **fields}

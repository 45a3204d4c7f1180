"""`run`: takes the issues that are due through the steps, within the rate limit, and tells Slack."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from triage.github.writer import GitHubWriter, Writer
from triage.model.errors import RetryNextRun, StopRun
from triage.model.repository import Repository
from triage.model.tracker import Tracker
from triage.project.config import Config
from triage.project.project import Project
from triage.replay.format import read_tracker
from triage.rules.start import DAY
from triage.rules.states import Scope, needs_verdict, state_of
from triage.run import index_loader as reading
from triage.run.context import Context
from triage.run.leftovers import advice_on_leftovers, hand_over_unreadable
from triage.run.outcome import Outcome, record_fields
from triage.run.report import FIRST_RUN, MARK_WAS_DELETED, run_report
from triage.run.result import Result
from triage.run.scheduler import schedule
from triage.run.select import Selection, Trigger, scope_of, select
from triage.run.start import Start, find_start
from triage.slack.digest import preview
from triage.slack.notify import Run, notify

# Points of the hour's rate limit that are left to sweeps, and to the repository's other workflows.
SINGLE_RUN_RESERVE = 300
SWEEP_RESERVE = 100
POINTS_AN_ISSUE = 6


def run(context: Context, trigger: Trigger) -> Result:
    context.settings.require_model_access()
    try:
        done = (
            _on_file(context, trigger, context.files.issues)
            if context.files.issues
            else _on_github(context, trigger)
        )
    except (RetryNextRun, StopRun) as error:
        done = Run(
            Project(Repository(context.settings.repo or ""), Config()),
            Outcome(errors=(str(error),)),
            Selection(),
        )
    message, faults = notify(context, trigger, done)
    outcome = context.outcome(done.outcome, faults)
    unsent = preview(message) if message and context.dry_run else []
    return Result(
        outcome,
        lambda: run_report(outcome, done.project.repository, unsent),
        map(record_fields, outcome.records),
    )


def _on_file(context: Context, trigger: Trigger, path: Path) -> Run:
    file = read_tracker(path)
    tracker, repository = context.replay(file, trigger.numbers)
    project, archive = context.project(repository), reading.FileIndexLoader(file.issues)
    start = file.issues[0].created_at if trigger.numbers else tracker.now() - DAY
    scope, selection = _select(context, trigger, tracker, project, Start(start))
    outcome = _work(context, tracker, project, archive, scope, selection)
    return Run(project, outcome + Outcome(searched=archive.searched), selection)


def _on_github(context: Context, trigger: Trigger) -> Run:
    single = len(trigger.numbers) == 1
    if trigger.kind in ("opened", "named") and not context.local:
        context.messages.warm_up()
    # GitHub does not let runs for issues and comments keep a cache, so they spend no time saving one.
    cache = context.cache(save=trigger.kind not in ("opened", "activity"))
    github = (
        context.github(trigger.numbers[0], reading.changed_since(cache.progress))
        if single
        else context.github()
    )
    project = context.project(github.repository, github)
    cache.claim(github.repository.id, github.now())
    start = find_start(github, project, cache.progress.start)
    if start.recovered and not project.mark_label:
        context.warn(MARK_WAS_DELETED.format(label=project.labels.mark, start=start.at))
    writer = None if context.dry_run else context.writer(github, project, start)
    try:
        scope, selection = _select(context, trigger, github, project, start)
    except (RetryNextRun, StopRun):
        _fix_the_start(writer)
        raise
    if selection.due and trigger.kind in ("opened", "activity") and not github.has_points(SINGLE_RUN_RESERVE):
        context.warn("GitHub's rate limit is running low, so this issue is left to the next sweep.")
        selection = replace(selection, due=(), over_the_limit=trigger.numbers)

    pages = reading.SINGLE_RUN_PAGES if single else reading.SWEEP_PAGES
    budget = reading.Budget(pages, SWEEP_RESERVE + POINTS_AN_ISSUE * len(selection.due), context.deadline)
    archive = reading.GitHubIndexLoader(github, cache, project, budget, context.progress)
    outcome = _work(context, github, project, archive, scope, selection, writer)
    outcome += hand_over_unreadable(selection, project, scope, github.now(), writer)
    if outcome.records or outcome.left or outcome.failed or start.recovered:
        _fix_the_start(writer)
    if not start.first_run or (writer and outcome.records):
        cache.progress.start = start.at
    elif not trigger.numbers and outcome == Outcome():
        outcome += Outcome(advice=(FIRST_RUN,))
    if cache.persists and not trigger.numbers and context.deadline.left:
        _keep_up(context, archive)
    outcome += advice_on_leftovers(outcome, selection, scope) + Outcome(searched=archive.searched)
    return Run(
        project, outcome, selection, github, start.at, writer.labels if writer else None, cache.progress
    )


def _select(
    context: Context, trigger: Trigger, tracker: Tracker, project: Project, start: Start
) -> tuple[Scope, Selection]:
    scope = scope_of(trigger, start.at, tracker.now(), context.settings.since_at(tracker.now()))
    limit = max(context.settings.max_issues, len(trigger.numbers))
    selection = select(trigger, tracker, project, scope, limit)
    if selection.over_the_limit:
        context.warn(f"More issues are due than `max-issues` ({limit}) allows.")
    return scope, selection


def _work(
    context: Context,
    tracker: Tracker,
    project: Project,
    archive: reading.IndexLoader,
    scope: Scope,
    selection: Selection,
    writer: Writer | None = None,
) -> Outcome:
    judged = [due.issue for due in selection.due if needs_verdict(due, state_of(due, scope), scope)]
    if judged and not context.local:
        context.messages.warm_up()
    steps = context.steps(context.assessor(tracker, project, archive, judged), scope, writer)
    with context.progress("Triaging") as advance:
        work = {history.issue.number: steps.triage(history) for history in selection.due}
        outcome = schedule(work, context.deadline, tracker.has_points, advance)
    return outcome + Outcome(skipped=selection.skipped, left=tuple(selection.over_the_limit))


def _fix_the_start(writer: GitHubWriter | None) -> None:
    """So that later sweeps catch up from here. If it fails, the next run tries again."""
    with suppress(RetryNextRun, StopRun):
        if writer:
            writer.labels.keep_start()


def _keep_up(context: Context, archive: reading.GitHubIndexLoader) -> None:
    """Only sweeps can save the cache, so they fill it even when nothing is due."""
    try:
        archive.update()
        archive.call_the_roll()
    except (RetryNextRun, StopRun) as error:
        context.warn(f"The cache was not brought up to date. {error}")

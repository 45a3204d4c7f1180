"""`run`: takes the issues that are due through the steps, within the rate limit, and tells Slack."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from triage.commands.notify import Run, notify
from triage.commands.result import Result
from triage.commands.wiring import Wiring
from triage.core.config import Config
from triage.core.errors import RetryLater, StopRun
from triage.core.outcome import Outcome
from triage.core.project import Project
from triage.core.snapshots import Repository
from triage.flow import archive as reading
from triage.flow.leftovers import advice_on_leftovers, hand_over_unreadable
from triage.flow.scheduler import schedule
from triage.flow.select import Selection, Trigger, scope_of, select
from triage.flow.start import Start, find_start
from triage.policy.start import DAY
from triage.policy.states import Scope, needs_verdict, state_of
from triage.report.digest import preview
from triage.report.summary import FIRST_RUN, MARK_WAS_DELETED, run_report
from triage.report.text import record_fields
from triage.tracker.base import Tracker, Writer
from triage.tracker.file.format import read_tracker
from triage.tracker.github.writer import GitHubWriter

# Points of the hour's rate limit that are left to sweeps, and to the repository's other workflows.
SINGLE_RUN_RESERVE = 300
SWEEP_RESERVE = 100
POINTS_AN_ISSUE = 6


def run(wiring: Wiring, trigger: Trigger) -> Result:
    wiring.settings.require_model_access()
    try:
        done = (
            _on_file(wiring, trigger, wiring.files.issues)
            if wiring.files.issues
            else _on_github(wiring, trigger)
        )
    except (RetryLater, StopRun) as error:
        done = Run(
            Project(Repository(wiring.settings.repo or ""), Config()),
            Outcome(errors=(str(error),)),
            Selection(),
        )
    message, faults = notify(wiring, trigger, done)
    outcome = wiring.outcome(done.outcome, faults)
    unsent = preview(message) if message and wiring.dry_run else []
    return Result(
        outcome,
        lambda: run_report(outcome, done.project.repository, unsent),
        map(record_fields, outcome.records),
    )


def _on_file(wiring: Wiring, trigger: Trigger, path: Path) -> Run:
    file = read_tracker(path)
    tracker, repository = wiring.replay(file, trigger.numbers)
    project, archive = wiring.project(repository), reading.FileArchive(file.issues)
    start = file.issues[0].created_at if trigger.numbers else tracker.now() - DAY
    scope, selection = _select(wiring, trigger, tracker, project, Start(start))
    outcome = _work(wiring, tracker, project, archive, scope, selection)
    return Run(project, outcome + Outcome(searched=archive.searched), selection)


def _on_github(wiring: Wiring, trigger: Trigger) -> Run:
    single = len(trigger.numbers) == 1
    if trigger.kind in ("opened", "named") and not wiring.local:
        wiring.messages.warm_up()
    # GitHub does not let runs for issues and comments keep a cache, so they spend no time saving one.
    cache = wiring.cache(save=trigger.kind not in ("opened", "activity"))
    github = (
        wiring.github(trigger.numbers[0], reading.changed_since(cache.progress))
        if single
        else wiring.github()
    )
    project = wiring.project(github.repository, github)
    cache.claim(github.repository.id, github.now())
    start = find_start(github, project, cache.progress.start)
    if start.recovered and not project.mark_label:
        wiring.warn(MARK_WAS_DELETED.format(label=project.labels.mark, start=start.at))
    writer = None if wiring.dry_run else wiring.writer(github, project, start)
    try:
        scope, selection = _select(wiring, trigger, github, project, start)
    except (RetryLater, StopRun):
        _fix_the_start(writer)
        raise
    if selection.due and trigger.kind in ("opened", "activity") and not github.has_points(SINGLE_RUN_RESERVE):
        wiring.warn("GitHub's rate limit is running low, so this issue is left to the next sweep.")
        selection = replace(selection, due=(), over_the_limit=trigger.numbers)

    pages = reading.SINGLE_RUN_PAGES if single else reading.SWEEP_PAGES
    budget = reading.Budget(pages, SWEEP_RESERVE + POINTS_AN_ISSUE * len(selection.due), wiring.deadline)
    archive = reading.GitHubArchive(github, cache, project, budget, wiring.progress)
    outcome = _work(wiring, github, project, archive, scope, selection, writer)
    outcome += hand_over_unreadable(selection, project, scope, github.now(), writer)
    if outcome.records or outcome.left or outcome.failed or start.recovered:
        _fix_the_start(writer)
    if not start.first_run or (writer and outcome.records):
        cache.progress.start = start.at
    elif not trigger.numbers and outcome == Outcome():
        outcome += Outcome(advice=(FIRST_RUN,))
    if cache.persists and not trigger.numbers and wiring.deadline.left:
        _keep_up(wiring, archive)
    outcome += advice_on_leftovers(outcome, selection, scope) + Outcome(searched=archive.searched)
    return Run(
        project, outcome, selection, github, start.at, writer.labels if writer else None, cache.progress
    )


def _select(
    wiring: Wiring, trigger: Trigger, tracker: Tracker, project: Project, start: Start
) -> tuple[Scope, Selection]:
    scope = scope_of(trigger, start.at, tracker.now(), wiring.settings.since_at(tracker.now()))
    limit = max(wiring.settings.max_issues, len(trigger.numbers))
    selection = select(trigger, tracker, project, scope, limit)
    if selection.over_the_limit:
        wiring.warn(f"More issues are due than `max-issues` ({limit}) allows.")
    return scope, selection


def _work(
    wiring: Wiring,
    tracker: Tracker,
    project: Project,
    archive: reading.Archive,
    scope: Scope,
    selection: Selection,
    writer: Writer | None = None,
) -> Outcome:
    judged = [due.issue for due in selection.due if needs_verdict(due, state_of(due, scope), scope)]
    if judged and not wiring.local:
        wiring.messages.warm_up()
    steps = wiring.steps(wiring.assessor(tracker, project, archive, judged), scope, writer)
    with wiring.progress("Triaging") as advance:
        work = {history.issue.number: steps.triage(history) for history in selection.due}
        outcome = schedule(work, wiring.deadline, tracker.has_points, advance)
    return outcome + Outcome(skipped=selection.skipped, left=tuple(selection.over_the_limit))


def _fix_the_start(writer: GitHubWriter | None) -> None:
    """So that later sweeps catch up from here. If it fails, the next run tries again."""
    with suppress(RetryLater, StopRun):
        if writer:
            writer.labels.keep_start()


def _keep_up(wiring: Wiring, archive: reading.GitHubArchive) -> None:
    """Only sweeps can save the cache, so they fill it even when nothing is due."""
    try:
        archive.update()
        archive.call_the_roll()
    except (RetryLater, StopRun) as error:
        wiring.warn(f"The cache was not brought up to date. {error}")

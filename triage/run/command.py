"""`run`: takes the issues that are due through the flow, within GitHub's rate limit."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from triage.github.labels import LabelStore
from triage.github.reader import GitHub
from triage.github.writer import GitHubWriter
from triage.model.errors import FixInput, RetryNextRun, StopRun
from triage.model.repository import Repository
from triage.model.tracker import Tracker
from triage.project.config import Config
from triage.project.project import Project
from triage.replay.format import read_tracker
from triage.rules.start import DAY
from triage.rules.states import needs_verdict, state_of
from triage.run import index_loader
from triage.run.allowance import Allowance
from triage.run.assess import Assessor
from triage.run.chunk import SMALL_CHUNK
from triage.run.context import Context
from triage.run.flow import Flow
from triage.run.index_loader import FileIndexLoader, GitHubIndexLoader, IndexLoader, ReadingBudget
from triage.run.judging import gatherer_for, judge_for
from triage.run.leftovers import advice_on_leftovers, hand_over_unreadable
from triage.run.outcome import Outcome, record_fields
from triage.run.report import AS_IF_LIVE, FIRST_RUN, HELD_BACK, MARK_WAS_DELETED, run_report
from triage.run.reread import Mode, Rereader
from triage.run.result import Result
from triage.run.select import Selection, Trigger, scope_of, select
from triage.run.start import find_start
from triage.run.write import IssueWriter
from triage.text.document import Block
from triage.text.escaping import plural

# Points of the hour's rate limit that are left to sweeps, and to the repository's other workflows.
SINGLE_RUN_RESERVE = 300
SWEEP_RESERVE = 100
POINTS_AN_ISSUE = 6


@dataclass(frozen=True, kw_only=True)
class FinishedRun:
    """What a run did, as far as it got."""

    project: Project
    outcome: Outcome
    selection: Selection | None = None
    github: GitHub | None = None
    labels: LabelStore | None = None  # None in a dry run
    now: datetime | None = None  # by the tracker


# Tells people about a run. Returns what to add to the report, and what went wrong.
Notify = Callable[[Context, Trigger, FinishedRun], tuple[list[Block], Outcome]]


def run(context: Context, trigger: Trigger, notify: Notify) -> Result:
    try:
        context.settings.require_model_access()
        if context.files.issues:
            finished = _run_on_file(context, trigger, context.files.issues)
        else:
            finished = _run_on_github(context, trigger)
    except (RetryNextRun, StopRun, FixInput) as error:
        unread = Project(Repository(context.settings.repo or ""), Config())
        finished = FinishedRun(project=unread, outcome=Outcome(errors=(str(error),)))
        if isinstance(error, FixInput):  # such as a broken config, which must not look like a quiet day
            notify(context, trigger, finished)
            raise
    more_blocks, faults = notify(context, trigger, finished)
    outcome = context.outcome(finished.outcome, faults)
    return Result(
        outcome,
        lambda: run_report(outcome, finished.project.repository, more_blocks),
        map(record_fields, outcome.records),
    )


def _run_on_file(context: Context, trigger: Trigger, path: Path) -> FinishedRun:
    if not context.local:
        context.messages.warm_up()
    file = read_tracker(path)
    tracker, repository = context.replay(file, trigger.numbers)
    project, loader = context.project(repository), FileIndexLoader(file.issues)
    start = file.issues[0].created_at if trigger.numbers else tracker.now() - DAY
    selection = _select(context, trigger, tracker, project, start)
    outcome = _triage(context, tracker, project, loader, selection, writer=None)
    return FinishedRun(
        project=project,
        outcome=outcome + Outcome(searched=loader.searched),
        selection=selection,
        now=tracker.now(),
    )


def _run_on_github(context: Context, trigger: Trigger) -> FinishedRun:
    is_single, is_sweep = len(trigger.numbers) == 1, not trigger.numbers
    is_issue_event = trigger.kind in ("opened", "activity")
    if trigger.kind in ("opened", "named") and not context.local:
        context.messages.warm_up()
    # GitHub does not let runs for issues and comments keep a cache, so they spend no time saving one.
    cache = context.index_cache(save=not is_issue_event)
    github = context.github(
        trigger.numbers[0] if is_single else None,
        index_loader.changed_since(cache.state) if is_single else None,
    )
    project = context.project(github.repository, github)
    cache.claim(github.repository.id, github.now())
    start = find_start(github, project, cache.state.start)
    since = context.settings.since_at(github.now())
    if context.dry_run and start.first_run and since and since < start.at:
        # Otherwise a trial would leave out every issue that a maintainer has answered, which is most of them.
        start = replace(start, at=since)
        context.warn(AS_IF_LIVE.format(start=since))
    mark_was_deleted = start.recovered and not project.mark_label
    if mark_was_deleted:
        context.warn(MARK_WAS_DELETED.format(label=project.labels.mark, start=start.at))
    writer = None if context.dry_run else context.writer(github, project, start.at)

    # Asked before selecting, since counting the day's looks takes points too.
    is_short = is_issue_event and not github.has_points(SINGLE_RUN_RESERVE)
    try:
        selection = _select(context, trigger, github, project, start.at, takes_none=is_short)
    except (RetryNextRun, StopRun):
        _save_start_date(writer)
        raise

    budget = ReadingBudget(
        pages=index_loader.SINGLE_RUN_PAGES if is_single else index_loader.SWEEP_PAGES,
        reserve=SWEEP_RESERVE + POINTS_AN_ISSUE * len(selection.due),
        deadline=context.deadline,
    )
    loader = GitHubIndexLoader(github, cache, project, budget, context.progress)
    outcome = _triage(context, github, project, loader, selection, writer)
    outcome += hand_over_unreadable(selection, project, github.now(), writer)

    # A schedule saves it even with nothing to do, or an issue whose own run fails would become backlog.
    if outcome.records or outcome.left or outcome.failed or mark_was_deleted or trigger.kind == "schedule":
        _save_start_date(writer)
    if not start.first_run or (writer and outcome.records):
        cache.state.start = start.at
    elif is_sweep and outcome == Outcome():
        outcome += Outcome(advice=(FIRST_RUN,))
    if is_sweep and cache.persists and context.deadline.left:
        _fill_cache(context, loader)
    return FinishedRun(
        project=project,
        outcome=outcome + advice_on_leftovers(outcome, selection) + Outcome(searched=loader.searched),
        selection=selection,
        github=github,
        labels=writer.labels if writer else None,
        now=github.now(),
    )


def _select(
    context: Context,
    trigger: Trigger,
    tracker: Tracker,
    project: Project,
    start: datetime,
    *,
    takes_none: bool = False,
) -> Selection:
    scope = scope_of(trigger, start, tracker.now(), context.settings.since_at(tracker.now()))
    limit = 0 if takes_none else max(context.settings.max_issues, len(trigger.numbers))
    page = tracker.first_page if isinstance(tracker, GitHub) else None
    just_changed = [listing.issue for listing in page.listings] if page else []
    allowance = Allowance(tracker, project, scope, context.settings.max_issues_a_day, just_changed)
    selection = select(trigger, tracker, project, scope, limit, allowance)
    if allowance.held_back:
        context.warn(HELD_BACK.format(issues=plural(len(allowance.held_back), "issue")))
    if selection.over_the_limit and takes_none:
        context.warn("GitHub's rate limit is running low, so this issue waits for the next catch-up run.")
    elif selection.over_the_limit:
        context.warn(f"More issues need triage than `max-issues` ({limit}) allows.")
    return selection


def _triage(
    context: Context,
    tracker: Tracker,
    project: Project,
    loader: IndexLoader,
    selection: Selection,
    writer: GitHubWriter | None,
) -> Outcome:
    scope = selection.scope
    to_judge = sum(needs_verdict(due, state_of(due, scope), scope) for due in selection.due)
    assessor = Assessor(
        gatherer_for(context, tracker, project, loader), judge_for(context, project, to_judge)
    )
    rereader = Rereader(
        tracker, project, scope, context.deadline.clock, Mode.LIVE if writer else Mode.DRY_RUN
    )
    flow = Flow(assessor, IssueWriter(rereader, writer), context.messages.meter)
    with context.progress("Triaging") as advance:
        outcome = flow.triage(selection.due, SMALL_CHUNK, lambda: context.why_stop(tracker), advance)
    return outcome + Outcome(skipped=selection.skipped, left=tuple(selection.over_the_limit))


def _save_start_date(writer: GitHubWriter | None) -> None:
    """Saves the date from which later sweeps catch up. If that fails, the next run tries again."""
    with suppress(RetryNextRun, StopRun):
        if writer:
            writer.labels.save_start_date()


def _fill_cache(context: Context, loader: GitHubIndexLoader) -> None:
    """Brings the index up to date even when nothing is due, since only sweeps can save it."""
    try:
        loader.update()
        loader.drop_deleted_issues()
    except (RetryNextRun, StopRun) as error:
        context.warn(f"The cache was not brought up to date. {error}")

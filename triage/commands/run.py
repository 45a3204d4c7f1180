"""`run`: takes the issues that are due through the steps, within the rate limit, and tells Slack."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from triage.commands.result import Result
from triage.commands.wiring import Wiring
from triage.core.errors import RetryLater, StopRun
from triage.core.history import History
from triage.core.outcome import Outcome
from triage.core.project import Project
from triage.core.snapshots import Repository
from triage.flow import archive as reading
from triage.flow.cache import Cache
from triage.flow.digest import alert, digest_of, window_of
from triage.flow.scheduler import schedule
from triage.flow.select import Trigger, select
from triage.policy.due import needs_verdict, start_of
from triage.report import slack
from triage.report.digest import Digest
from triage.report.summary import run_report
from triage.report.text import record_fields
from triage.tracker.base import Tracker, Writer
from triage.tracker.file.format import read_tracker
from triage.tracker.github.writer import GitHubWriter

# Points of the hour's rate limit that are left to sweeps, and to the repository's other workflows.
SINGLE_RUN_RESERVE = 300
SWEEP_RESERVE = 100
POINTS_AN_ISSUE = 6


@dataclass(frozen=True)
class _Done:
    repository: Repository
    outcome: Outcome
    digest: Digest = field(default_factory=Digest)


def run(wiring: Wiring, trigger: Trigger) -> Result:
    settings = wiring.settings
    settings.require_model_access()
    try:
        done = (
            _on_file(wiring, trigger, wiring.files.issues)
            if wiring.files.issues
            else _on_github(wiring, trigger)
        )
    except (RetryLater, StopRun) as error:
        done = _Done(Repository(settings.repo or ""), Outcome(errors=(str(error),)))
    outcome = wiring.outcome(done.outcome)
    outcome += _tell_slack(wiring, trigger, done, outcome)
    return Result(outcome, lambda: run_report(outcome, done.repository), map(record_fields, outcome.records))


def _on_file(wiring: Wiring, trigger: Trigger, path: Path) -> _Done:
    file = read_tracker(path)
    tracker, repository = wiring.replay(file, trigger.numbers)
    project = wiring.project(repository)
    start = file.issues[0].created_at if trigger.numbers else start_of(project, tracker.now())
    due, outcome = _select(wiring, trigger, tracker, project, start)
    archive = reading.FileArchive(file.issues)
    outcome += _work(wiring, trigger, tracker, project, archive, start, due)
    return _Done(repository, outcome + Outcome(searched=archive.searched))


def _on_github(wiring: Wiring, trigger: Trigger) -> _Done:
    settings, single = wiring.settings, len(trigger.numbers) == 1
    if trigger.kind in ("opened", "named") and not wiring.local:
        wiring.messages.warm_up()
    cache = Cache(settings.cache_dir, f"{settings.github_api_url}/{settings.repo}")
    # GitHub does not let runs for issues and comments keep a cache, so they spend no time saving one.
    wiring.cleanup.callback(cache.close, save=trigger.kind not in ("opened", "appeal"))
    github = (
        wiring.github(trigger.numbers[0], reading.changed_since(cache.progress))
        if single
        else wiring.github()
    )
    project = wiring.project(github.repository)
    if cache.problem:
        wiring.warn(cache.problem)
    start = start_of(project, github.now())
    due, outcome = _select(wiring, trigger, github, project, start)
    if due and trigger.kind == "opened" and not github.has_points(SINGLE_RUN_RESERVE):
        wiring.warn("GitHub's rate limit is running low, so this issue is left to the next sweep.")
        due, outcome = [], outcome + Outcome(left=trigger.numbers)

    pages = reading.SINGLE_RUN_PAGES if single else reading.SWEEP_PAGES
    reserve = SWEEP_RESERVE + POINTS_AN_ISSUE * len(due)
    archive = reading.GitHubArchive(github, cache, project, wiring.deadline, pages, reserve, wiring.progress)
    writer = None if wiring.dry_run else GitHubWriter(github.transport, project)
    outcome += _work(wiring, trigger, github, project, archive, start, due, writer)
    digest = alert(outcome, project) if trigger.numbers else Digest()
    try:
        if writer and (outcome.left or outcome.failures) and not outcome.errors:
            writer.label_ids([project.labels.mark])  # fixes the start, so that what is left is caught up with
        if writer and settings.slack_webhook_url and not trigger.numbers:
            window = window_of(trigger.cron, wiring.deadline.started) if trigger.kind == "schedule" else None
            digest = digest_of(github, project, outcome, window)
    except (RetryLater, StopRun) as error:
        outcome += Outcome(errors=(str(error),))
    if cache.persists and not trigger.numbers and not outcome.failed and wiring.deadline.left:
        try:
            archive.update()  # only sweeps can save the cache, so they fill it even when nothing is due
        except (RetryLater, StopRun) as error:
            wiring.warn(f"The cache was not brought up to date. {error}")
    return _Done(project.repository, outcome + Outcome(searched=archive.searched), digest)


def _select(
    wiring: Wiring, trigger: Trigger, tracker: Tracker, project: Project, start: datetime
) -> tuple[list[History], Outcome]:
    due, skipped = select(trigger, tracker, project, start, wiring.settings.since_at(tracker.now()))
    limit = max(wiring.settings.max_issues, len(trigger.numbers))
    if left := tuple(history.issue.number for history in due[limit:]):
        wiring.warn(f"More issues are due than `max-issues` ({limit}) allows.")
    return due[:limit], Outcome(skipped=skipped, left=left)


def _work(
    wiring: Wiring,
    trigger: Trigger,
    tracker: Tracker,
    project: Project,
    archive: reading.Archive,
    start: datetime,
    due: Sequence[History],
    writer: Writer | None = None,
) -> Outcome:
    assessor = wiring.assessor(tracker, project, archive, many=len(due) > 1)
    steps = wiring.steps(assessor, start, trigger.kind == "named", writer)
    if not wiring.local and any(steps.named or needs_verdict(history) for history in due):
        wiring.messages.warm_up()
    with wiring.progress("Triaging") as advance:
        work = {history.issue.number: steps.triage(history) for history in due}
        return schedule(work, wiring.deadline, tracker.has_points, advance)


def _tell_slack(wiring: Wiring, trigger: Trigger, done: _Done, outcome: Outcome) -> Outcome:
    url, troubled = (
        wiring.settings.slack_webhook_url,
        not trigger.numbers and (outcome.failed or outcome.left),
    )
    if url and not wiring.dry_run and (done.digest.has_news or troubled):
        message = slack.compose(done.digest, outcome, done.repository, wiring.settings.run_url, wiring.hide)
        try:
            slack.post(url, message, wiring.deadline)
        except RetryLater as error:
            return Outcome(errors=(str(error),))
    return Outcome()

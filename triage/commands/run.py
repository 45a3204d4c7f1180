"""`run`: sends the selected issues down the pipeline, within the rate limit, and tells Slack."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING

from triage.commands.wiring import Workbench
from triage.core.errors import RetryLater, StopRun
from triage.core.history import History, Rules
from triage.core.snapshots import Repository
from triage.flow.digest import Digest, alert, digest_of, window_of
from triage.flow.select import Trigger, select
from triage.flow.steps import Pipeline
from triage.policy.due import needs_verdict, start_of
from triage.tracker.base import Tracker
from triage.tracker.file.format import read_tracker

if TYPE_CHECKING:
    from triage.flow.archive import GitHubArchive
    from triage.tracker.github.writer import Writer

# Points of the hour's rate limit that are left to sweeps, and to the repository's other workflows.
SINGLE_RUN_RESERVE = 300
SWEEP_RESERVE = 100
POINTS_AN_ISSUE = 6


class Run:
    def __init__(self, bench: Workbench, trigger: Trigger) -> None:
        self._bench = bench
        self._settings = bench.settings
        self._outcome = bench.outcome
        self._trigger = trigger
        self.repository = Repository(bench.settings.repo or "")
        self._digest: Digest | None = None

    def execute(self) -> None:
        self._settings.require_model_access()
        try:
            if self._bench.files.issues:
                self._on_file()
            else:
                self._on_github()
        except (RetryLater, StopRun) as error:
            if str(error) not in self._outcome.errors:
                self._outcome.errors.append(str(error))
        if self._settings.slack_webhook_url and not self._outcome.dry_run:
            self._tell_slack(self._settings.slack_webhook_url)

    def _on_file(self) -> None:
        assert self._bench.files.issues
        file = read_tracker(self._bench.files.issues)
        tracker = self._bench.offline(file, replayed=self._trigger.numbers)
        self.repository, rules = tracker.repository, self._bench.rules(tracker)
        start = file.issues[0].created_at if self._trigger.numbers else start_of(rules, tracker.now())
        due = self._select(tracker, rules, start)
        self._work(self._bench.pipeline(tracker, tracker, rules, start, many=len(due) > 1), due)
        self._outcome.searched = tracker.searched

    def _on_github(self) -> None:
        from triage.flow import archive as reading
        from triage.flow.cache import Cache
        from triage.tracker.github.writer import Writer

        bench, settings, trigger = self._bench, self._settings, self._trigger
        single = len(trigger.numbers) == 1
        if trigger.kind in ("opened", "named"):
            self._warm_up()
        cache = Cache(settings.cache_dir, f"{settings.github_api_url}/{settings.repo}")
        # GitHub does not let runs for issues and comments keep a cache, so they spend no time saving one.
        bench.cleanup.callback(cache.close, save=trigger.kind not in ("opened", "appeal"))
        github = (
            bench.github(trigger.numbers[0], reading.changed_since(cache.progress))
            if single
            else bench.github()
        )
        self.repository, rules = github.repository, bench.rules(github)
        if cache.problem:
            bench.warn(cache.problem)
        start = start_of(rules, github.now())
        due = self._select(github, rules, start)
        if due and trigger.kind == "opened" and not github.has_points(SINGLE_RUN_RESERVE):
            bench.warn("GitHub's rate limit is running low, so this issue is left to the next sweep.")
            self._outcome.left, due = [history.issue.number for history in due], []

        pages = reading.SINGLE_RUN_PAGES if single else reading.SWEEP_PAGES
        reserve = SWEEP_RESERVE + POINTS_AN_ISSUE * len(due)
        archive = reading.GitHubArchive(github, cache, rules, bench.deadline, pages, reserve, bench.progress)
        pipeline = bench.pipeline(github, archive, rules, start, many=len(due) > 1)
        writer = None if self._outcome.dry_run else Writer(github, rules.labels)
        pipeline.apply = writer.apply if writer else None
        self._work(pipeline, due)
        self._wrap_up(pipeline, archive if cache.persists else None, writer)
        self._outcome.searched = archive.searched

    def _warm_up(self) -> None:
        if self._settings.provider != "local":
            self._bench.messages.warm_up()

    def _select(self, tracker: Tracker, rules: Rules, start: datetime) -> list[History]:
        since = self._settings.since_at(tracker.now())
        due, self._outcome.skipped = select(self._trigger, tracker, rules, start, since)
        limit = max(self._settings.max_issues, len(self._trigger.numbers))
        if left := [history.issue.number for history in due[limit:]]:
            self._outcome.left += left
            self._bench.warn(f"More issues are due than `max-issues` ({limit}) allows.")
        return due[:limit]

    def _work(self, pipeline: Pipeline, due: list[History]) -> None:
        pipeline.named = self._trigger.kind == "named"
        if any(pipeline.named or needs_verdict(history) for history in due):
            self._warm_up()
        with self._bench.progress("Triaging") as advance:
            pipeline.run(due, advance)

    def _wrap_up(self, pipeline: Pipeline, archive: GitHubArchive | None, writer: Writer | None) -> None:
        outcome, tracker, rules = self._outcome, pipeline.tracker, pipeline.rules
        if writer and (outcome.left or outcome.failures) and not outcome.errors:
            writer.label_ids([rules.labels.mark])  # fixes the start, so that what is left is caught up with
        if self._trigger.numbers:
            self._digest = alert(outcome, rules)
            return
        if writer and self._settings.slack_webhook_url:
            scheduled = self._trigger.kind == "schedule"
            window = window_of(self._trigger.cron, self._bench.deadline.started) if scheduled else None
            self._digest = digest_of(tracker, rules, outcome, window)
        if archive and not outcome.failed and self._bench.deadline.left:
            try:
                archive.update()  # only sweeps can save the cache, so they fill it even when nothing is due
            except (RetryLater, StopRun) as error:
                self._bench.warn(f"The cache was not brought up to date. {error}")

    def _tell_slack(self, url: str) -> None:
        digest = self._digest or Digest()
        if digest.has_news or (not self._trigger.numbers and (self._outcome.failed or self._outcome.left)):
            from triage.report import slack

            message = slack.compose(
                digest, self._outcome, self.repository, self._settings.run_url, self._bench.hide
            )
            try:
                slack.post(url, message, self._bench.deadline)
            except RetryLater as error:
                self._outcome.errors.append(str(error))

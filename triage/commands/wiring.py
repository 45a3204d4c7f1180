"""Wires a run together: the tracker, its rules, the evidence and the judge."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from triage.commands.local_files import LocalFiles
from triage.core import config
from triage.core.clock import Deadline
from triage.core.errors import FixInput, RetryLater, StopRun
from triage.core.history import Rules
from triage.core.labels import Vocabulary
from triage.core.models import Outcome
from triage.core.progress import ShowProgress, no_progress
from triage.core.settings import Settings
from triage.core.snapshots import Repository
from triage.evidence.issues.embedding import Embedder, default_model_folder, fetch_model
from triage.flow.gather import Gatherer
from triage.flow.recent import RecentCloses
from triage.flow.steps import Pipeline
from triage.judges.base import Judge
from triage.judges.claude.judge import ClaudeJudge
from triage.judges.claude.messages import Messages
from triage.tracker.base import Archive, Tracker
from triage.tracker.file.format import TrackerFile
from triage.tracker.file.replay import OfflineTracker, labels_in

if TYPE_CHECKING:
    from triage.tracker.github.reader import GitHub


@dataclass
class Workbench:
    """Everything that a command needs from its front. Closing it saves the cache and stops the workers."""

    settings: Settings
    deadline: Deadline
    hide: Callable[[str], str]  # takes secrets out of text
    files: LocalFiles = field(default_factory=LocalFiles)
    progress: ShowProgress = no_progress

    def __post_init__(self) -> None:
        self.outcome = Outcome(dry_run=self.settings.dry_run or self.settings.provider == "local")
        self.messages = Messages(self.settings, self.deadline)
        self.cleanup = ExitStack()
        self.cleanup.callback(self.messages.close)

    def warn(self, message: str) -> None:
        if message not in self.outcome.warnings:
            self.outcome.warnings.append(message)

    def github(self, issue: int | None = None, changed_since: datetime | None = None) -> GitHub:
        from triage.tracker.github.reader import GitHub
        from triage.tracker.github.transport import Transport

        settings = self.settings
        assert settings.repo, "both fronts require a source"
        if not settings.github_token:
            raise FixInput("There is no GitHub token. Set the `github-token` input, or GITHUB_TOKEN.")
        transport = Transport(
            settings.github_api_url, settings.github_graphql_url, settings.github_token, self.deadline
        )
        path = (settings.config or config.DEFAULT_PATH).removeprefix("./")
        github = GitHub(transport, settings.repo, self.deadline.clock, self.warn, path, issue, changed_since)
        if path != config.DEFAULT_PATH and github.repository.config is None:
            raise FixInput(
                f"The config {path} is not on the default branch. Add it, or correct the `config` input."
            )
        github.repository = self.files.over(github.repository)
        return github

    def offline(
        self, file: TrackerFile, replayed: Collection[int], source: GitHub | None = None
    ) -> OfflineTracker:
        """`source` is the repository that the file was downloaded from."""
        if source:
            return OfflineTracker(file, source.repository, self.files.paths or source.tree()[0], replayed)
        repository = Repository(self.files.issues.name if self.files.issues else "", labels=labels_in(file))
        return OfflineTracker(file, self.files.over(repository), self.files.paths, replayed)

    def rules(self, tracker: Tracker, policy: config.Config | None = None) -> Rules:
        name = str(self.files.config or self.settings.config or config.DEFAULT_PATH)
        policy = policy or config.parse_config(tracker.repository.config, name)
        return Rules(
            tracker.repository, policy, Vocabulary(tracker.repository, policy), tracker.is_maintainer
        )

    def pipeline(
        self, tracker: Tracker, archive: Archive, rules: Rules, start: datetime, many: bool
    ) -> Pipeline:
        """A dry one. Whoever may write gives it `apply`."""
        embedder = Embedder(self._model_folder)
        judge: Judge
        if self.settings.provider == "local":
            from triage.judges.local.judge import LocalJudge

            judge = LocalJudge(embedder, rules.labels)
        else:
            judge = ClaudeJudge(
                self.messages, self.settings.model, self.settings.duplicate_model, rules.config, many
            )
        gatherer = Gatherer(tracker, archive, embedder, self.files.checkout, self.files.paths)
        return Pipeline(
            tracker, rules, gatherer, judge, RecentCloses(tracker, rules), start, self.deadline, self.outcome
        )

    def _model_folder(self) -> Path:
        if self.files.model:
            return self.files.model
        try:
            with self.progress("Downloading the embedding model") as advance:
                return fetch_model(default_model_folder(), advance)
        except RetryLater as error:
            raise StopRun(str(error)) from None

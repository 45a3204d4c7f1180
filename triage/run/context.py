"""The one place that builds clients and joins them: the tracker, the evidence, the judge and the writer."""

from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from triage.github.labels import LabelStore
from triage.github.opening import open_repository
from triage.github.reader import GitHub
from triage.github.transport import Transport
from triage.github.writer import DryRun, GitHubWriter, Writer
from triage.judge.base import Judge
from triage.judge.claude.judge import ClaudeJudge, Sender
from triage.judge.claude.messages import Messages
from triage.judge.local.judge import LocalJudge
from triage.judge.meter import Meter
from triage.model.clock import Deadline
from triage.model.errors import FixInput, RetryNextRun, StopRun
from triage.model.issues import Issue
from triage.model.progress import ShowProgress, no_progress
from triage.model.repository import Repository
from triage.model.settings import Settings
from triage.model.tracker import Tracker
from triage.project import config
from triage.project.project import Project
from triage.replay.format import TrackerFile
from triage.replay.tracker import Replay, labels_in
from triage.rules.states import Scope
from triage.run.assess import Assessor
from triage.run.cache import IndexCache
from triage.run.flow import Steps
from triage.run.gather import Gatherer
from triage.run.index_loader import IndexLoader
from triage.run.local_files import LocalFiles
from triage.run.outcome import Outcome
from triage.run.reread import Refresher
from triage.run.start import Start
from triage.run.write import Applier
from triage.search.issues.embedding import Embedder, default_model_folder, fetch_model

MAX_CONTESTED = 30  # labels whose use is counted


class Context:
    """Everything that a command needs from its front. `cleanup` saves the cache and stops the workers."""

    def __init__(
        self,
        settings: Settings,
        deadline: Deadline,
        hide: Callable[[str], str],
        files: LocalFiles,
        progress: ShowProgress = no_progress,
    ) -> None:
        self.settings = settings
        self.deadline = deadline
        self.hide = hide  # takes secrets out of text
        self.files = files
        self.progress = progress
        self.local = settings.provider == "local"
        self.dry_run = settings.dry_run or self.local
        self.meter = Meter()
        self.messages = Messages(settings, deadline, self.meter)
        self.cleanup = ExitStack()
        self.cleanup.callback(self.messages.close)
        self._warnings: list[str] = []

    def warn(self, message: str) -> None:
        self._warnings.append(message)

    def outcome(self, *parts: Outcome) -> Outcome:
        """The parts, with what the clients have warned of and spent."""
        own = Outcome(warnings=tuple(self._warnings), usage=self.meter.total, dry_run=self.dry_run)
        return Outcome.total([own, *parts])

    def github(self, issue: int | None = None, changed_since: datetime | None = None) -> GitHub:
        settings = self.settings
        assert settings.repo, "both fronts require a source"
        if not settings.github_token:
            raise FixInput("There is no GitHub token. Set the `github-token` input, or GITHUB_TOKEN.")
        urls = settings.github_api_url, settings.github_graphql_url
        transport = Transport(*urls, settings.github_token, settings.repo, self.deadline)
        path = (settings.config or config.DEFAULT_PATH).removeprefix("./")
        opening = open_repository(transport, self.warn, path, settings.workflow, issue, changed_since)
        if path != config.DEFAULT_PATH and opening.repository.config is None:
            raise FixInput(
                f"The config {path} is not on the default branch. Add it, or correct the `config` input."
            )
        opening = replace(opening, repository=self.files.over(opening.repository))
        return GitHub(transport, opening, self.deadline.clock, self.warn)

    def replay(
        self, file: TrackerFile, replayed: Collection[int], source: GitHub | None = None
    ) -> tuple[Replay, Repository]:
        """`source` is the repository that the file was downloaded from."""
        if source:
            return Replay(file, self.files.paths or source.tree()[0], replayed), source.repository
        repository = Repository(self.files.issues.name if self.files.issues else "", labels=labels_in(file))
        return Replay(file, self.files.paths, replayed), self.files.over(repository)

    def cache(self, save: bool) -> IndexCache:
        cache = IndexCache(self.settings.cache_dir, f"{self.settings.github_api_url}/{self.settings.repo}")
        self.cleanup.callback(cache.close, save=save)
        if cache.problem:
            self.warn(cache.problem)
        return cache

    def project(self, repository: Repository, github: GitHub | None = None) -> Project:
        """With `github`, use settles a choice between two labels."""
        name = str(self.files.config or self.settings.config or config.DEFAULT_PATH)
        project = Project(repository, config.parse_config(repository.config, name))
        if github and project.labels.contested:
            return project.with_labels(uses=github.label_uses(project.labels.contested[:MAX_CONTESTED]))
        return project

    def writer(self, github: GitHub, project: Project, start: Start) -> GitHubWriter:
        told_by_age = not start.recovered and not (start.first_run and project.mark_label)
        stored_dates = project.stored_dates if told_by_age else replace(project.stored_dates, since=start.at)
        return GitHubWriter(
            github.transport, project.repository, LabelStore(github.transport, project, stored_dates)
        )

    def assessor(
        self,
        tracker: Tracker,
        project: Project,
        archive: IndexLoader,
        issues: Sequence[Issue],
        sender: Sender | None = None,
    ) -> Assessor:
        """`issues` are those that it will be asked about, in order."""
        embedder, settings = Embedder(self._model_folder), self.settings
        judge: Judge = (
            LocalJudge(embedder)
            if self.local
            else ClaudeJudge(
                sender or self.messages, settings.model, settings.duplicate_model, project, len(issues) > 1
            )
        )
        files = self.files.checkout, self.files.paths
        return Assessor(
            tracker,
            project,
            Gatherer(tracker, project, archive, embedder, *files, self.local, issues),
            judge,
        )

    def applier(
        self, tracker: Tracker, project: Project, scope: Scope, writer: Writer | None, replay: bool = False
    ) -> Applier:
        """Without a writer, a dry run."""
        refresher = Refresher(tracker, project, scope, self.deadline.clock if writer else None, replay)
        return Applier(refresher, writer or DryRun())

    def steps(
        self, assessor: Assessor, scope: Scope, writer: Writer | None = None, replay: bool = False
    ) -> Steps:
        applier = self.applier(assessor.tracker, assessor.project, scope, writer, replay)
        return Steps(assessor, applier.refresher, applier, self.meter)

    def _model_folder(self) -> Path:
        if self.files.model:
            return self.files.model
        try:
            with self.progress("Downloading the embedding model") as advance:
                return fetch_model(default_model_folder(), advance)
        except RetryNextRun as error:
            raise StopRun(str(error)) from None

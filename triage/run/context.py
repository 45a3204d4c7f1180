"""What a command is given by the action or the command line: its settings, its clients and its user."""

from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from triage.github.first_read import read_repository, read_shared_config
from triage.github.labels import LabelStore
from triage.github.reader import GitHub
from triage.github.transport import Transport
from triage.github.writer import GitHubWriter
from triage.judge.claude.messages import Messages
from triage.model.clock import Deadline
from triage.model.errors import FixInput, OutOfTime, PauseRun, StopRun
from triage.model.progress import ShowProgress, no_progress
from triage.model.repository import Repository
from triage.model.settings import Settings
from triage.model.tracker import Tracker
from triage.project import config
from triage.project.project import Project
from triage.replay.format import TrackerFile
from triage.replay.tracker import Replay, labels_in
from triage.run.cache import IndexCache
from triage.run.local_files import LocalFiles
from triage.run.outcome import Outcome
from triage.search.issues.embedding import Embedder

MAX_CONTESTED = 30  # labels whose use is counted
LAST_POINTS = 25  # of GitHub's rate limit: enough to finish the issue in hand and to report


@dataclass(frozen=True, kw_only=True)
class Console:
    """How a command speaks to whoever waits for it."""

    hide: Callable[[str], str] = str  # takes secrets out of text
    say: Callable[[str], None] = lambda text: None
    say_in_terminal: Callable[[str], None] = lambda text: None  # what a workflow's log does without
    confirm_cost: Callable[[str], None] = lambda text: None  # raises if they will not pay
    progress: ShowProgress = no_progress


@dataclass(kw_only=True)
class Context:
    settings: Settings
    deadline: Deadline
    files: LocalFiles
    console: Console
    connect_to_github: Callable[[], Transport]
    messages: Messages
    embedder: Embedder
    cleanup: ExitStack = field(default_factory=ExitStack)  # saves the caches and stops the workers
    _warnings: list[str] = field(default_factory=list)
    _config_path: str = config.DEFAULT_PATH  # in the repository
    _config: config.Config | None = None

    @property
    def local(self) -> bool:
        return self.settings.provider == "local"

    @property
    def dry_run(self) -> bool:
        return self.settings.dry_run or self.local

    @property
    def progress(self) -> ShowProgress:
        return self.console.progress

    def warn(self, message: str) -> None:
        self._warnings.append(message)

    def outcome(self, *parts: Outcome) -> Outcome:
        """Adds up the parts, with what the clients have warned of and spent."""
        own = Outcome(warnings=tuple(self._warnings), usage=self.messages.meter.total, dry_run=self.dry_run)
        return Outcome.total([own, *parts])

    def why_stop(self, tracker: Tracker) -> StopRun | None:
        """Returns why the run must take no further issue, if it must not."""
        if self.deadline.interrupted:
            return StopRun("The run was cancelled.")
        if not tracker.has_points(LAST_POINTS):
            return PauseRun("GitHub's rate limit is nearly used up.")
        if not self.deadline.left:
            return OutOfTime("The run reached its `time-limit`.")
        return None

    @cached_property
    def _transport(self) -> Transport:
        return self.connect_to_github()

    def github(self, issue: int | None = None, changed_since: datetime | None = None) -> GitHub:
        """Reads the repository. With `issue`, the same request brings that issue and the latest changes."""
        transport, path = self._transport, config.DEFAULT_PATH
        if self.settings.config:
            path = self.settings.config.removeprefix("./")
        first_read = read_repository(transport, self.warn, path, self.settings.workflow, issue, changed_since)
        if path != config.DEFAULT_PATH and first_read.repository.config is None:
            raise FixInput(
                f"The config {path} is not on the default branch. Add it, or correct the `config` input. "
                "For a file in another repository, name it under `extends` in this one's config."
            )
        self._config_path = first_read.config_path
        first_read = replace(first_read, repository=self.files.over(first_read.repository))
        return GitHub(transport, first_read, self.deadline.clock, self.warn)

    def replay(
        self, file: TrackerFile, replayed: Collection[int], source: GitHub | None = None
    ) -> tuple[Replay, Repository]:
        """Returns a file as a tracker. `source` is the repository that it was downloaded from."""
        if source:
            return Replay(file, self.files.paths or source.tree()[0], replayed), source.repository
        repository = Repository(self.files.issues.name if self.files.issues else "", labels=labels_in(file))
        return Replay(file, self.files.paths, replayed), self.files.over(repository)

    def project(self, repository: Repository, github: GitHub | None = None) -> Project:
        """Reads the repository's config. With `github`, their use settles a choice between two labels."""
        self._config = self._config or self._read_config(repository)
        project = Project(repository, self._config)
        if github and project.labels.contested:
            return project.with_labels(uses=github.label_uses(project.labels.contested[:MAX_CONTESTED]))
        return project

    def _read_config(self, repository: Repository) -> config.Config:
        """Returns the config, with the shared one that it extends, and says which files those are."""
        say, local_file = self.console.say_in_terminal, self.files.config_in_use
        if local_file:
            say(f"Config: {local_file}.")
        elif repository.config is not None:
            say(f"Config: {self._config_path} on the default branch of {repository.name}.")
        else:
            say("Config: none, so the defaults apply.")
        if other := self.files.different_config(repository.config):
            say(f"This clone has a different config, which is not read. To use it, add --config {other}")

        def read_shared(file: config.SharedFile) -> str:
            say(f"Shared config: {file}.")
            return read_shared_config(self._transport, file)

        return config.parse_config(
            repository.config,
            name=str(local_file or self._config_path),
            read_shared=read_shared if self.settings.repo else None,
        )

    def index_cache(self, *, save: bool) -> IndexCache:
        cache = IndexCache(self.settings.cache_dir, f"{self.settings.github_api_url}/{self.settings.repo}")
        self.cleanup.callback(cache.release, save=save)
        if cache.problem:
            self.warn(cache.problem)
        return cache

    def writer(self, github: GitHub, project: Project, start: datetime | None) -> GitHubWriter:
        """Returns a writer that stores the start in the mark's description, unless one is there already."""
        dates = replace(project.stored_dates, since=project.stored_dates.since or start)
        return GitHubWriter(
            github.transport, project.repository, LabelStore(github.transport, project, dates)
        )

"""Wires a run together: the tracker, its rules, the evidence and the judge."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from triage import config
from triage.clock import Deadline
from triage.errors import FixInput, RetryLater, StopRun
from triage.evidence import codeowners
from triage.evidence.embedding import Embedder, default_model_folder, fetch_model
from triage.evidence.gather import Gatherer
from triage.inputs import MB, read_text
from triage.judges.base import Judge
from triage.judges.claude import ClaudeJudge
from triage.judges.messages import Messages
from triage.models import Outcome
from triage.pipeline import Pipeline
from triage.policy.history import Rules
from triage.policy.labels import Vocabulary
from triage.progress import ShowProgress, no_progress
from triage.recent import RecentCloses
from triage.settings import Settings
from triage.snapshots import Repository
from triage.tracker.base import Archive, Tracker
from triage.tracker.file import TrackerFile
from triage.tracker.offline import OfflineTracker, labels_in

if TYPE_CHECKING:
    from triage.tracker.github import GitHub

MAX_TREE_BYTES = 64 * MB


@dataclass(frozen=True)
class LocalFiles:
    """What is read from disk in place of, or beside, the repository."""

    issues: Path | None = None
    checkout: Path | None = None
    tree: Path | None = None
    codeowners: Path | None = None
    config: Path | None = None
    model: Path | None = None

    def text(self, given: Path | None, places: Collection[str], limit: int, remote: str | None) -> str | None:
        """A file named outright wins. A tracker file has no repository, so its checkout stands in."""
        if not given and self.issues and self.checkout:
            paths = (self.checkout / place for place in places)
            inside = self.checkout.resolve()
            given = next(
                (p for p in paths if p.is_file() and p.resolve() == inside / p.relative_to(self.checkout)),
                None,
            )
        return read_text(given, limit) if given else remote

    def paths(self) -> list[str]:
        lines = read_text(self.tree, MAX_TREE_BYTES).splitlines() if self.tree else ()
        if self.tree and not any(lines):
            raise FixInput(f"{self.tree} lists no paths. Fill it with `git ls-files`.")
        paths = (line.strip().replace("\\", "/").removeprefix("./") for line in lines)
        return list(dict.fromkeys(path for path in paths if path and not path.endswith("/")))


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
        from triage.tracker.github import GitHub
        from triage.tracker.transport import Transport

        settings = self.settings
        if not settings.repo:
            raise FixInput("Name the source: --repo OWNER/NAME or --issues FILE.")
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
        github.repository = self._with_local_files(github.repository)
        return github

    def offline(
        self, file: TrackerFile, replayed: Collection[int], source: GitHub | None = None
    ) -> OfflineTracker:
        """`source` is the repository that the file was downloaded from."""
        if source:
            return OfflineTracker(file, source.repository, self.files.paths() or source.tree()[0], replayed)
        repository = Repository(self.files.issues.name if self.files.issues else "", labels=labels_in(file))
        return OfflineTracker(file, self._with_local_files(repository), self.files.paths(), replayed)

    def _with_local_files(self, repository: Repository) -> Repository:
        files = self.files
        return replace(
            repository,
            config=files.text(files.config, [config.DEFAULT_PATH], config.MAX_BYTES, repository.config),
            codeowners=files.text(
                files.codeowners, codeowners.LOCATIONS, codeowners.MAX_BYTES, repository.codeowners
            ),
        )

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
            from triage.judges.preview import LocalJudge

            judge = LocalJudge(embedder, rules.labels)
        else:
            judge = ClaudeJudge(
                self.messages, self.settings.model, self.settings.duplicate_model, rules.config, many
            )
        gatherer = Gatherer(tracker, archive, embedder, self.files.checkout, self.files.paths())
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

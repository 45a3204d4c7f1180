"""What is read from disk in place of, or beside, the repository."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from triage.model.errors import FixInput
from triage.model.repository import Repository
from triage.model.user_files import MB, listed_path, read_text
from triage.project import codeowners, config

MAX_TREE_BYTES = 64 * MB


@dataclass(frozen=True)
class LocalFiles:
    issues: Path | None = None
    checkout: Path | None = None
    tree: Path | None = None
    codeowners: Path | None = None
    config: Path | None = None
    model: Path | None = None

    def over(self, repository: Repository) -> Repository:
        """Returns the repository with the local config and CODEOWNERS in place of its own."""
        return replace(
            repository,
            config=self._text(self.config, [config.DEFAULT_PATH], config.MAX_BYTES, repository.config),
            codeowners=self._text(
                self.codeowners, codeowners.LOCATIONS, codeowners.MAX_BYTES, repository.codeowners
            ),
        )

    def _text(self, given: Path | None, places: Sequence[str], limit: int, remote: str | None) -> str | None:
        """Returns a file's text. A named file wins; beside a tracker file, the checkout's comes next."""
        if not given and self.issues and self.checkout:
            paths = (self.checkout.resolve() / place for place in places)  # none may be a link
            given = next((path for path in paths if path.is_file() and path.resolve() == path), None)
        return read_text(given, limit) if given else remote

    @cached_property
    def paths(self) -> list[str]:
        """The paths in the `--tree` file."""
        lines = read_text(self.tree, MAX_TREE_BYTES).splitlines() if self.tree else ()
        paths = dict.fromkeys(path for path in map(listed_path, lines) if path and not path.endswith("/"))
        if self.tree and not paths:
            raise FixInput(f"{self.tree} lists no paths. Fill it with `git ls-files`.")
        return list(paths)

"""What is read from disk in place of, or beside, the repository."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from triage.model.errors import FixInput
from triage.model.repository import Repository
from triage.model.user_files import MB, listed_path, read_text
from triage.project import codeowners, config

MAX_TREE_BYTES = 64 * MB
CONFIG_PLACES = (config.DEFAULT_PATH, ".github/triage.yaml")


@dataclass(frozen=True)
class LocalFiles:
    issues: Path | None = None
    checkout: Path | None = None
    tree: Path | None = None
    codeowners: Path | None = None
    config: Path | None = None
    model: Path | None = None
    clone: Path | None = None  # where the user stands; its config is only compared with the one in use

    def over(self, repository: Repository) -> Repository:
        """Returns the repository with the local config and CODEOWNERS in place of its own."""
        if self.config_in_use:
            repository = replace(repository, config=read_text(self.config_in_use, config.MAX_BYTES))
        if owners := self._in_use(self.codeowners, codeowners.LOCATIONS):
            repository = replace(repository, codeowners=read_text(owners, codeowners.MAX_BYTES))
        return repository

    @property
    def config_in_use(self) -> Path | None:
        return self._in_use(self.config, CONFIG_PLACES)

    def _in_use(self, given: Path | None, places: Sequence[str]) -> Path | None:
        """Returns the file to read. A named file wins; beside a tracker file, the checkout's comes next."""
        if not given and self.issues and self.checkout:
            return _first_file(self.checkout, places)
        return given

    def different_config(self, text: str | None) -> Path | None:
        """Returns the clone's config, if it differs from the text in use and the user has named no other."""
        path = _first_file(self.clone, CONFIG_PLACES) if self.clone and not self.config else None
        with suppress(FixInput):  # one that cannot be read differs too
            if path and _lines(read_text(path, config.MAX_BYTES)) == _lines(text or ""):
                return None
        return path

    @cached_property
    def paths(self) -> list[str]:
        """The paths in the `--tree` file."""
        lines = read_text(self.tree, MAX_TREE_BYTES).splitlines() if self.tree else ()
        paths = dict.fromkeys(path for path in map(listed_path, lines) if path and not path.endswith("/"))
        if self.tree and not paths:
            raise FixInput(f"{self.tree} lists no paths. Fill it with `git ls-files`.")
        return list(paths)


def _first_file(folder: Path, places: Sequence[str]) -> Path | None:
    """Returns the first of the places that holds a file, and not a link to one."""
    paths = (folder.resolve() / place for place in places)
    return next((path for path in paths if path.is_file() and path.resolve() == path), None)


def _lines(text: str) -> list[str]:
    return text.removeprefix("\ufeff").strip().splitlines()

"""Chooses where the workflow and the config go, and writes them unless a file is there already."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from triage.model.errors import FixInput
from triage.model.user_files import MB, read_text, write_whole
from triage.project.config import DEFAULT_PATH
from triage.setup.init import workflows

WORKFLOW_NAMES = ("triage", "issue-triage", "issue-triage-action")


@dataclass(frozen=True)
class ProposedFile:
    """A file that `init` writes, or only shows."""

    path: str
    text: str
    left_for: str | None = None  # the file that is there already, so that this one is not written


def config_file(clone: Path, text: str, *, given: Path | None, is_on_github: bool) -> ProposedFile:
    """Returns the config to propose. `given` is the one that `--config` names."""
    path = clone / DEFAULT_PATH
    for existing in (given, path, path.with_suffix(".yaml")):
        if existing and os.path.lexists(existing):
            return ProposedFile(str(path), text, left_for=str(existing))
    if is_on_github:
        return ProposedFile(str(path), text, left_for="the config on the default branch")
    return ProposedFile(str(path), text)


def workflow_file(clone: Path, text: str, *, on_github: Mapping[str, str]) -> ProposedFile:
    """Returns the workflow to propose. `on_github` has the text of the default branch's workflows, by name.

    Many projects have a triage.yml that does something else, so it takes the first name that is free.
    """
    folder = clone / workflows.FOLDER
    on_disk = _read_folder(folder)
    taken = {Path(name).stem.lower(): name for name in (*on_github, *on_disk)}
    stem = next((stem for stem in WORKFLOW_NAMES if stem not in taken), WORKFLOW_NAMES[0])
    running = workflows.running_the_action(on_disk) + workflows.running_the_action(on_github)
    existing = running[0] if running else taken.get(stem)
    return ProposedFile(
        path=str(folder / f"{stem}.yml"),
        text=text,
        left_for=f"the workflow {existing}" if existing else None,
    )


def write(file: ProposedFile) -> None:
    """Writes the file, and creates the folders above it."""
    path = Path(file.path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FixInput(f"Cannot create {path.parent}: {error.strerror}.") from None
    write_whole(path, file.text.encode())


def _read_folder(folder: Path) -> dict[str, str]:
    """Returns the text of each entry by name. One that cannot be read is empty, since its name is taken."""
    try:
        paths = list(folder.iterdir())
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise FixInput(f"Cannot read {folder}: {error.strerror}.") from None
    texts = {}
    for path in paths:
        try:
            texts[path.name] = read_text(path, MB) if path.is_file() else ""
        except FixInput:
            texts[path.name] = ""
    return texts

"""The container runs as root, and what it leaves in the workspace would break the runner's next checkout."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path


def hand_back(paths: Sequence[Path]) -> None:
    """Makes them readable, and gives them and their new folders to the owner of the folder above."""
    with suppress(OSError):
        present = [path for path in paths if path.exists() and not path.is_symlink()]
        for path in present:
            path.chmod(0o755 if path.is_dir() else 0o644)
        above = list(paths[0].absolute().parents)
        owned = next((folder for folder in above if folder.stat().st_uid), None)
        if owned and _is_root():
            for path in (*above[: above.index(owned)], *present):
                os.lchown(path, owned.stat().st_uid, owned.stat().st_gid)


def _is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0

"""Gives the files that the action leaves in the workspace to the runner's user.

The container runs as root, and files that root owns would break the runner's next checkout.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path


def give_to_runner(paths: Sequence[Path]) -> None:
    """Makes the paths readable, and gives them to the owner of the nearest folder above that is not root's.

    Root's folders between that one and the first path are given too.
    """
    with suppress(OSError):
        present = [path for path in paths if path.exists() and not path.is_symlink()]
        for path in present:
            path.chmod(0o755 if path.is_dir() else 0o644)
        if not _is_root():
            return
        roots_folders: list[Path] = []
        for folder in paths[0].absolute().parents:
            owner = folder.stat()
            if owner.st_uid != 0:
                for path in (*roots_folders, *present):
                    os.lchown(path, owner.st_uid, owner.st_gid)
                return
            roots_folders.append(folder)


def _is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0

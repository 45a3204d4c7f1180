"""Lists and reads a checkout without following a link out of it."""

from __future__ import annotations

import os
import stat
from pathlib import Path

MAX_FILE_BYTES = 1_000_000  # anything larger is data or generated


def list_files(checkout: Path) -> list[str]:
    """Returns the regular files under `checkout` as sorted relative POSIX paths, without links or `.git`."""
    files: list[str] = []
    folders = [""]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(checkout / folder) as entries:
                for entry in entries:
                    # A name with a line break or undecodable bytes could not be shown or sent.
                    if entry.name == ".git" or not entry.name.isprintable():
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(f"{folder}{entry.name}/")
                    elif entry.is_file(follow_symlinks=False):
                        files.append(folder + entry.name)
        except OSError:
            continue  # an unreadable folder only makes the evidence thinner
    return sorted(files)


class Checkout:
    """Reads the text files of a checkout. Paths may come from elsewhere, so none is trusted."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._real_folders = {"": True}

    def size(self, path: str) -> int:
        """Returns the size of a file that may be read, or else 0."""
        if not self._is_real_folder(path.rpartition("/")[0]) or path.startswith("/") or "\\" in path:
            return 0
        try:
            status = os.lstat(f"{self._root}/{path}")
        except (OSError, ValueError):
            return 0
        return status.st_size if stat.S_ISREG(status.st_mode) and status.st_size <= MAX_FILE_BYTES else 0

    def read(self, path: str, limit: int) -> str:
        """Returns the first `limit` bytes of a text file; "" for a link or a special, huge or binary file."""
        if not self.size(path):
            return ""
        try:
            with open(f"{self._root}/{path}", "rb", buffering=0) as file:  # noqa: PTH123 (Path is slower)
                data = file.read(limit)
        except OSError:
            return ""
        return "" if b"\0" in data else data.decode(errors="replace")

    def _is_real_folder(self, folder: str) -> bool:
        """Returns whether the folder is reached from the root with no link, `..` or `.git` on the way."""
        if folder not in self._real_folders:
            parent, _, name = folder.rpartition("/")
            self._real_folders[folder] = (
                name not in ("", "..", ".git")
                and self._is_real_folder(parent)
                and not os.path.islink(f"{self._root}/{folder}")  # noqa: PTH114
            )
        return self._real_folders[folder]

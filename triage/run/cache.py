"""The index on disk. It is used only if it is exactly as a run for this repository left it."""

from __future__ import annotations

import hashlib
import shutil
import sqlite3
import zlib
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import AwareDatetime, BaseModel, ValidationError

from triage.search.issues.index import FORMAT, IssueIndex


class CacheState(BaseModel):
    """How much of the tracker the index holds."""

    newest: AwareDatetime | None = None  # every change up to here is in
    cursor: str | None = None  # where the walk to older issues goes on
    complete: bool = False
    closed_by_us: set[int] = set()  # left out of the index, but counted
    checked_down_to: int | None = None  # where the check for deleted issues goes on
    start: AwareDatetime | None = None  # in case the mark label is deleted


class _Manifest(BaseModel):
    format: int
    repository_id: str
    progress: CacheState
    checksums: dict[str, int]


class IndexCache:
    def __init__(self, directory: Path | None, key: str) -> None:
        self.state = CacheState()
        self.problem: str | None = None
        self.was_emptied = False  # after `state` had been read
        self._forgot = False
        self._repository_id: str | None = None
        self._folder: Path | None = None
        self._lock: BaseFileLock | None = None
        self._index: IssueIndex | None = None
        if directory is not None:
            try:
                self._open(directory, hashlib.sha256(key.casefold().encode()).hexdigest()[:16])
            except OSError as error:
                self._folder = None
                busy = isinstance(error, Timeout)
                self.problem = f"The cache is not used: {'another run has it' if busy else error.strerror}."

    def _open(self, directory: Path, name: str) -> None:
        self._folder = directory / f"issues-{name}"
        directory.mkdir(parents=True, exist_ok=True)
        lock = self._folder.with_suffix(".lock")
        for path in (lock, self._folder):
            if path.is_symlink():
                path.unlink()
        self._lock = FileLock(lock, blocking=False)
        self._lock.acquire()
        try:
            manifest = _Manifest.model_validate_json((self._folder / "manifest.json").read_bytes())
            if manifest.format == FORMAT and manifest.checksums == self._checksums():
                self.state, self._repository_id = manifest.progress, manifest.repository_id
                return
        except (OSError, ValidationError):
            pass
        self._empty()

    @property
    def persists(self) -> bool:
        return self._folder is not None

    def _empty(self) -> None:
        self.state = CacheState()
        if self._folder:
            if self._folder.is_file():
                self._folder.unlink()
            shutil.rmtree(self._folder, ignore_errors=True)
            (self._folder / "index").mkdir(parents=True)

    def _checksums(self) -> dict[str, int]:
        assert self._folder
        sums = {}
        for path in (self._folder / "index").rglob("*"):
            if path.is_symlink():
                raise OSError(f"{path} is a link")
            if path.is_file():
                checksum = 0
                with path.open("rb") as file:
                    while chunk := file.read(1 << 20):
                        checksum = zlib.crc32(chunk, checksum)
                sums[path.relative_to(self._folder).as_posix()] = checksum
        return sums

    def claim(self, repository_id: str, now: datetime) -> None:
        """Empties the cache if another repository of this name left it, or if it is dated in the future."""
        future = self.state.newest is not None and (self.state.newest - now).days > 0
        ours = self._repository_id in (None, repository_id) and not future
        if not ours:
            self._empty()
            self.was_emptied = True
        self._repository_id = repository_id

    @property
    def index(self) -> IssueIndex:
        if self._index is None:
            self._index = IssueIndex(self._folder and self._folder / "index")
        return self._index

    def forget(self, numbers: set[int]) -> None:
        """Drops issues that are gone. The cache is then saved, whatever kind of run this is."""
        self.index.remove(numbers)
        self.state.closed_by_us -= numbers
        self._forgot |= bool(numbers)

    def release(self, save: bool) -> None:
        """Unlocks the cache, and perhaps saves it. A failed save leaves wrong checksums, and so no cache."""
        if (save or self._forgot) and self._index is not None and self._folder and self._repository_id:
            with suppress(OSError, sqlite3.Error):
                self._index.close()
                manifest = _Manifest(
                    format=FORMAT,
                    repository_id=self._repository_id,
                    progress=self.state,
                    checksums=self._checksums(),
                )
                (self._folder / "manifest.json").unlink(missing_ok=True)
                (self._folder / "manifest.json").write_text(manifest.model_dump_json())
        if self._lock:
            self._lock.release()

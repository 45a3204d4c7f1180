"""Keeps Claude's answers on disk, so that a long command that is run again pays for none of them twice."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from threading import Lock

from filelock import FileLock, Timeout

from triage.model.clock import Clock
from triage.model.errors import StopRun

KEPT_FOR = timedelta(days=30)
KEPT_IN_A_WORKFLOW = timedelta(days=7)  # others can read a workflow's cache


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def forget_old_answers(directory: Path, repo: str, clock: Clock) -> None:
    """Removes old answers from a workflow's cache. They quote issues that may since have been deleted."""
    if _folder(directory, repo).exists():
        with suppress(StopRun):  # only the commands that use the answers need the file to be sound
            AnswerCache(directory, repo, clock, KEPT_IN_A_WORKFLOW).release()


def _folder(directory: Path, repo: str) -> Path:
    return directory / f"answers-{digest(repo.casefold())[:16]}"


class AnswerCache:
    """Texts by key. One run has it at a time, so that two cannot pay for the same question."""

    def __init__(self, directory: Path, repo: str, clock: Clock, lifetime: timedelta = KEPT_FOR) -> None:
        self._folder = _folder(directory, repo)
        self._clock = clock
        self._run_lock = FileLock(self._folder / "lock", blocking=False)
        self._thread_lock = Lock()
        with self._in_use():
            for path in (self._folder, self._folder / "lock", self._folder / "kept.sqlite"):
                if path.is_symlink():  # a checkout may have put it there
                    path.unlink()
            self._folder.mkdir(parents=True, exist_ok=True)
            self._run_lock.acquire()
            self._db = sqlite3.connect(self._folder / "kept.sqlite", check_same_thread=False)
            self._db.executescript(
                "PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL;"
                "DROP TABLE IF EXISTS kept;"  # release 1.1's, which holds issues' text
                "CREATE TABLE IF NOT EXISTS answers (key PRIMARY KEY, at, answer)"
            )
            self._db.execute("DELETE FROM answers WHERE at < ?", [(clock.now() - lifetime).timestamp()])
            self._db.commit()

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        """Lets one thread at the file, and words its faults for the user."""
        try:
            with self._thread_lock:
                yield
        except Timeout:
            raise StopRun(f"Another run is using the answers in {self._folder}. Let it finish.") from None
        except (OSError, sqlite3.Error) as error:
            raise StopRun(
                f"Cannot keep Claude's answers in {self._folder} ({getattr(error, 'strerror', error)}). "
                "Choose another `cache-dir`, or delete that folder to start again."
            ) from None

    def get(self, key: str) -> str | None:
        with self._in_use():
            row = self._db.execute("SELECT answer FROM answers WHERE key = ?", [key]).fetchone()
        return str(row[0]) if row else None

    def put(self, key: str, answer: str) -> None:
        with self._in_use(), self._db:
            self._db.execute(
                "REPLACE INTO answers VALUES (?, ?, ?)", [key, self._clock.now().timestamp(), answer]
            )

    def release(self) -> None:
        with self._thread_lock:
            self._db.close()
        self._run_lock.release()

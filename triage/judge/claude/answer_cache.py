"""What has been paid for, on disk: answers, the batches under way, and what each issue was shown beside."""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from triage.judge.base import Case
from triage.model.clock import Clock
from triage.model.errors import StopRun
from triage.model.verdicts import Evidence, IssueText

KEPT_FOR = timedelta(days=29)  # as long as Anthropic keeps a batch's results
SHARED_FOR = timedelta(days=7)  # in a workflow's cache, which others can read
Kind = Literal["answer", "batch", "case"]


def digest(*parts: object) -> str:
    """Also fits a batch's `custom_id`, which takes 64 letters and digits."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def forget_old_answers(directory: Path, source: str, clock: Clock) -> None:
    """They quote issues that may have been deleted or edited since."""
    if _folder(directory, source).exists():
        with suppress(StopRun):  # only the commands that use the answers need them whole
            AnswerCache(directory, source, clock, SHARED_FOR).close()


def _folder(directory: Path, source: str) -> Path:
    return directory / f"answers-{digest(source.casefold())[:16]}"


class AnswerCache:
    """One run has it at a time, so that two cannot pay for the same question."""

    def __init__(self, directory: Path, source: str, clock: Clock, lifetime: timedelta = KEPT_FOR) -> None:
        self.folder = _folder(directory, source)
        self._clock = clock
        self._lock = FileLock(self.folder / "lock", blocking=False)
        with self._explained():
            for path in (self.folder, self.folder / "lock", self.folder / "kept.sqlite"):
                if path.is_symlink():  # a checkout may have put it there
                    path.unlink()
            self.folder.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
            self._db = sqlite3.connect(self.folder / "kept.sqlite")
            self._db.executescript(
                "PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS kept (kind, key, at, value, PRIMARY KEY (kind, key))"
            )
            self._db.execute("DELETE FROM kept WHERE at < ?", [(clock.now() - lifetime).timestamp()])
            self._db.commit()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise StopRun(f"Another run is using the answers in {self.folder}. Let it finish.") from None
        except (OSError, sqlite3.Error, zlib.error) as error:
            raise StopRun(
                f"Cannot keep Claude's answers in {self.folder} ({getattr(error, 'strerror', error)}). "
                "Choose another `cache-dir`, or delete that folder to start again."
            ) from None

    def get(self, kind: Kind, key: str) -> Any:
        with self._explained():
            row = self._db.execute(
                "SELECT value FROM kept WHERE kind = ? AND key = ?", [kind, key]
            ).fetchone()
            return row and json.loads(zlib.decompress(row[0]))

    def keys(self, kind: Kind) -> list[str]:
        with self._explained():
            return [key for (key,) in self._db.execute("SELECT key FROM kept WHERE kind = ?", [kind])]

    def put(self, kind: Kind, key: str, value: object) -> None:
        """It lasts only from the next `save` on."""
        data = json.dumps(value, ensure_ascii=False, default=_plain).encode(errors="replace")
        row = [kind, key, self._clock.now().timestamp(), zlib.compress(data, 1)]
        with self._explained():
            self._db.execute("INSERT OR REPLACE INTO kept VALUES (?, ?, ?, ?)", row)

    def drop(self, kind: Kind, key: str) -> None:
        with self._explained():
            self._db.execute("DELETE FROM kept WHERE kind = ? AND key = ?", [kind, key])

    def save(self) -> None:
        with self._explained():
            self._db.commit()

    def close(self) -> None:
        self._db.close()
        self._lock.release()

    def settle(self, case: Case) -> Case:
        """The case as it was first shown, for as long as the reporter's words stay the same.

        Any change in the tracker reorders the similar issues, and would make a new request of an old one.
        """
        issue = case.report.issue
        key = digest(issue.number, issue.title, issue.body, [said.body for said in case.report.comments])
        if not self.get("case", key):
            titles = tuple(replace(s, issue=replace(s.issue, body="")) for s in case.evidence.similar)
            reports = [asdict(replace(report, own_words="")) for report in (case.report, *case.excerpts)]
            self.put("case", key, [asdict(replace(case.evidence, similar=titles)), reports])
        evidence, (report, *excerpts) = _shown().validate_python(self.get("case", key))
        return Case(replace(report, own_words=case.report.own_words), evidence, tuple(excerpts))


@cache
def _shown() -> TypeAdapter[tuple[Evidence, list[IssueText]]]:
    return TypeAdapter(tuple[Evidence, list[IssueText]])


def _plain(value: datetime | frozenset[str]) -> object:
    return value.isoformat() if isinstance(value, datetime) else sorted(value)

"""The index's storage: plain SQLite, read piece by piece, with changes held in memory until `save`."""

from __future__ import annotations

import json
import sqlite3
from array import array
from collections import defaultdict
from dataclasses import asdict
from datetime import datetime
from functools import partial
from pathlib import Path

from triage.core.models import Issue

_SCHEMA = """
CREATE TABLE IF NOT EXISTS issues (number INTEGER PRIMARY KEY, json BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS postings (key TEXT PRIMARY KEY, entries BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS blobs (name TEXT PRIMARY KEY, data BLOB NOT NULL);
"""


class Store:
    """Issues by number, lists of integers that only grow, and a few named blobs."""

    def __init__(self, directory: Path | None) -> None:
        self._db: sqlite3.Connection | None = None
        if directory is not None:
            directory.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(directory / "issues.sqlite", check_same_thread=False)
            self._db.executescript(_SCHEMA)
        self._issues: dict[int, Issue | None] = {}
        self._changed: set[int] = set()
        self.appended: defaultdict[str, array[int]] = defaultdict(partial(array, "I"))

    def issue(self, number: int) -> Issue | None:
        if number not in self._issues:
            stored = self._read("SELECT json FROM issues WHERE number = ?", number)
            self._issues[number] = _decode(stored) if stored else None
        return self._issues[number]

    def set_issue(self, number: int, issue: Issue | None) -> None:
        self._issues[number] = issue
        self._changed.add(number)

    def postings(self, key: str) -> bytes:
        stored = self._read("SELECT entries FROM postings WHERE key = ?", key)
        return stored + self.appended[key].tobytes() if key in self.appended else stored

    def blob(self, name: str) -> bytes:
        return self._read("SELECT data FROM blobs WHERE name = ?", name)

    def save(self, blobs: dict[str, bytes]) -> None:
        """Write in one transaction, and let go of the file. With no changes it keeps its bytes."""
        if self._db is None:
            return
        if self._changed:
            with self._db as db:
                for number in sorted(self._changed):
                    if issue := self._issues[number]:
                        db.execute("REPLACE INTO issues VALUES (?, ?)", (number, _encode(issue)))
                    else:
                        db.execute("DELETE FROM issues WHERE number = ?", (number,))
                for key in sorted(self.appended):
                    db.execute("REPLACE INTO postings VALUES (?, ?)", (key, self.postings(key)))
                db.executemany("REPLACE INTO blobs VALUES (?, ?)", blobs.items())
        self._changed.clear()
        self._db.close()

    def _read(self, query: str, key: str | int) -> bytes:
        row = self._db and self._db.execute(query, (key,)).fetchone()
        return row[0] if row else b""


def _encode(issue: Issue) -> bytes:
    return json.dumps(asdict(issue), default=datetime.isoformat).encode()


def _decode(stored: bytes) -> Issue:
    fields = json.loads(stored)
    for name in ("created_at", "closed_at"):
        fields[name] = fields[name] and datetime.fromisoformat(fields[name])
    return Issue(**fields | {"labels": tuple(fields["labels"])})

"""The index's storage: plain SQLite, read piece by piece, with changes held in memory until `save`.

Text that is replaced or removed leaves the file's bytes with that save. `secure_delete` alone does not
ensure it, as SQLite leaves copies behind when it moves rows between pages, and a `VACUUM` each time is slow.
So words are kept only where nothing moves: in rows that are added at the end, and later blanked in place.
"""

from __future__ import annotations

import hashlib
import json
import sqlite3
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict
from datetime import datetime
from functools import partial
from pathlib import Path

from triage.model.issues import Issue

_SCHEMA = """
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, json BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS blanked (text INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS issues (number INTEGER PRIMARY KEY, text INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS postings (digest INTEGER PRIMARY KEY, entries BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS blobs (name TEXT PRIMARY KEY, data BLOB NOT NULL);
"""


class Store:
    """Issues by number, ascending lists of integers by key, and a few named blobs."""

    def __init__(self, directory: Path | None) -> None:
        self._db: sqlite3.Connection | None = None
        if directory is not None:
            directory.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(directory / "issues.sqlite", check_same_thread=False)
            self._db.executescript(_SCHEMA)
        self._issues: dict[int, Issue | None] = {}
        self._changed: set[int] = set()
        self._discarded: defaultdict[str, list[range]] = defaultdict(list)
        self.appended: defaultdict[str, array[int]] = defaultdict(partial(array, "I"))

    def issue(self, number: int) -> Issue | None:
        if number not in self._issues:
            stored = self._read("SELECT json FROM issues JOIN texts ON id = text WHERE number = ?", number)
            self._issues[number] = _decode(stored) if stored else None
        return self._issues[number]

    def set_issue(self, number: int, issue: Issue | None) -> None:
        self._issues[number] = issue
        self._changed.add(number)

    def postings(self, key: str) -> bytes:
        """Returns a key's list, both saved and appended, as the bytes of 32-bit integers."""
        stored = (
            self._read("SELECT entries FROM postings WHERE digest = ?", _digest(key)) if self._db else b""
        )
        return stored + self.appended[key].tobytes() if key in self.appended else stored

    def discard(self, keys: Iterable[str], entries: range) -> None:
        """Marks `entries` to be left out of the lists of `keys` at `save`. Until then they can be read."""
        for key in keys:
            self._discarded[key].append(entries)

    def blob(self, name: str) -> bytes:
        return self._read("SELECT data FROM blobs WHERE name = ?", name)

    def save(self, blobs: dict[str, bytes]) -> None:
        """Writes the changes in one transaction, and releases the file. With none, its bytes are kept."""
        if self._db is None:
            return
        if self._changed:
            with self._db as db:
                self._save_issues(db)
                self._save_postings(db)
                db.execute("DELETE FROM blobs")  # which wipes whole pages, unlike a replacement
                db.executemany("INSERT INTO blobs VALUES (?, ?)", blobs.items())
            _shrink_if_mostly_blank(self._db)
        self._changed.clear()
        self._db.close()

    def _save_issues(self, db: sqlite3.Connection) -> None:
        """Overwrites each changed issue's old text with zeros, and adds its new text at the end."""
        for number in sorted(self._changed):
            if old := db.execute("SELECT text FROM issues WHERE number = ?", (number,)).fetchone():
                db.execute("DELETE FROM issues WHERE number = ?", (number,))
                db.execute("INSERT INTO blanked VALUES (?)", old)
                with db.blobopen("texts", "json", old[0]) as text:
                    text.write(bytes(len(text)))
            if issue := self._issues[number]:
                new = db.execute("INSERT INTO texts (json) VALUES (?)", (_encode(issue),)).lastrowid
                db.execute("INSERT INTO issues VALUES (?, ?)", (number, new))

    def _save_postings(self, db: sqlite3.Connection) -> None:
        for digest, key in sorted((_digest(key), key) for key in {*self.appended, *self._discarded}):
            entries = array("I", self._read("SELECT entries FROM postings WHERE digest = ?", digest))
            entries.extend(self.appended.get(key, ()))
            for gone in self._discarded.get(key, ()):
                del entries[bisect_left(entries, gone.start) : bisect_left(entries, gone.stop)]
            if entries:
                db.execute("REPLACE INTO postings VALUES (?, ?)", (digest, entries.tobytes()))
            else:
                db.execute("DELETE FROM postings WHERE digest = ?", (digest,))

    def _read(self, query: str, key: str | int) -> bytes:
        row = self._db and self._db.execute(query, (key,)).fetchone()
        return row[0] if row else b""


def _shrink_if_mostly_blank(db: sqlite3.Connection) -> None:
    if db.execute("SELECT (SELECT count(*) FROM blanked) > (SELECT count(*) FROM issues)").fetchone()[0]:
        db.executescript("BEGIN; DELETE FROM texts WHERE id IN blanked; DELETE FROM blanked; COMMIT; VACUUM;")


def _digest(key: str) -> int:
    """Returns the number that is stored for a key. Rows of postings do move, so they must hold no words."""
    return int.from_bytes(hashlib.blake2b(key.encode(), digest_size=8).digest(), signed=True)


def _encode(issue: Issue) -> bytes:
    return json.dumps(asdict(issue), default=datetime.isoformat).encode()


def _decode(stored: bytes) -> Issue:
    fields = json.loads(stored)
    for name in ("created_at", "closed_at"):
        fields[name] = fields[name] and datetime.fromisoformat(fields[name])
    return Issue(**fields | {"labels": tuple(fields["labels"])})

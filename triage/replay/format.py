"""Reads and writes tracker files: JSON Lines, or the arrays from `gh issue list --json` and `gh api`."""

import gzip
import json
import re
from collections import UserDict
from collections.abc import Iterator, MutableMapping
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from triage.model.errors import FixInput
from triage.model.issues import Comment, Issue
from triage.model.user_files import MB, read_text, write_whole
from triage.replay.rows import by_maintainer, issue_row, listed_comments, read_comments, read_fields

MAX_BYTES = 512 * MB
MAX_ISSUES = 500_000

_JSON_START = re.compile(r"[^ \t\n\r]")


@dataclass(slots=True)
class TrackerFile:
    """A repository's issues, with what else is known of them by number."""

    issues: list[Issue] = field(default_factory=list)  # oldest first
    fixes: dict[int, tuple[str, ...]] = field(default_factory=dict)
    updated: dict[int, datetime] = field(default_factory=dict)
    comments: MutableMapping[int, tuple[Comment, ...]] = field(default_factory=dict)  # oldest first
    by_maintainers: set[int] = field(default_factory=set)  # the issues that a maintainer opened


@dataclass(frozen=True, slots=True)
class _UncheckedComments:
    """An issue's comments as the file gives them, and their place for messages."""

    listed: list[Any]
    where: str


class _LazyComments(UserDict[int, Any]):
    """Checks an issue's comments when they are first asked for, since a run uses those of only a few."""

    def __getitem__(self, number: int) -> Any:
        found = self.data[number]
        if isinstance(found, _UncheckedComments):
            found = self.data[number] = read_comments(found.listed, found.where)
        return found


def _json_values(path: Path) -> Iterator[tuple[str, Any]]:
    """Yields each value in the file, or in its arrays, with its place for messages: `line 3`, `item 7`."""
    text = read_text(path, MAX_BYTES)
    decoder = json.JSONDecoder()
    item_numbers = count(1)
    line, previous_start, end = 1, 0, 0
    while found := _JSON_START.search(text, end):
        start = found.start()
        line += text.count("\n", previous_start, start)
        previous_start = start
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            line, problem = getattr(error, "lineno", line), getattr(error, "msg", "too large")
            raise FixInput(
                f"{path}, line {line}: not JSON ({problem}). "
                "Give one JSON object a line, or the output of `gh issue list --json`."
            ) from None
        if isinstance(value, list):
            pages = (each if isinstance(each, list) else [each] for each in value)  # `--slurp` nests them
            yield from ((f"item {next(item_numbers)}", item) for page in pages for item in page)
        else:
            yield f"line {line}", value


def read_tracker(path: Path) -> TrackerFile:
    """Returns the issues in a file, leaving out pull requests. A bad row is an error that names it."""
    comments = _LazyComments()
    tracker, name = TrackerFile(comments=comments), str(path)
    for place, value in _json_values(path):
        where = f"{name}, {place}"
        given = read_fields(value, where)
        if given.get("pull_request", False) is not False:  # the REST API marks one with an object, even `{}`
            continue
        row = issue_row(given, where)
        if row.number in tracker.updated:
            raise FixInput(f"{where}: issue {row.number} is listed twice. Keep one.")
        if len(tracker.issues) == MAX_ISSUES:
            raise FixInput(f"{path} holds more than the limit of {MAX_ISSUES:,} issues. Keep the newest.")
        tracker.issues.append(row.as_issue())
        tracker.updated[row.number] = row.updated_at or row.created_at
        if row.fixed_files:
            tracker.fixes[row.number] = row.fixed_files
        if listed := listed_comments(given):
            comments.data[row.number] = _UncheckedComments(listed, where)
        if by_maintainer(given):
            tracker.by_maintainers.add(row.number)
    if not tracker.issues:
        raise FixInput(f"{path} holds no issues.")
    tracker.issues.sort(key=lambda issue: issue.order)
    return tracker


def tracker_lines(tracker: TrackerFile) -> Iterator[str]:
    """Yields one line of JSON for each issue."""

    def stamp(time: datetime | None) -> str | None:
        return time.strftime("%Y-%m-%dT%H:%M:%SZ") if time else None

    for issue in tracker.issues:
        row: dict[str, object] = {
            "number": issue.number,
            "title": issue.title,
            "body": issue.body,
            "author": issue.author,
            "created_at": stamp(issue.created_at),
            "closed_at": stamp(issue.closed_at),
            "state": "open" if issue.is_open else "closed",
            "labels": issue.labels,
            "duplicate_of": issue.duplicate_of,
            "fixed_files": tracker.fixes.get(issue.number, ()),
        }
        if issue.number in tracker.by_maintainers:
            row["maintainer"] = True
        if comments := tracker.comments.get(issue.number):
            row["comments"] = [
                {
                    "author": comment.author,
                    "maintainer": comment.by_maintainer,
                    "created_at": stamp(comment.created_at),
                    "body": comment.body,
                }
                for comment in comments
            ]
        yield json.dumps(row) + "\n"


def write_tracker(tracker: TrackerFile, path: Path) -> None:
    """Writes the file whole or not at all, compressed if its name ends in `.gz`."""
    data = "".join(tracker_lines(tracker)).encode()
    write_whole(path, gzip.compress(data, 6) if path.suffix.lower() == ".gz" else data)

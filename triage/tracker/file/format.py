"""The tracker file: JSON Lines, or the array that `gh issue list --json` prints."""

import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError

from triage.core.errors import FixInput
from triage.core.inputs import MB, read_text
from triage.core.models import Issue

MAX_BYTES = 512 * MB
MAX_ISSUES = 500_000
MAX_BODY = 262_144  # four times GitHub's own limit


@dataclass(slots=True)
class TrackerFile:
    issues: list[Issue] = field(default_factory=list)  # oldest first
    fixes: dict[int, tuple[str, ...]] = field(default_factory=dict)
    updated: dict[int, datetime] = field(default_factory=dict)


def _name(value: Any) -> Any:
    """`gh` gives labels and authors as objects."""
    if isinstance(value, dict):
        value = value.get("login") or value.get("name") or ""
    return value.strip() if isinstance(value, str) else value


def _in_utc(time: datetime) -> datetime:
    if not 1990 <= time.year < 9000:  # 20260201 would be read as seconds since 1970
        raise ValueError("the year is out of range")
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


Name = Annotated[str, BeforeValidator(_name)]
Time = Annotated[datetime, BeforeValidator(_name), AfterValidator(_in_utc)]
Number = Annotated[int, Field(gt=0, lt=2**31)]


class _Row(BaseModel):
    number: Number
    title: Annotated[str, Field(max_length=MAX_BODY)]
    created_at: Time
    body: Annotated[str, Field(max_length=MAX_BODY)] = ""
    author: Name = ""
    updated_at: Time | None = None
    closed_at: Time | None = None
    state: Annotated[Literal["open", "closed"] | None, BeforeValidator(lambda s: str(s).strip().lower())] = (
        None
    )
    labels: tuple[Name, ...] = ()
    duplicate_of: Number | None = None
    fixed_files: tuple[Name, ...] = ()


_FIELDS = {name.replace("_", ""): name for name in _Row.model_fields}
_NO_TIME = "0001-01-01T00:00:00Z"  # how some releases of `gh` write "never closed"


@cache
def _field(key: str) -> str:
    return _FIELDS.get("".join(filter(str.isalnum, key)).lower(), key)


def _values(path: Path) -> Iterator[tuple[str, Any]]:
    text = read_text(path, MAX_BYTES)
    decoder = json.JSONDecoder()
    line, counted, at = 1, 0, 0
    while (at := json.decoder.WHITESPACE.match(text, at).end()) < len(text):  # type: ignore[attr-defined]
        line, counted = line + text.count("\n", counted, at), at
        try:
            value, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            line, problem = getattr(error, "lineno", line), getattr(error, "msg", "too large")
            raise FixInput(
                f"{path}, line {line}: not JSON ({problem}). "
                "Give one JSON object a line, or the output of `gh issue list --json`."
            ) from None
        if isinstance(value, list):
            yield from ((f"item {place}", item) for place, item in enumerate(value, 1))
        else:
            yield f"line {line}", value


def _row(value: Any, where: str) -> _Row:
    if not isinstance(value, dict):
        raise FixInput(f"{where}: expected a JSON object with number, title and created_at.")
    given = {_field(key): item for key, item in value.items() if item not in (None, "", _NO_TIME)}
    if any(_field(key) == "title" for key in value):
        given.setdefault("title", "")
    try:
        return _Row.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        if first["type"] == "missing":
            raise FixInput(
                f"{where}: `{name}` is missing. Each issue needs number, title and created_at."
            ) from None
        hint = "Write it as 2027-01-31T09:00:00Z" if name.endswith("_at") else first["msg"]
        raise FixInput(f"{where}: `{name}` cannot be {first['input']!r:.60}. {hint}.") from None


def read_tracker(path: Path) -> TrackerFile:
    tracker = TrackerFile()
    for place, value in _values(path):
        row = _row(value, f"{path}, {place}")
        if row.number in tracker.updated:
            raise FixInput(f"{path}, {place}: issue {row.number} is listed twice. Keep one.")
        if len(tracker.issues) == MAX_ISSUES:
            raise FixInput(f"{path} holds more than the limit of {MAX_ISSUES:,} issues. Keep the newest.")
        closed_at = row.closed_at
        if row.state:
            closed_at = (closed_at or row.updated_at or row.created_at) if row.state == "closed" else None
        tracker.issues.append(
            Issue(
                row.number,
                row.title,
                row.body,
                row.created_at,
                row.author,
                closed_at,
                row.labels,
                row.duplicate_of,
                fixed=bool(row.fixed_files),
            )
        )
        tracker.updated[row.number] = row.updated_at or row.created_at
        if row.fixed_files:
            tracker.fixes[row.number] = row.fixed_files
    if not tracker.issues:
        raise FixInput(f"{path} holds no issues.")
    tracker.issues.sort(key=lambda issue: issue.order)
    return tracker


def tracker_lines(tracker: TrackerFile) -> Iterator[str]:
    def stamp(time: datetime | None) -> str | None:
        return time.strftime("%Y-%m-%dT%H:%M:%SZ") if time else None

    for issue in tracker.issues:
        row = {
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
        yield json.dumps(row) + "\n"


def write_tracker(tracker: TrackerFile, path: Path) -> None:
    data = "".join(tracker_lines(tracker)).encode()
    try:
        path.write_bytes(gzip.compress(data, 6) if path.suffix.lower() == ".gz" else data)
    except OSError as error:
        raise FixInput(f"Cannot write {path}: {error.strerror}.") from None

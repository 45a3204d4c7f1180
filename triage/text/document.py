"""Defines the parts of a report, for the job summary or the terminal. A plain string is never markup."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from triage.model.repository import Repository


@dataclass(frozen=True)
class Link:
    text: str
    url: str | None


@dataclass(frozen=True)
class Code:
    text: str


Span = str | Link | Code
Line = Sequence[Span] | str


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 3


@dataclass(frozen=True)
class Paragraph:
    line: Line
    tone: str = ""  # "error" or "warning"


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[Line]]


@dataclass(frozen=True)
class Details:
    """Named facts under a title. The job summary folds them away."""

    title: str
    facts: Sequence[tuple[str, Sequence[Line]]]


Block = Heading | Paragraph | Table | Details


def spans(line: Line) -> Sequence[Span]:
    return [line] if isinstance(line, str) else line


def with_code(message: str) -> list[Span]:
    """Returns one of the action's own messages as spans, with what is in backticks as code."""
    return [Code(part) if place % 2 else part for place, part in enumerate(message.split("`"))]


def joined(items: Sequence[Span], separator: str = " ") -> list[Span]:
    """Returns the items with the separator between them."""
    line: list[Span] = []
    for item in items:
        if line:
            line.append(separator)
        line.append(item)
    return line


def issue_link(repository: Repository, number: int, title: str = "") -> Link:
    url = f"{repository.url}/issues/{number}" if repository.url else None
    return Link(f"#{number} {title}".strip(), url)


def percent(part: float, whole: float) -> str:
    return f"{part / whole:.0%}" if whole else "–"

"""A Slack message before it is escaped and formatted, and its preview in a dry run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from triage.text.document import Details, Line, Span


@dataclass(frozen=True)
class Mention:
    """Somebody whom Slack should notify."""

    slack_id: str
    handle: str


MessageLine = Sequence[Span | Mention]


@dataclass(frozen=True)
class MessageSection:
    """A list under a heading."""

    heading: str
    lines: Sequence[MessageLine]


@dataclass(frozen=True)
class Message:
    title: str
    sections: Sequence[MessageSection]  # none is empty
    notes: Sequence[MessageLine]


def preview(message: Message, channel: str) -> Details:
    """Returns the message as part of a dry run's report."""
    parts: list[tuple[str, Sequence[Line]]] = []
    for section in (*message.sections, MessageSection("Notes", message.notes)):
        if section.lines:
            without_emoji = re.sub(r":\w+: ", "", section.heading)
            parts.append((without_emoji, [_mentions_as_text(line) for line in section.lines]))
    return Details(f"{channel} would get: {message.title}", parts)


def _mentions_as_text(line: MessageLine) -> list[Span]:
    return [f"@{part.handle}" if isinstance(part, Mention) else part for part in line]

"""The digest of what happened, and the Slack message that is composed from it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from triage.model.issues import Alert, Priority
from triage.model.repository import Repository
from triage.rules.comments import CommentKind
from triage.run.outcome import Outcome
from triage.text.document import Block, Details, Line, Link, Span, issue_link, joined
from triage.text.escaping import plural

MAX_LINES = 10  # of one section
# How a line introduces the original, for each kind of comment that names one.
_RELATION_WORDS: dict[CommentKind, str] = {
    "closed": "duplicate of",
    "duplicate": "may duplicate",
    "covered": "may be covered by",
    "regression": "possible regression of",
    "fixed": "perhaps fixed by",
    "discussed": "discussed in",
}
_LEFT_TO_A_MAINTAINER = ("duplicate", "covered", "regression", "fixed")  # kinds of comment


@dataclass(frozen=True, kw_only=True)
class DigestItem:
    """What a digest needs to know about one issue."""

    number: int
    title: str
    opened_at: datetime
    owners: tuple[str, ...]  # its assignees, or else its teams
    labels: tuple[str, ...]  # those that the message counts
    priority: Priority | None
    is_open: bool
    alert: Alert | None
    low_confidence: bool
    waiting: bool  # for a team or a maintainer
    comment: CommentKind | None  # the action's comment that names `original`; None once it is answered
    original: int | None
    objection: bool  # someone objects to the action's close
    reopened: bool  # on appeal

    @property
    def is_open_p0(self) -> bool:
        return self.is_open and "p0" in (self.priority, self.alert)

    @property
    def is_open_p1(self) -> bool:
        return self.is_open and self.priority == "p1"

    @property
    def is_undecided(self) -> bool:
        """Whether a maintainer has yet to decide on the original that the action named."""
        return self.is_open and self.comment in _LEFT_TO_A_MAINTAINER


@dataclass(frozen=True)
class BurstItem:
    """A problem that was reported many times in a day, shown by its first issue."""

    first: DigestItem
    reports: int


@dataclass(frozen=True, kw_only=True)
class Digest:
    """The issues that one Slack message may mention."""

    counted: Sequence[DigestItem] = ()  # triaged since the last digest
    changed: Sequence[DigestItem] = ()  # triaged again, appealed or objected to
    older: Sequence[DigestItem] = ()  # for the daily lists: they may still need someone
    bursts: Sequence[BurstItem] = ()
    newer: int = 0  # how many a late run triaged that the next digest counts
    audit: str | None = None
    is_daily: bool = False  # it holds the daily lists
    only_alerts: bool = False  # after a run for one issue

    @property
    def recent_items(self) -> list[DigestItem]:
        return [*self.counted, *self.changed]

    @property
    def all_items(self) -> list[DigestItem]:
        """Each issue once, oldest first."""
        by_number = {item.number: item for item in (*self.recent_items, *self.older)}
        return sorted(by_number.values(), key=lambda item: item.opened_at)


@dataclass(frozen=True)
class Mention:
    """An owner whom Slack should notify."""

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
    """A Slack message, before it is escaped and formatted."""

    title: str
    counts: Sequence[tuple[str, int]]  # each label, and how many of the counted issues have it
    sections: Sequence[MessageSection]  # none is empty
    notes: Sequence[Span]


def compose(
    digest: Digest,
    troubles: Outcome,
    repository: Repository,
    run_url: str | None,
    slack_id: Callable[[str], str | None],
) -> Message | None:
    """Returns the message for a digest, or None if nothing in it is worth sending.

    `troubles` holds the failures and the issues left over that are to be reported.
    """
    p0s = _p0_lines(digest, repository, slack_id)
    possible_p0s = [_line(item, repository) for item in digest.recent_items if item.alert == "possible-p0"]
    bursts = [_line(burst.first, repository, reports=burst.reports) for burst in digest.bursts]
    if not (p0s or possible_p0s or bursts or _has_news(digest) or troubles.failed or troubles.left):
        return None

    if digest.counted:
        headline = f"{plural(len(digest.counted), 'issue')} triaged"
    elif p0s:
        headline = "new p0" if any(item.is_open_p0 for item in digest.changed) else "p0 still open"
    elif possible_p0s:
        headline = "possible p0"
    elif bursts:
        headline = "a burst of reports"
    elif troubles.failed:
        headline = "triage failed"
    else:
        headline = "triage update"

    sections = [
        MessageSection(":rotating_light: Open p0", p0s),
        MessageSection("Possible p0: production is said to be hit", possible_p0s),
        MessageSection("Bursts", bursts),
    ]
    if not digest.only_alerts:
        for heading, items in _work_lists(digest).items():
            sections.append(MessageSection(heading, [_line(item, repository) for item in items]))
    sections.append(MessageSection(":warning: Failures", _failure_lines(troubles, repository)))
    return Message(
        title=f"{repository.name}: {headline}",
        counts=Counter(label for item in digest.counted for label in item.labels).most_common(20),
        sections=[section for section in sections if section.lines],
        notes=_notes(digest, troubles, run_url),
    )


def _has_news(digest: Digest) -> bool:
    """Returns whether the digest is worth sending even with no alert and no failure."""
    if digest.only_alerts:
        return False
    if digest.counted or digest.newer:
        return True
    return any(
        item.objection or item.reopened or item.is_open_p1 or item.is_undecided for item in digest.changed
    )


def _work_lists(digest: Digest) -> dict[str, list[DigestItem]]:
    """Returns the issues under each heading that follows the alerts."""
    counted, recent, everything = digest.counted, digest.recent_items, digest.all_items
    return {
        "New p1": [item for item in recent if item.is_open_p1 and not item.alert and not item.objection],
        "Objections to a close": [item for item in everything if item.objection],
        "Reopened on appeal": [item for item in recent if item.reopened],
        "Low confidence": [item for item in counted if item.is_open and item.low_confidence],
        "Duplicates and regressions to decide": [item for item in everything if item.is_undecided],
        "Duplicates closed": [item for item in counted if not item.is_open and item.comment == "closed"],
        "Waiting for a team or a maintainer": [item for item in everything if item.is_open and item.waiting],
    }


def _p0_lines(
    digest: Digest, repository: Repository, slack_id: Callable[[str], str | None]
) -> list[MessageLine]:
    """Returns a line for each p0. It mentions the owners, unless it is a copy of another p0 in the list."""
    if digest.only_alerts:
        items = [item for item in digest.all_items if item.alert == "p0"]
    else:
        items = [item for item in digest.all_items if item.is_open_p0]
    numbers = {item.number for item in items}
    return [
        _line(item, repository, slack_id=None if item.original in numbers else slack_id) for item in items
    ]


def _line(
    item: DigestItem,
    repository: Repository,
    *,
    reports: int | None = None,
    slack_id: Callable[[str], str | None] | None = None,
) -> MessageLine:
    """Returns an issue's line: its link, title, original and owners. With `slack_id`, it mentions them."""
    line: list[Span | Mention] = [issue_link(repository, item.number), f" {item.title:.100}"]
    if reports:
        line.append(f" · {reports} reports in a day")
    if item.original and item.comment:
        line += [f" · {_RELATION_WORDS[item.comment]} ", issue_link(repository, item.original)]
    separator = " · "
    for handle in item.owners[:3]:
        known_id = slack_id(handle) if slack_id else None
        line += [separator, Mention(known_id, handle) if known_id else handle]
        separator = ", "
    if item.is_open and not item.owners:
        line += [separator, "no owner"]
    return line


def _failure_lines(troubles: Outcome, repository: Repository) -> list[MessageLine]:
    lines: list[MessageLine] = [[error.replace("`", "")[:400]] for error in troubles.errors]
    for number, fault in troubles.failures.items():
        lines.append([issue_link(repository, number), f" {fault:.200}"])
    return lines


def _notes(digest: Digest, troubles: Outcome, run_url: str | None) -> list[Span]:
    """Returns the small print at the end of the message."""
    notes: list[Span] = []
    if troubles.left:
        left = f"{plural(len(troubles.left), 'issue')} left"
        notes.append(f"{left}." if troubles.beyond_sweeps else f"{left} for the next sweep.")
    if digest.newer:
        notes.append(f"{plural(digest.newer, 'newer issue')} triaged too, for the next digest.")
    if digest.audit:
        notes.append(digest.audit)
    if run_url:
        notes.append(Link("See the run", run_url))
    return notes


def preview(message: Message) -> list[Block]:
    """Returns the message as part of a dry run's report."""
    parts: list[tuple[str, Sequence[Line]]] = []
    if message.counts:
        parts.append(("Counts", [" · ".join(f"{name} {count}" for name, count in message.counts)]))
    for section in message.sections:
        without_emoji = re.sub(r":\w+: ", "", section.heading)
        parts.append((without_emoji, [_mentions_as_text(line) for line in section.lines[:MAX_LINES]]))
    if message.notes:
        parts.append(("Notes", [joined(message.notes)]))
    return [Details(f"Slack would get: {message.title}", parts)]


def _mentions_as_text(line: MessageLine) -> list[Span]:
    return [f"@{part.handle}" if isinstance(part, Mention) else part for part in line]

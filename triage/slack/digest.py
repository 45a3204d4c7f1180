"""What Slack is told, and in which words."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from triage.model.issues import Alert, Priority
from triage.model.repository import Repository
from triage.rules.comments import CommentKind
from triage.run.outcome import Outcome
from triage.text.document import Block, Details, Line, Link, Span, issue_link, joined
from triage.text.escaping import plural

MAX_LINES = 10  # a section
_POINTERS: dict[CommentKind | None, str] = {
    "closed": "duplicate of",
    "duplicate": "may duplicate",
    "covered": "may be covered by",
    "regression": "possible regression of",
    "fixed": "perhaps fixed by",
    "discussed": "discussed in",
}
_UNDECIDED = ("duplicate", "covered", "regression", "fixed")


@dataclass(frozen=True)
class Item:
    """An issue as the digest sees it."""

    number: int
    title: str
    opened_at: datetime
    owners: tuple[str, ...] = ()  # its assignees, or else its teams
    labels: tuple[str, ...] = ()  # those that are counted
    priority: Priority | None = None
    is_open: bool = True
    alert: Alert | None = None
    unsure: bool = False
    waiting: bool = False
    pointer: CommentKind | None = None  # None once a maintainer has answered it
    original: int | None = None
    objection: bool = False
    reopened: bool = False


@dataclass(frozen=True)
class BurstItem:
    first: Item
    reports: int


@dataclass(frozen=True)
class Digest:
    counted: Sequence[Item] = ()  # triaged since the last digest
    changed: Sequence[Item] = ()  # looked at again, appealed or objected to
    standing: Sequence[Item] = ()  # older, and still in need of someone
    bursts: Sequence[BurstItem] = ()
    newer: int = 0  # triaged by a late run, and counted by the next digest
    audit: str | None = None
    is_daily: bool = False  # it holds the standing lists
    only_alerts: bool = False  # after a run for one issue


@dataclass(frozen=True)
class Mention:
    slack_id: str
    handle: str


@dataclass(frozen=True)
class MessageSection:
    heading: str
    lines: Sequence[Sequence[Span | Mention]]


@dataclass(frozen=True)
class Message:
    title: str
    counts: Sequence[tuple[str, int]] = ()
    sections: Sequence[MessageSection] = ()
    notes: Sequence[Span] = field(default_factory=tuple)


def is_urgent(item: Item) -> bool:
    return item.is_open and "p0" in (item.priority, item.alert)


def compose(
    digest: Digest,
    troubles: Outcome,
    repository: Repository,
    run_url: str | None,
    slack_id: Callable[[str], str | None],
) -> Message | None:
    """None on a quiet day. `troubles` holds the failures and leftovers that are to be told."""
    news = [*digest.counted, *digest.changed]
    everything = sorted(
        {item.number: item for item in (*news, *digest.standing)}.values(), key=lambda i: i.opened_at
    )

    def line(item: Item, more: Sequence[Span] = (), mention: bool = False) -> list[Span | Mention]:
        said: list[Span | Mention] = [issue_link(repository, item.number), f" {item.title:.100}", *more]
        if item.original and item.pointer:
            said += [f" · {_POINTERS[item.pointer]} ", issue_link(repository, item.original)]
        for place, handle in enumerate(item.owners[:3] or (["no owner"] if item.is_open else [])):
            known = slack_id(handle) if mention and item.owners else None
            said += [", " if place else " · ", Mention(known, handle) if known else handle]
        return said

    def section(heading: str, items: Iterable[Item], wanted: Callable[[Item], object]) -> MessageSection:
        return MessageSection(heading, [line(item) for item in items if wanted(item)])

    urgent = [i for i in everything if (i.alert == "p0" if digest.only_alerts else is_urgent(i))]
    firsts = {item.number for item in urgent}
    sections = [
        MessageSection(
            ":rotating_light: Open p0", [line(i, mention=i.original not in firsts) for i in urgent]
        ),
        section("Possible p0: production is said to be hit", news, lambda i: i.alert == "possible-p0"),
        MessageSection(
            "Bursts", [line(b.first, [f" · {b.reports} reports in a day"]) for b in digest.bursts]
        ),
    ]
    if not digest.only_alerts:
        sections += [
            section(
                "New p1", news, lambda i: i.is_open and i.priority == "p1" and not i.alert and not i.objection
            ),
            section("Objections to a close", everything, lambda i: i.objection),
            section("Reopened on appeal", news, lambda i: i.reopened),
            section("Low confidence", digest.counted, lambda i: i.is_open and i.unsure),
            section(
                "Duplicates and regressions to decide",
                everything,
                lambda i: i.is_open and i.pointer in _UNDECIDED,
            ),
            section("Duplicates closed", digest.counted, lambda i: not i.is_open and i.pointer == "closed"),
            section("Waiting for a team or a maintainer", everything, lambda i: i.is_open and i.waiting),
        ]
    alerts = any(each.lines for each in sections[:3])
    has_news = digest.counted or digest.newer or any(_is_news(item) for item in digest.changed)
    if not (alerts or (has_news and not digest.only_alerts) or troubles.failed or troubles.left):
        return None
    faults: list[Sequence[Span | Mention]] = [[error.replace("`", "")[:400]] for error in troubles.errors]
    faults += [[issue_link(repository, n), f" {fault:.200}"] for n, fault in troubles.failures.items()]
    for_whom = "" if troubles.beyond_sweeps else " for the next sweep"
    notes: list[Span | None] = [
        f"{plural(len(troubles.left), 'issue')} left{for_whom}." if troubles.left else None,
        f"{plural(digest.newer, 'newer issue')} triaged too, for the next digest." if digest.newer else None,
        digest.audit,
        Link("See the run", run_url) if run_url else None,
    ]
    return Message(
        f"{repository.name}: {_headline(digest, sections, troubles)}",
        Counter(label for item in digest.counted for label in item.labels).most_common(20),
        [each for each in (*sections, MessageSection(":warning: Failures", faults)) if each.lines],
        [note for note in notes if note],
    )


def _is_news(item: Item) -> bool:
    return (
        item.objection
        or item.reopened
        or (item.is_open and (item.priority == "p1" or item.pointer in _UNDECIDED))
    )


def _headline(digest: Digest, sections: Sequence[MessageSection], troubles: Outcome) -> str:
    if digest.counted:
        return f"{plural(len(digest.counted), 'issue')} triaged"
    alerts = (
        "new p0" if any(map(is_urgent, digest.changed)) else "p0 still open",
        "possible p0",
        "a burst of reports",
    )
    named = (name for name, section in zip(alerts, sections, strict=False) if section.lines)
    return next(named, "triage failed" if troubles.failed else "triage update")


def preview(message: Message) -> list[Block]:
    """For a dry run."""

    def shown(line: Sequence[Span | Mention]) -> list[Span]:
        return [f"@{part.handle}" if isinstance(part, Mention) else part for part in line]

    facts: list[tuple[str, Sequence[Line]]] = []
    facts += (
        [("Counts", [" · ".join(f"{name} {count}" for name, count in message.counts)])]
        if message.counts
        else []
    )
    facts += [
        (re.sub(r":\w+: ", "", s.heading), [*map(shown, s.lines[:MAX_LINES])]) for s in message.sections
    ]
    facts += [("Notes", [joined(message.notes)])] if message.notes else []
    return [Details(f"Slack would get: {message.title}", facts)]

"""The digest, and the Slack message that is composed from it. It is meant to fit on one screen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from urllib.parse import quote_plus

from triage.model.issues import PRIORITIES, TYPES
from triage.project.project import Project
from triage.rules.attention import Reason
from triage.rules.history import History
from triage.rules.limits import ALERTS_AN_OUTSIDER
from triage.run.outcome import Outcome
from triage.slack.message import Mention, Message, MessageLine, MessageSection
from triage.slack.queue import QueueItem
from triage.text.document import Link, Span, issue_link, joined
from triage.text.escaping import plural

URGENT_LINES, NEW_LINES, OLDER_LINES = 10, 8, 3
FAILURE_LINES = 5
CLOSED_LINKS = 10
MAX_TITLE = 80  # characters
_NAMES_AN_ORIGINAL = (Reason.AWAITED, Reason.DUPLICATE, Reason.COVERED, Reason.REGRESSION, Reason.FIXED)


@dataclass(frozen=True, kw_only=True)
class Digest:
    """What one Slack message may tell."""

    items: Sequence[QueueItem] = ()
    counted: Sequence[History] = ()  # triaged since the last digest
    held_back: Sequence[str] = ()  # for each issue that the daily limits hold back, whose words it is
    held_alerts: int = 0
    audit: str | None = None
    only_alerts: bool = False  # after a run for one issue

    def for_team(self, team: str) -> "Digest":
        items = [item for item in self.items if team.casefold() in map(str.casefold, item.teams)]
        return Digest(items=items, only_alerts=self.only_alerts)

    @property
    def is_worth_sending(self) -> bool:
        """Whether it has news, or something urgent. Older issues alone do not make a message."""
        is_pressing = any(item.is_new or item.need.reason.is_urgent for item in self.items)
        return bool(is_pressing or self.counted or self.held_back)


@dataclass(frozen=True)
class Composer:
    project: Project
    now: datetime
    run_url: str | None

    def compose(self, digest: Digest, troubles: Outcome) -> Message | None:
        """Returns the message, or None if nothing is worth sending. `troubles` are failures to tell of."""
        if not (digest.is_worth_sending or troubles.failed or troubles.left):
            return None
        items = sorted(
            digest.items, key=lambda item: (item.need.reason.rank, not item.is_new, item.opened_at)
        )
        urgent = [item for item in items if item.need.reason.is_urgent]
        waiting = [item for item in items if not item.need.reason.is_urgent]
        sections = [
            self._section(":rotating_light: Now", urgent, URGENT_LINES),
            self._section("New", [item for item in waiting if item.is_new], NEW_LINES),
            self._section("Older", [item for item in waiting if not item.is_new], OLDER_LINES),
            MessageSection(":warning: Failures", self._failure_lines(troubles)),
        ]
        headline = _alerts_headline(urgent) if digest.only_alerts else _headline(digest, urgent, troubles)
        return Message(
            title=f"{self.project.repository.name}: {headline}",
            sections=[section for section in sections if section.lines],
            notes=self._notes(digest, troubles),
        )

    def _section(self, heading: str, items: Sequence[QueueItem], most: int) -> MessageSection:
        """Returns lines for the first few items, and a link to the rest.

        New and old items each get up to `most`, so that old ones cannot hide an alert.
        """
        shown = _first_few([item for item in items if item.is_new], most)
        shown += _first_few([item for item in items if not item.is_new], most)
        lines = [self._line(item) for item in items if item in shown]
        if rest := [item for item in items if item not in shown]:
            oldest = _age(self.now - min(item.opened_at for item in rest))
            lines.append([Link(f"{len(rest)} more", self._search_for(rest)), f", the oldest {oldest}"])
        return MessageSection(heading, lines)

    def _line(self, item: QueueItem) -> MessageLine:
        """Returns an issue's line: its title, why it needs a person, its age and its owner."""
        repository, reason = self.project.repository, item.need.reason
        line: list[Span | Mention] = [issue_link(repository, item.number), f" {_shortened(item.title)}"]
        if reason is not Reason.BURST:
            line.append(f" · {reason.value}")
        if reason in _NAMES_AN_ORIGINAL and item.original:
            line += [" ", issue_link(repository, item.original)]
        if item.quote:
            line.append(f": “{item.quote}”")
        if item.reports:
            line.append(f" · {item.reports} reports in a day")
        line.append(f" · {_age(self.now - item.opened_at)}")
        for place, owner in enumerate(self._owners(item)):
            line += [", " if place else " · ", owner]
        return line

    def _owners(self, item: QueueItem) -> list[str | Mention]:
        """Returns the assignees, or else the teams. An alert mentions them, or the next with a Slack id."""
        names = list((item.assignees or item.teams)[:3])
        if item.need.reason.rank > Reason.BURST.rank:
            return [*names] if names or item.need.reason is Reason.NO_OWNER else ["no owner"]
        slack_id = self.project.config.slack_id
        tiers = (item.assignees[:3], item.teams[:3], ("*",))
        mentioned = next((found for tier in tiers if (found := list(filter(slack_id, tier)))), [])
        shown = dict.fromkeys([*(names or ["no owner"]), *mentioned])
        return [Mention(slack_id(name) or "", name) if name in mentioned else name for name in shown]

    def _search_for(self, items: Sequence[QueueItem]) -> str | None:
        """Returns the address of a search that finds these issues, and few others."""
        labels = dict.fromkeys(item.need.label or self.project.labels.mark for item in items)
        quoted = ",".join('"' + label.replace('"', "") + '"' for label in labels)
        days = sorted(item.opened_at.date() for item in items)
        return self._search(f"label:{quoted} created:{days[0]}..{days[-1]}")

    def _search(self, terms: str) -> str | None:
        url = self.project.repository.url
        return url and f"{url}/issues?q={quote_plus(f'is:issue is:open {terms} sort:created-asc')}"

    def _failure_lines(self, troubles: Outcome) -> list[MessageLine]:
        lines: list[MessageLine] = [[error.replace("`", "")[:400]] for error in troubles.errors]
        for number, fault in troubles.failures.items():
            lines.append([issue_link(self.project.repository, number), f" {fault:.200}"])
        if len(lines) > FAILURE_LINES:
            lines[FAILURE_LINES:] = [[f"{len(lines) - FAILURE_LINES} more"]]
        return lines

    def _notes(self, digest: Digest, troubles: Outcome) -> list[MessageLine]:
        """Returns the small print at the end of the message."""
        notes = [self._counts(digest.counted), self._held_back(digest)]
        if troubles.left:
            left = f"{plural(len(troubles.left), 'issue')} left"
            notes.append([f"{left}." if troubles.beyond_sweeps else f"{left} for the next catch-up run."])
        if digest.audit:
            notes.append([digest.audit])
        if self.run_url:
            notes.append([Link("See the run", self.run_url)])
        return [note for note in notes if note]

    def _counts(self, counted: Sequence[History]) -> MessageLine:
        """Returns how many were triaged, by type and by priority, and which were closed."""
        if not counted:
            return []
        found = Counter(role for history in counted for role in (history.type, history.priority))
        groups = [
            ", ".join(f"{role} {found[role]}" for role in roles if found[role])
            for roles in (TYPES, PRIORITIES)
        ]
        line: list[Span] = [f"Triaged {len(counted)}: {' · '.join(filter(None, groups))}".removesuffix(": ")]
        if closed := [history.issue.number for history in counted if history.closed_by_us]:
            links = [issue_link(self.project.repository, number) for number in closed[:CLOSED_LINKS]]
            line += [f" · {plural(len(closed), 'duplicate')} closed: ", *joined(links, ", ")]
        return line

    def _held_back(self, digest: Digest) -> MessageLine:
        parts: list[Span] = []
        if digest.held_back:
            ((login, count),) = Counter(digest.held_back).most_common(1)
            untriaged = self._search('-label:"' + self.project.labels.mark.replace('"', "") + '"')
            parts += [Link(plural(len(digest.held_back), "issue"), untriaged), f" ({count} from {login})"]
        if digest.held_alerts:
            parts.append(f"{' and ' if parts else ''}{plural(digest.held_alerts, 'alert')}")
        return ["Held back by the daily limits: ", *parts] if parts else []


def _first_few(items: Sequence[QueueItem], most: int) -> list[QueueItem]:
    """Returns the items that get a line. No outsider can fill all the urgent ones."""
    kept, by_outsider = [], Counter[str]()
    for item in items:
        if item.outsider and item.need.reason.is_urgent:
            by_outsider[item.outsider] += 1
            if by_outsider[item.outsider] > ALERTS_AN_OUTSIDER:
                continue
        kept.append(item)
    return kept[:most]


def _shortened(title: str) -> str:
    return title if len(title) <= MAX_TITLE else f"{title[:MAX_TITLE].rstrip()}…"


def _alerts_headline(items: Sequence[QueueItem]) -> str:
    reason = items[0].need.reason
    if reason is Reason.BURST:
        return "many reports of one problem"
    return "new p0" if reason is Reason.P0 else reason.value


def _headline(digest: Digest, urgent: Sequence[QueueItem], troubles: Outcome) -> str:
    parts = []
    if urgent:
        parts.append(f"{len(urgent)} {'needs' if len(urgent) == 1 else 'need'} you now")
    if waiting := len(digest.items) - len(urgent):
        parts.append(f"{waiting} waiting")
    if digest.counted:
        parts.append(f"{plural(len(digest.counted), 'issue')} triaged")
    if troubles.failed:
        parts.append("triage failed")
    return ", ".join(parts) or "triage update"


def _age(span: timedelta) -> str:
    if span < timedelta(hours=1):
        return f"{max(0, span // timedelta(minutes=1))} min"
    return f"{span // timedelta(hours=1)} h" if span < timedelta(days=2) else f"{span.days} d"

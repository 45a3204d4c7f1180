"""Reads a repository on GitHub."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from urllib.parse import quote

from triage.core.clock import Clock
from triage.core.errors import RetryLater
from triage.core.models import Issue
from triage.core.snapshots import Assignable, Fresh, IssueSummary, Listing, Page, Snapshot
from triage.tracker.github import parse
from triage.tracker.github.opening import Opening
from triage.tracker.github.parse import Json
from triage.tracker.github.transport import TooHeavy, Transport

# Each is the most that one point buys.
READ_BATCH = 30
FIXES_BATCH = 49
SEARCH_RESULTS = 50
LOGINS_BATCH = 70


class GitHub:
    def __init__(
        self, transport: Transport, opening: Opening, clock: Clock, warn: Callable[[str], None]
    ) -> None:
        self.transport = transport
        self.repository = opening.repository
        self.first_page = opening.first_page
        self._read_ahead = dict(opening.issues)
        self._path = f"/repos/{self.repository.name}"
        self._clock = clock
        self._warn = warn
        self._fixes: dict[int, tuple[str, ...]] = {}
        self._access: dict[str, bool | None] = {}
        self._teams: dict[str, list[str] | None] = {}

    def _snapshot(self, node: Json | None, number: int) -> Snapshot | None:
        if not node or node["repository"]["id"] != self.repository.id:
            return None
        timeline = node["timelineItems"]
        while after := parse.next_cursor(timeline):
            more = self.transport.query("MoreEvents", number=number, eventsAfter=after)["repository"]["issue"]
            if not more:
                return None
            timeline = more["timelineItems"]
            node["timelineItems"]["nodes"] += timeline["nodes"]
        return parse.snapshot(node)

    def _paged(self, name: str, since: datetime | None, after: str | None) -> Json:
        found: Json = self.transport.query(name, first=100, since=since and since.isoformat(), after=after)
        return found["repository"]  # type: ignore[no-any-return]

    def _in_batches(self, name: str, numbers: Sequence[int], size: int) -> Iterator[tuple[int, Json | None]]:
        at = 0
        while batch := numbers[at : at + size]:
            try:
                found = self.transport.query(name, number=batch, login=[])["repository"]
            except TooHeavy:
                if len(batch) <= 5:
                    raise
                size = max(1, len(batch) // 4)
                continue
            at += len(batch)
            yield from ((number, found[f"number_{place}"]) for place, number in enumerate(batch))

    def now(self, issue: Issue | None = None) -> datetime:
        return self._clock.now()

    def has_points(self, reserve: int) -> bool:
        return self.transport.points_left > reserve

    def page(self, since: datetime | None, after: str | None) -> Page:
        return parse.page(self._paged("List", since, after))

    def survey(self, since: datetime) -> list[IssueSummary]:
        summaries: list[IssueSummary] = []
        after = None
        while True:
            connection = self._paged("Survey", since, after)["page"]
            summaries += map(parse.summary, parse.nodes(connection))
            if not (after := parse.next_cursor(connection)):
                return summaries

    def search(self, words: Sequence[str]) -> list[Listing]:
        """`words` must be letters and digits only, so that none can be a qualifier."""
        query = f"repo:{self.repository.name} is:issue " + " OR ".join(f'"{word}"' for word in words)
        found = self.transport.query("Search", query=query, first=SEARCH_RESULTS)["search"]
        return [
            parse.listing(node)
            for node in parse.nodes(found)
            if node["repository"]["id"] == self.repository.id
        ]

    def read(self, numbers: Sequence[int]) -> dict[int, Snapshot]:
        found = {n: self._snapshot(self._read_ahead.pop(n), n) for n in numbers if n in self._read_ahead}
        rest = [number for number in numbers if number not in found]
        found |= {n: self._snapshot(node, n) for n, node in self._in_batches("Read", rest, READ_BATCH)}
        return {number: snapshot for number, snapshot in found.items() if snapshot}

    def refresh(self, issue: Issue, original: int | None, logins: Sequence[str]) -> Fresh:
        numbers = [issue.number, *([original] if original else [])]
        reply = self.transport.query("Read", number=numbers, login=logins)
        found = reply["repository"]
        other = self._snapshot(found["number_1"], original) if original else None
        return Fresh(self._snapshot(found["number_0"], issue.number), other, self._people(reply, logins))

    def assignable(self, logins: Sequence[str]) -> list[str]:
        batches = (logins[at : at + LOGINS_BATCH] for at in range(0, len(logins), LOGINS_BATCH))
        return [
            login
            for batch in batches
            for login in self._people(self.transport.query("Assignable", login=batch), batch)
        ]

    def _people(self, reply: Json, logins: Sequence[str]) -> dict[str, Assignable]:
        people = {}
        for place, login in enumerate(logins):
            for user in parse.nodes(reply["owners"][f"login_{place}"]):
                if user["login"].casefold() == login.casefold():
                    counted = reply[f"load_{place}"]
                    people[user["login"]] = Assignable(
                        user["id"], counted["held"]["totalCount"] if counted else 0
                    )
        return people

    def tree(self) -> tuple[list[str], bool]:
        if not self.repository.head:
            return [], True
        found = self.transport.get(f"{self._path}/git/trees/{self.repository.head}", recursive=1)
        if not found:
            raise RetryLater("Could not list the repository's files.")
        if found["truncated"]:
            self._warn("GitHub lists only part of this repository's files. Only a checkout shows the rest.")
        return [entry["path"] for entry in found["tree"] if entry["type"] == "blob"], not found["truncated"]

    def fixes(self, numbers: Sequence[int]) -> dict[int, tuple[str, ...]]:
        unknown = [number for number in numbers if number not in self._fixes]
        for number, node in self._in_batches("Fixes", unknown, FIXES_BATCH):
            connection = node and node["closedByPullRequestsReferences"]
            if node and (connection is None or None in connection["nodes"]):
                self._warn("Some past fixes could not be read. The token needs `pull-requests: read`.")
            merged = [
                pr
                for pr in parse.nodes(connection)
                if pr["merged"] and pr["repository"]["id"] == self.repository.id
            ]
            self._fixes[number] = tuple(
                dict.fromkeys(f["path"] for pr in merged for f in parse.nodes(pr["files"]))
            )
        return {number: self._fixes[number] for number in numbers if self._fixes[number]}

    def has_write_access(self, login: str) -> bool | None:
        if login not in self._access:
            found = self.transport.get(f"{self._path}/collaborators/{quote(login, safe='')}/permission")
            self._access[login] = found["permission"] in ("admin", "write") if found else None
        return self._access[login]

    def team_members(self, team: str) -> list[str] | None:
        if team not in self._teams:
            organisation, slug = (quote(part.lower(), safe="") for part in team.split("/"))
            found = self.transport.get(f"/orgs/{organisation}/teams/{slug}/members", per_page=100)
            self._teams[team] = None if found is None else [user["login"] for user in found]
        return self._teams[team]

    def access(self) -> tuple[bool, bool]:
        """Whether the token can label issues (as far as an existing one shows) and read pull requests."""
        found = self.transport.query("Access")
        issues = parse.nodes(found["repository"]["issues"])
        return all(issue["viewerCanLabel"] for issue in issues), found["pulls"] is not None

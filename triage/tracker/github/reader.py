"""Reads a repository on GitHub."""

from __future__ import annotations

import base64
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote

from triage.core import codeowners, config
from triage.core.clock import Clock
from triage.core.errors import FixInput, RetryLater
from triage.core.inputs import too_large
from triage.core.models import Issue
from triage.core.snapshots import Fresh, Glance, Label, Repository, Snapshot
from triage.tracker.github import parse
from triage.tracker.github.parse import Json
from triage.tracker.github.transport import TooHeavy, Transport

# Each is the most that one point buys.
FIRST_PAGE = 70
READ_BATCH = 30
FIXES_BATCH = 49
SEARCH_RESULTS = 50
LOGINS_BATCH = 70


@dataclass(frozen=True)
class Page:
    snapshots: list[Snapshot]  # most recently updated first
    newest: datetime | None
    cursor: str | None  # None on the last page
    total: int


class GitHub:
    def __init__(
        self,
        transport: Transport,
        name: str,
        clock: Clock,
        warn: Callable[[str], None],
        config_path: str = config.DEFAULT_PATH,
        issue: int | None = None,
        changed_since: datetime | None = None,
    ) -> None:
        """With `issue`, the first request also reads that issue and the first page of changes."""
        self.transport = transport
        self._clock = clock
        self._warn = warn
        self._where = dict(zip(("owner", "name"), name.split("/"), strict=True))
        self._page_size = 100
        self._fixes: dict[int, tuple[str, ...]] = {}
        self._maintainers: dict[str, bool] = {"": False}
        self._insiders: set[str] = set()
        self._teams: dict[str, list[str] | None] = {}
        self.user_ids: dict[str, str] = {}
        self.issue_ids: dict[int, str] = {}

        reply = self._query(
            "Open",
            config=f"HEAD:{config_path}",
            configAlias=f"HEAD:{config_path.replace('.yml', '.yaml')}",
            single=issue is not None,
            number=issue or 0,
            first=FIRST_PAGE,
            since=changed_since and changed_since.isoformat(),
        )
        found = reply["repository"]
        self.id: str = found["id"]
        self.path = f"/repos/{found['nameWithOwner']}"
        self._head = (found["head"] or {}).get("oid")
        labels = list(self._labels(found["labels"]))
        native_types = [node for node in parse.nodes(found.get("issueTypes")) if node["isEnabled"]]
        self.label_ids: dict[str, str] = {node["name"].casefold(): node["id"] for node in labels}
        self.type_ids: dict[str, str] = {node["name"]: node["id"] for node in native_types}
        templates = (found["templates"] or {}).get("entries") or ()
        owners = next(filter(None, (found[f"codeowners{place}"] for place in range(3))), None)
        if owners and owners["byteSize"] >= codeowners.MAX_BYTES:
            warn("CODEOWNERS is 3 MB or more, so GitHub ignores it, and so does the action. Shorten it.")
            owners = None
        self.repository = Repository(
            found["nameWithOwner"],
            found["url"],
            reply["viewer"]["login"],
            tuple(Label(n["name"], n["description"] or "", parse.time(n["createdAt"])) for n in labels),
            tuple(self.type_ids),
            self._text(found["config"] or found["configAlias"], config_path, config.MAX_BYTES),
            self._text(owners, "CODEOWNERS", codeowners.MAX_BYTES),
            *parse.declared_by_templates(
                (e["name"], (e["object"] or {}).get("text") or "") for e in templates
            ),
            # A server too old for issue types may also lack the duplicate close.
            our_close_reasons=("duplicate",) if "issueTypes" in found else ("duplicate", "not_planned"),
        )
        self._read_ahead = {issue: self._snapshot(found["issue"], issue)} if issue is not None else {}
        self.first_page = self._page(found) if issue is not None else None

    def _query(self, name: str, **variables: object) -> Json:
        return self.transport.query(name, self._where | variables)

    def _labels(self, connection: Json) -> Iterator[Json]:
        yield from parse.nodes(connection)
        while after := parse.next_cursor(connection):
            connection = self._query("Labels", after=after)["repository"]["labels"]
            yield from parse.nodes(connection)

    def _text(self, blob: Json | None, name: str, limit: int) -> str | None:
        if not blob:
            return None
        if blob["byteSize"] > limit:
            raise too_large(name, limit)
        if blob["text"] is None:
            raise FixInput(f"{name} is not UTF-8 text. Save it as UTF-8.")
        if not blob["isTruncated"]:
            return str(blob["text"])
        whole = self.transport.get(f"{self.path}/git/blobs/{blob['oid']}")
        if whole is None:
            raise RetryLater(f"Could not read all of {name}.")
        return base64.b64decode(whole["content"]).decode(errors="replace")

    def _snapshot(self, node: Json | None, number: int) -> Snapshot | None:
        if not node or node["repository"]["id"] != self.id:
            return None
        timeline = node["timelineItems"]
        while after := parse.next_cursor(timeline):
            more = self._query("MoreEvents", number=number, eventsAfter=after)["repository"]["issue"]
            if not more:
                return None
            timeline = more["timelineItems"]
            node["timelineItems"]["nodes"] += timeline["nodes"]
        self.issue_ids[number] = node["id"]
        self._insiders |= parse.insiders(node)
        return parse.snapshot(node)

    def _paged(self, name: str, since: datetime | None, after: str | None) -> Json:
        variables = self._where | {
            "first": self._page_size,
            "since": since and since.isoformat(),
            "after": after,
        }
        found: Json = self.transport.query(name, variables)["repository"]
        self._page_size = int(variables["first"] or 1)
        return found

    def _page(self, found: Json) -> Page:
        nodes = parse.nodes(found["page"])
        newest = parse.time(nodes[0]["updatedAt"]) if nodes else None
        snapshots = [parse.snapshot(node) for node in nodes]
        return Page(snapshots, newest, parse.next_cursor(found["page"]), found["total"]["totalCount"])

    def _in_batches(self, name: str, numbers: Sequence[int], size: int) -> Iterator[tuple[int, Json | None]]:
        at = 0
        while batch := numbers[at : at + size]:
            try:
                found = self._query(name, number=batch, login=[])["repository"]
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
        return self._page(self._paged("List", since, after))

    def survey(self, since: datetime) -> list[Glance]:
        glances: list[Glance] = []
        after = None
        while True:
            connection = self._paged("Survey", since, after)["page"]
            glances += map(parse.glance, parse.nodes(connection))
            if not (after := parse.next_cursor(connection)):
                return glances

    def search(self, words: Sequence[str]) -> list[Snapshot]:
        """`words` must be letters and digits only, so that none can be a qualifier."""
        query = f"repo:{self.repository.name} is:issue " + " OR ".join(f'"{word}"' for word in words)
        found = self.transport.query("Search", {"query": query, "first": SEARCH_RESULTS})["search"]
        return [parse.snapshot(node) for node in parse.nodes(found) if node["repository"]["id"] == self.id]

    def read(self, numbers: Sequence[int]) -> dict[int, Snapshot]:
        found = {number: self._read_ahead.pop(number) for number in numbers if number in self._read_ahead}
        rest = [number for number in numbers if number not in found]
        found |= {n: self._snapshot(node, n) for n, node in self._in_batches("Read", rest, READ_BATCH)}
        return {number: snapshot for number, snapshot in found.items() if snapshot}

    def refresh(self, issue: Issue, original: int | None, logins: Sequence[str]) -> Fresh:
        numbers = [issue.number, *([original] if original else [])]
        reply = self._query("Read", number=numbers, login=logins)
        found = reply["repository"]
        other = self._snapshot(found["number_1"], original) if original else None
        return Fresh(self._snapshot(found["number_0"], issue.number), other, self._load(reply, logins))

    def assignable(self, logins: Sequence[str]) -> list[str]:
        batches = (logins[at : at + LOGINS_BATCH] for at in range(0, len(logins), LOGINS_BATCH))
        return [
            login for batch in batches for login in self._load(self._query("Assignable", login=batch), batch)
        ]

    def _load(self, reply: Json, logins: Sequence[str]) -> dict[str, int]:
        load = {}
        for place, login in enumerate(logins):
            for user in parse.nodes(reply["owners"][f"login_{place}"]):
                if user["login"].casefold() == login.casefold():
                    self.user_ids[user["login"]] = user["id"]
                    counted = reply[f"load_{place}"]
                    load[user["login"]] = counted["held"]["totalCount"] if counted else 0
        return load

    def tree(self) -> tuple[list[str], bool]:
        if not self._head:
            return [], True
        found = self.transport.get(f"{self.path}/git/trees/{self._head}", recursive=1)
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
                pr for pr in parse.nodes(connection) if pr["merged"] and pr["repository"]["id"] == self.id
            ]
            self._fixes[number] = tuple(
                dict.fromkeys(f["path"] for pr in merged for f in parse.nodes(pr["files"]))
            )
        return {number: self._fixes[number] for number in numbers if self._fixes[number]}

    def is_maintainer(self, login: str) -> bool:
        """authorAssociation is only the fallback: it hides private members, and counts mere readers."""
        if login not in self._maintainers:
            found = self.transport.get(f"{self.path}/collaborators/{quote(login, safe='')}/permission")
            self._maintainers[login] = (
                found["permission"] in ("admin", "write") if found else login in self._insiders
            )
        return self._maintainers[login]

    def team_members(self, team: str) -> list[str] | None:
        if team not in self._teams:
            organisation, slug = (quote(part.lower(), safe="") for part in team.split("/"))
            found = self.transport.get(f"/orgs/{organisation}/teams/{slug}/members", per_page=100)
            self._teams[team] = None if found is None else [user["login"] for user in found]
        return self._teams[team]

    def access(self) -> tuple[bool, bool]:
        """Whether the token can label issues (as far as an existing one shows) and read pull requests."""
        found = self._query("Access")
        issues = parse.nodes(found["repository"]["issues"])
        return all(issue["viewerCanLabel"] for issue in issues), found["pulls"] is not None

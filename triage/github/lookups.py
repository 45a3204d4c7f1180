"""What a run looks up about a repository's code and people. Each answer is kept for the run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import timedelta
from typing import Any, TypeVar
from urllib.parse import quote

from triage.github import parse
from triage.github.faults import Json, Unreadable
from triage.github.first_read import FirstRead
from triage.github.transport import Transport
from triage.model.clock import Clock
from triage.model.errors import RetryNextRun
from triage.model.issues import Commit
from triage.model.timeline import Assignable

T = TypeVar("T")

FIXES_BATCH = 98  # two points
SHOWN_BATCH = 250
LOGINS_BATCH = 70
PATHS_BATCH = 6  # enough for one issue
USE_COUNTED_OVER = timedelta(days=365)


class Lookups:
    def __init__(
        self, transport: Transport, first_read: FirstRead, clock: Clock, warn: Callable[[str], None]
    ) -> None:
        self.transport = transport
        self.repository = first_read.repository
        self.first_page = first_read.first_page
        self.unreadable: dict[int, str] = {}  # issues that GitHub reports an error on
        self._read_ahead = dict(first_read.issues)
        self._path = f"/repos/{self.repository.name}"
        self._clock = clock
        self._warn = warn
        self._batch_sizes: dict[str, int] = {}  # by document, once a batch has had to shrink
        self._fixes: dict[int, tuple[str, ...]] = {}
        self._commits: dict[str, Sequence[Commit]] = {}
        self._commits_failed = False
        self._searches_by_meaning = True
        self._access: dict[str, bool | None] = {}
        self._teams: dict[str, list[str] | None] = {}

    def _is_here(self, node: Json | None) -> bool:
        """Returns whether it is in this repository. A transferred issue may answer to its old number."""
        return bool(node and node.get("repository") == {"id": self.repository.id})

    def _in_batches(
        self, document: str, lists: Mapping[str, tuple[Sequence[T], int]], **variables: Any
    ) -> Iterator[tuple[dict[str, Sequence[T]], Json]]:
        """Asks about lists of issues or paths, a batch at a time, and yields each batch with its reply.

        Each list comes with the most of it that one request takes. A batch that is too large is halved at
        once, as are the run's later batches.
        """
        left = {name: items for name, (items, _) in lists.items()}
        while any(left.values()):
            batch = {
                name: left[name][: min(most, self._batch_sizes.get(document, most))]
                for name, (_, most) in lists.items()
            }
            size = max(map(len, batch.values()))
            query = self.transport.query_unless_too_large if size > 1 else self.transport.query
            if reply := query(document, **batch, **variables):
                left = {name: items[len(batch[name]) :] for name, items in left.items()}
                yield batch, reply["repository"]
            else:
                self._batch_sizes[document] = size // 2

    def look_up(self, fixed: Sequence[int], shown: Sequence[int]) -> set[int]:
        """Reads the fixes of some issues ahead of `fixes`, and says which of either kind are gone."""
        fixed = [number for number in dict.fromkeys(fixed) if number not in self._fixes]
        shown = sorted(set(shown) - set(fixed))
        gone = set()
        lists = {"number": (fixed, FIXES_BATCH), "shown": (shown, SHOWN_BATCH)}
        for batch, found in self._in_batches("Fixes", lists):
            for name, numbers in batch.items():
                for place, number in enumerate(numbers):
                    node = found[f"{name}_{place}"]
                    if not (self._is_here(node) or isinstance(node, Unreadable)):
                        gone.add(number)
                    if name == "number":
                        self._fixes[number] = (
                            self._changed_files(node["closedByPullRequestsReferences"]) if node else ()
                        )
        return gone

    def _changed_files(self, pulls: Json | None) -> tuple[str, ...]:
        if pulls is None or None in pulls["nodes"]:
            self._warn("Some past fixes could not be read. The token needs `pull-requests: read`.")
        merged = [pull for pull in parse.nodes(pulls) if pull["merged"] and self._is_here(pull)]
        return tuple(dict.fromkeys(file["path"] for pull in merged for file in parse.nodes(pull["files"])))

    def fixes(self, numbers: Sequence[int]) -> dict[int, tuple[str, ...]]:
        self.look_up(numbers, ())
        return {number: self._fixes[number] for number in numbers if self._fixes[number]}

    def commits(self, paths: Sequence[str], newest: int) -> Mapping[str, Sequence[Commit]]:
        wanted = [path for path in dict.fromkeys(paths) if path not in self._commits]
        if self.repository.head and not self._commits_failed:
            try:
                self._read_commits(wanted, newest)
            except RetryNextRun as error:
                self._commits_failed = True  # on a huge repository it may always time out
                self._warn(f"The commit history could not be read, so owners are chosen without it. {error}")
        return {} if self._commits_failed else self._commits

    def _read_commits(self, paths: Sequence[str], newest: int) -> None:
        filters = [path or None for path in paths]  # the whole repository takes no filter
        for batch, found in self._in_batches("Commits", {"path": (filters, PATHS_BATCH)}, first=newest):
            for place, path in enumerate(batch["path"]):
                history = found["head"][f"path_{place}"]
                self._commits[path or ""] = [parse.commit(node) for node in parse.nodes(history)]

    def tree(self) -> tuple[list[str], bool]:
        if not self.repository.head:
            return [], True
        found = self.transport.get(f"{self._path}/git/trees/{self.repository.head}", recursive=1)
        if not found:
            raise RetryNextRun("Could not list the repository's files.")
        if found["truncated"]:
            self._warn("GitHub lists only part of this repository's files. Only a checkout shows the rest.")
        return [entry["path"] for entry in found["tree"] if entry["type"] == "blob"], not found["truncated"]

    def folder(self, path: str) -> dict[str, str]:
        """The text of each file in a folder of the default branch, by name."""
        return parse.files_in(
            self.transport.query("Folder", expression=f"HEAD:{path}")["repository"]["folder"]
        )

    def label_uses(self, names: Sequence[str]) -> dict[str, int]:
        """On how many of the last year's issues each label is."""
        since = (self._clock.now() - USE_COUNTED_OVER).isoformat()
        found = self.transport.query("Uses", label=names, since=since)["repository"]
        return {name: found[f"label_{place}"]["totalCount"] for place, name in enumerate(names)}

    def assignable(self, logins: Sequence[str]) -> list[str]:
        """Returns those of the people who can be assigned, as GitHub spells them."""
        found: list[str] = []
        for start in range(0, len(logins), LOGINS_BATCH):
            batch = logins[start : start + LOGINS_BATCH]
            found += self._people(self.transport.query("Assignable", login=batch), batch)
        return found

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

    def is_maintainer(self, login: str) -> bool | None:
        if login not in self._access:
            found = self.transport.get(f"{self._path}/collaborators/{quote(login, safe='')}/permission")
            self._access[login] = found and (
                found["permission"] in ("admin", "write") or found["role_name"] == "triage"
            )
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

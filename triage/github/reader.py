"""Reads a repository's issues on GitHub."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import islice
from typing import Any, Literal

from triage.github import parse
from triage.github.faults import Json, Unreadable
from triage.github.long_timelines import with_later_events
from triage.github.lookups import Lookups
from triage.model.errors import RetryNextRun
from triage.model.issues import Comment, Issue
from triage.model.logins import is_insider
from triage.model.timeline import Assignable, FullIssue, IssuePage, IssueSummary, ListedIssue, RereadIssue
from triage.text.cleaning import visible

PAGE_SIZE = 100  # issues; the most that GitHub allows
READ_BATCH = 48  # two points
THREADS_BATCH = 140
SEARCH_RESULTS = 35
SEARCH_WORDS = 6  # GitHub allows five ORs
MOST_LISTED = 1000  # GitHub gives no more than a thousand results


class GitHub(Lookups):
    """The `Tracker` for a repository on GitHub."""

    def now(self, issue: Issue | None = None) -> datetime:
        return self._clock.now()

    def has_points(self, reserve: int) -> bool:
        return self.transport.points_left > reserve

    def page(self, since: datetime | None, after: str | None) -> IssuePage:
        """Returns a page of issues, the most recently updated first."""
        found = self.transport.query("List", first=PAGE_SIZE, since=since and since.isoformat(), after=after)
        return parse.page(found["repository"])

    def open_issues(self, by: Literal["UPDATED_AT", "COMMENTS"], after: str | None = None) -> IssuePage:
        """Returns a page of open issues, the most recently updated or the most discussed first."""
        return parse.page(
            self.transport.query("OpenIssues", first=PAGE_SIZE, by=by, after=after)["repository"]
        )

    def survey(self, since: datetime) -> list[IssueSummary]:
        return self._summaries("Survey", filter={"since": since.isoformat()})

    def open_with(self, labels: Sequence[str]) -> list[IssueSummary]:
        """The open issues with any of these labels, oldest first."""
        # One label at a time, since GitHub does not say whether several mean "any" or "all".
        found = {
            summary.number: summary
            for label in dict.fromkeys(labels)
            for summary in self._summaries(
                "Survey", MOST_LISTED, filter={"states": ["OPEN"], "labels": [label]}
            )
        }
        return sorted(found.values(), key=lambda summary: summary.created_at)

    def open_at_priority(self, option: str) -> list[IssueSummary]:
        ids = {
            "fieldId": self.repository.priority_field_id,
            "singleSelectOptionId": self.repository.native_priority_ids[option],
        }
        return self._summaries("Survey", MOST_LISTED, filter={"states": ["OPEN"], "issueFieldValues": [ids]})

    def unmarked(self, mark: str, since: datetime, until: datetime) -> list[IssueSummary]:
        """The open issues from that span that lack the mark, in one search however long the span is."""
        label = mark.replace('"', "")
        span = f"{since:%Y-%m-%dT%H:%M:%SZ}..{until:%Y-%m-%dT%H:%M:%SZ}"
        query = f'repo:{self.repository.name} is:issue is:open is:unlocked -label:"{label}" created:{span}'
        return self._summaries("Unmarked", MOST_LISTED, query=query)

    def recently_marked(self, mark: str, since: datetime) -> list[ListedIssue]:
        found = self._listed("Marked", MOST_LISTED, filter={"labels": [mark], "since": since.isoformat()})
        return list(map(parse.recently_marked, found))

    def _summaries(self, document: str, most: int | None = None, **variables: Any) -> list[IssueSummary]:
        return list(map(parse.summary, self._listed(document, most, **variables)))

    def _listed(self, document: str, most: int | None, **variables: Any) -> list[Json]:
        def walk() -> Iterator[Json]:
            after = None
            while True:
                found = self.transport.query(document, first=PAGE_SIZE, after=after, **variables)
                connection = found.get("search") or found["repository"]["page"]
                yield from connection["nodes"]
                if not (after := parse.next_cursor(connection)):
                    return

        found = list(islice(walk(), most))
        for node in found:
            if isinstance(node, Unreadable):
                self._warn(f"GitHub could not list one of the issues: {node.message}")
        return [node for node in found if node]

    def search(self, title: str) -> list[ListedIssue]:
        """Searches by a title's words, and by its meaning where that is offered. No word is a qualifier."""
        words = list(dict.fromkeys(word[:30] for word in re.findall(r"[^\W_]{2,}", visible(title).lower())))
        if not words:
            return []
        rarest = " OR ".join(f'"{word}"' for word in sorted(words, key=len, reverse=True)[:SEARCH_WORDS])
        within = f"repo:{self.repository.name} is:issue"
        variables = {
            "grouped": f"{within} ({rarest})",
            "ungrouped": f"{within} {rarest}",
            "sentence": f"{within} {' '.join(words):.200}",
            "first": SEARCH_RESULTS,
        }
        # Search by meaning has a low limit of its own, and not every token may use it.
        found = None
        if self._searches_by_meaning:
            found = self.transport.try_query("Search", **variables, byMeaning=True)
            self._searches_by_meaning = found is not None
        found = found or self.transport.query("Search", **variables, byMeaning=False)
        return [
            parse.listed_issue(n)
            for key in ("search", "byMeaning")
            for n in parse.nodes(found.get(key))
            if self._is_here(n)
        ]

    def read(self, numbers: Sequence[int]) -> dict[int, FullIssue]:
        nodes = {number: self._read_ahead.pop(number) for number in numbers if number in self._read_ahead}
        rest = [number for number in numbers if number not in nodes]
        for batch, found in self._in_batches("Read", {"number": (rest, READ_BATCH)}):
            nodes |= {number: found[f"number_{place}"] for place, number in enumerate(batch["number"])}
        snapshots = {number: self._snapshot(node, number) for number, node in nodes.items()}
        return {number: snapshot for number, snapshot in snapshots.items() if snapshot}

    def threads(self, numbers: Sequence[int]) -> Iterator[tuple[int, bool, tuple[Comment, ...]]]:
        """For each issue, whether its author is shown as belonging to the project, and its first comments."""
        for batch, found in self._in_batches("Threads", {"number": (numbers, THREADS_BATCH)}):
            for place, number in enumerate(batch["number"]):
                if node := found[f"number_{place}"]:
                    yield number, is_insider(node["authorAssociation"]), parse.comments(node["comments"])

    def read_suspects(self, wanted: Mapping[Issue, Sequence[int]]) -> dict[Issue, list[FullIssue]]:
        found = self.read(list(dict.fromkeys(number for numbers in wanted.values() for number in numbers)))
        return {issue: [found[n] for n in numbers if n in found] for issue, numbers in wanted.items()}

    def reread(self, issue: Issue, original: int | None, logins: Sequence[str]) -> RereadIssue:
        numbers = [issue.number, *([original] if original else [])]
        reply = self.transport.query("Read", number=numbers, login=logins)
        found = reply["repository"]
        snapshot = self._snapshot(found["number_0"], issue.number)
        if issue.number in self.unreadable:
            raise RetryNextRun(self.unreadable[issue.number])
        other = self._snapshot(found["number_1"], original) if original else None
        holders = parse.nodes(found["number_0"]["assignees"]) if snapshot else []
        holders += parse.nodes(found["number_1"]["assignees"]) if other else []
        people = {user["login"]: Assignable(user["id"], held=1) for user in holders}
        return RereadIssue(snapshot, other, people | self._people(reply, logins))

    def _snapshot(self, node: Json | None, number: int) -> FullIssue | None:
        """Adds the end of a long timeline, and parses the issue. None if it is gone or unreadable."""
        self.unreadable.pop(number, None)
        if node and self._is_here(node) and parse.next_cursor(node["timelineItems"]):
            node = with_later_events(self.transport, node, self.repository.account)
        if isinstance(node, Unreadable):
            self.unreadable[number] = f"GitHub cannot show it: {node.message}"
        return parse.full_issue(node) if node and self._is_here(node) else None

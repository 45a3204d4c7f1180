"""The kinds of write to an issue. Each says how it is described, sent and counted.

A decision is a list of these. To add a kind, add a class here and its mutation in `github/queries`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, ClassVar, NamedTuple

from triage.model.errors import RetryNextRun
from triage.model.repository import Repository
from triage.model.timeline import FullIssue
from triage.rules.comments import BotComment
from triage.text.document import Code, Span, issue_link, joined

Json = dict[str, Any]
CLASSIFY = "Classify"  # the mutation that carries labels, fields and the assignee together


@dataclass(frozen=True)
class NodeIds:
    """GitHub's ids for what one issue's writes name."""

    repository: Repository
    labels: dict[str, str]
    people: dict[str, str]
    original: str


class WriteResult(NamedTuple):
    done: Write | None  # as it took effect
    ignored: tuple[str, ...] = ()  # what GitHub dropped without an error, in words


@dataclass
class WriteTotals:
    """What some writes add up to."""

    labels_added: list[str] = field(default_factory=list)
    labels_removed: list[str] = field(default_factory=list)
    native_type: str | None = None
    native_priority: str | None = None
    assignee: str | None = None
    comment: PostComment | None = None
    closed: bool = False
    reopened: bool = False
    mark: Mark | None = None


class Write(ABC):
    """One change to an issue."""

    mutation: ClassVar[str]  # the name of a file in `github/queries`

    @abstractmethod
    def describe(self, repository: Repository) -> list[Span]:
        """Returns what it did, for reports. Empty if it is not worth telling."""

    @abstractmethod
    def variables(self, ids: NodeIds) -> Json:
        """Returns what its mutation needs beside the issue's `id`."""

    def result(self, reply: Json, after: FullIssue | None) -> WriteResult:
        """Reads from GitHub's reply what took effect. `after` is the issue, if the reply shows it."""
        return WriteResult(self)

    def count(self, totals: WriteTotals) -> None:  # noqa: B027
        """Adds it to the totals, from which records and outputs are made."""


@dataclass(frozen=True)
class AddLabels(Write):
    mutation = CLASSIFY
    names: tuple[str, ...]

    def describe(self, repository: Repository) -> list[Span]:
        return ["labelled ", *joined([Code(name) for name in self.names], ", ")]

    def variables(self, ids: NodeIds) -> Json:
        return {"add": [ids.labels[name] for name in self.names], "adding": True}

    def result(self, reply: Json, after: FullIssue | None) -> WriteResult:
        added = tuple(name for name in self.names if after is None or after.has_label(name))
        ignored = tuple(f"the label `{name}`. It may be archived" for name in self.names if name not in added)
        return WriteResult(AddLabels(added) if added else None, ignored)

    def count(self, totals: WriteTotals) -> None:
        totals.labels_added += self.names


@dataclass(frozen=True)
class RemoveLabels(Write):
    mutation = CLASSIFY
    names: tuple[str, ...]

    def describe(self, repository: Repository) -> list[Span]:
        return ["removed ", *joined([Code(name) for name in self.names], ", ")]

    def variables(self, ids: NodeIds) -> Json:
        return {"remove": [ids.labels[name] for name in self.names], "removing": True}

    def count(self, totals: WriteTotals) -> None:
        totals.labels_removed += self.names


@dataclass(frozen=True)
class SetType(Write):
    """Sets GitHub's own issue type. An empty name clears it."""

    mutation = CLASSIFY
    name: str

    def describe(self, repository: Repository) -> list[Span]:
        return ["set ", Code(self.name)] if self.name else ["cleared the issue type"]

    def variables(self, ids: NodeIds) -> Json:
        return {"type": ids.repository.native_type_ids.get(self.name), "typing": True}

    def result(self, reply: Json, after: FullIssue | None) -> WriteResult:
        if self.name and not reply["updateIssueIssueType"]["issue"]["issueType"]:
            raise RetryNextRun("GitHub ignored the issue type. The token needs write access to set one.")
        return WriteResult(self)

    def count(self, totals: WriteTotals) -> None:
        totals.native_type = self.name or None


@dataclass(frozen=True)
class SetPriority(Write):
    """Sets GitHub's own Priority field."""

    mutation = CLASSIFY
    option: str

    def describe(self, repository: Repository) -> list[Span]:
        return ["set ", Code(self.option)]

    def variables(self, ids: NodeIds) -> Json:
        value = {
            "fieldId": ids.repository.priority_field_id,
            "singleSelectOptionId": ids.repository.native_priority_ids[self.option],
        }
        return {"fields": [value], "ranking": True}

    def count(self, totals: WriteTotals) -> None:
        totals.native_priority = self.option


@dataclass(frozen=True)
class Assign(Write):
    mutation = CLASSIFY
    login: str

    def describe(self, repository: Repository) -> list[Span]:
        return ["assigned to ", Code(self.login)]

    def variables(self, ids: NodeIds) -> Json:
        return {"assignees": [ids.people[self.login]], "assigning": True}

    def result(self, reply: Json, after: FullIssue | None) -> WriteResult:
        payload = reply.get("addAssigneesToAssignable")
        if payload and {"login": self.login} in payload["assignable"]["assignees"]["nodes"]:
            return WriteResult(self)
        return WriteResult(None, (f"the assignment of {self.login}. Check their access to the repository",))

    def count(self, totals: WriteTotals) -> None:
        totals.assignee = self.login


@dataclass(frozen=True)
class Unassign(Write):
    mutation = CLASSIFY
    login: str

    def describe(self, repository: Repository) -> list[Span]:
        return ["unassigned ", Code(self.login)]

    def variables(self, ids: NodeIds) -> Json:
        return {"unassignees": [ids.people[self.login]], "unassigning": True}


@dataclass(frozen=True)
class PostComment(Write):
    mutation = "Comment"
    content: BotComment
    text: str
    id: str = ""  # once it is posted

    def describe(self, repository: Repository) -> list[Span]:
        return ["commented"]

    def variables(self, ids: NodeIds) -> Json:
        return {"body": self.text}

    def result(self, reply: Json, after: FullIssue | None) -> WriteResult:
        return WriteResult(replace(self, id=reply["addComment"]["commentEdge"]["node"]["id"]))

    def count(self, totals: WriteTotals) -> None:
        totals.comment = self


@dataclass(frozen=True)
class CloseAsDuplicate(Write):
    mutation = "Close"
    original: int

    def describe(self, repository: Repository) -> list[Span]:
        return ["closed as a duplicate of ", issue_link(repository, self.original)]

    def variables(self, ids: NodeIds) -> Json:
        return {"original": ids.original}

    def count(self, totals: WriteTotals) -> None:
        totals.closed = True


@dataclass(frozen=True)
class Reopen(Write):
    mutation = "Reopen"

    def describe(self, repository: Repository) -> list[Span]:
        return ["reopened"]

    def variables(self, ids: NodeIds) -> Json:
        return {}

    def count(self, totals: WriteTotals) -> None:
        totals.reopened = True


@dataclass(frozen=True)
class Mark(Write):
    """Adds the label that says the issue is triaged. It comes last, so that a killed run leaves it due."""

    mutation = CLASSIFY
    name: str
    again: bool = False  # it records a later triage
    is_last_try: bool = False  # it stays on, even if the rest of its request fails

    def describe(self, repository: Repository) -> list[Span]:
        return ["labelled ", Code(self.name)]

    def variables(self, ids: NodeIds) -> Json:
        return AddLabels((self.name,)).variables(ids)

    def count(self, totals: WriteTotals) -> None:
        totals.mark = self
        if not self.again:
            totals.labels_added.append(self.name)


@dataclass(frozen=True)
class Unmark(Write):
    """Takes the mark off. Within one request, taking it off and adding it might leave no event."""

    mutation = "Unmark"
    name: str

    def describe(self, repository: Repository) -> list[Span]:
        return []

    def variables(self, ids: NodeIds) -> Json:
        return {"mark": ids.labels[self.name]}


def totals_of(writes: Iterable[Write]) -> WriteTotals:
    totals = WriteTotals()
    for write in writes:
        write.count(totals)
    return totals


def in_requests(writes: Sequence[Write]) -> list[list[Write]]:
    """Groups the writes into requests. Neighbours with the same mutation share one."""
    return [list(group) for _, group in groupby(writes, key=lambda write: write.mutation)]

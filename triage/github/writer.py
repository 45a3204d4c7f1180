"""Sends an issue's writes to GitHub, and reads from each reply what took effect."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from triage.github import parse
from triage.github.faults import Json, WriteRefused
from triage.github.labels import LabelStore
from triage.github.transport import Transport
from triage.model.repository import Repository
from triage.model.timeline import FullIssue, RereadIssue
from triage.rules.races import Withdrawal
from triage.rules.writes import (
    CLASSIFY,
    AddLabels,
    Mark,
    NodeIds,
    SetPriority,
    SetType,
    Write,
    in_requests,
    totals_of,
)

# Classify.graphql has a part for each of several kinds of write. With these values, none of them runs.
_NOTHING_TO_CLASSIFY: Json = {
    "assignees": [],
    "assigning": False,
    "remove": [],
    "removing": False,
    "type": None,
    "typing": False,
    "fields": [],
    "ranking": False,
    "add": [],
    "adding": False,
}


@dataclass(frozen=True)
class RequestResult:
    """What one request did."""

    done: Sequence[Write]
    ignored: Sequence[str] = ()  # what GitHub dropped without an error, in words
    after: FullIssue | None = None  # the issue, where the reply showed it


class GitHubWriter:
    def __init__(self, transport: Transport, repository: Repository, labels: LabelStore) -> None:
        self._transport = transport
        self._repository = repository
        self.labels = labels

    def send(
        self, writes: Sequence[Write], reread: RereadIssue, label_if_ignored: str | None = None
    ) -> Iterator[RequestResult]:
        """Sends the writes in order, and yields after each request, so that the caller can stop."""
        # Missing labels are created first, so that the writes follow each other closely.
        self._node_ids(writes, reread)
        to_send = list(writes)
        while to_send:
            request = in_requests(to_send)[0]
            del to_send[: len(request)]
            result = self._send_request(request, reread)
            yield result
            if result.ignored and label_if_ignored:
                to_send.insert(0, AddLabels((label_if_ignored,)))
                label_if_ignored = None

    def _node_ids(self, writes: Sequence[Write], reread: RereadIssue) -> NodeIds:
        """Returns the ids that the writes need, and creates the labels that have none yet."""
        totals = totals_of(writes)
        names = [*_marks(writes), *totals.labels_added, *totals.labels_removed]
        return NodeIds(
            repository=self._repository,
            labels=dict(zip(names, self.labels.ids(names), strict=True)),
            people={login: person.id for login, person in reread.people.items()},
            original=reread.original.id if reread.original else "",
        )

    def _send_request(self, writes: Sequence[Write], reread: RereadIssue) -> RequestResult:
        assert reread.snapshot
        mutation, ids = writes[0].mutation, self._node_ids(writes, reread)
        variables: Json = {"id": reread.snapshot.id}
        if mutation == CLASSIFY:
            variables |= _NOTHING_TO_CLASSIFY
        for write in writes:
            for name, value in write.variables(ids).items():
                variables[name] = variables.get(name, []) + value if isinstance(value, list) else value
        try:
            reply = self._transport.mutate(mutation, variables)
        except WriteRefused:
            totals = totals_of(writes)
            self.labels.raise_if_archived(
                [*totals.labels_added, *_marks(writes)], tuple(totals.labels_removed)
            )
            raise
        after = _issue_in(reply)
        if after:
            self.labels.raise_if_archived([name for name in _marks(writes) if not after.has_label(name)])
        results = [write.result(reply, after) for write in writes]
        return RequestResult(
            done=[result.done for result in results if result.done],
            ignored=[what for result in results for what in result.ignored],
            after=after,
        )

    def withdraw(self, withdrawal: Withdrawal, reread: RereadIssue) -> None:
        """Takes back writes that came second."""
        assert reread.snapshot
        if withdrawal.labels or withdrawal.assignee or withdrawal.comment_id:
            variables = {
                "id": reread.snapshot.id,
                "labels": self.labels.ids(withdrawal.labels),
                "unlabelling": bool(withdrawal.labels),
                "assignees": [reread.people[withdrawal.assignee].id] if withdrawal.assignee else [],
                "unassigning": bool(withdrawal.assignee),
                "comment": withdrawal.comment_id or "",
                "deleting": bool(withdrawal.comment_id),
            }
            self._transport.mutate("Withdraw", variables)
        put_back: list[Write] = []
        if withdrawal.native_type:
            put_back.append(SetType(withdrawal.native_type))
        if withdrawal.native_priority:
            put_back.append(SetPriority(withdrawal.native_priority))
        if put_back:
            self._send_request(put_back, reread)


def _marks(writes: Sequence[Write]) -> list[str]:
    return [write.name for write in writes if isinstance(write, Mark)]


def _issue_in(reply: Json) -> FullIssue | None:
    """Returns the issue as a reply shows it. None if its newest events are missing, on a second page."""
    for payload in reply.values():
        node = (payload or {}).get("afterwards")
        if node and not parse.next_cursor(node["timelineItems"]):
            return parse.full_issue(node)
    return None

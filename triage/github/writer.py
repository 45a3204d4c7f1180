"""Sends an issue's writes to GitHub, and reads from each reply what took effect."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from triage.github import parse
from triage.github.faults import Json, WriteRefused
from triage.github.labels import LabelStore
from triage.github.transport import Transport
from triage.model.errors import IssueChanged, LabelsArchived, RetryNextRun, StopRun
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
    Unmark,
    Write,
    in_requests,
    totals_of,
)

T = TypeVar("T")

# Classify.graphql has a part for each of several kinds of write. With these values, none of them runs.
_NOTHING_TO_CLASSIFY: Json = {
    "assignees": [],
    "assigning": False,
    "unassignees": [],
    "unassigning": False,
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
        self._node_ids(writes, reread)  # creates the missing labels, before anything is said on the issue
        for request in in_requests(writes):
            try:
                result = self._send_request(request, reread)
            except (RetryNextRun, StopRun) as fault:
                mark = totals_of(request).mark
                # A request has no rollback. One that met a rate limit, or an archived label, added no mark.
                if mark and not mark.is_last_try and not isinstance(fault, IssueChanged):
                    with suppress(RetryNextRun, StopRun):
                        self.unmark(mark, reread)
                raise
            yield result
            if result.ignored and label_if_ignored:
                with suppress(LabelsArchived):
                    yield _with_one_retry(
                        partial(self._send_request, [AddLabels((label_if_ignored,))], reread)
                    )

    def unmark(self, mark: Mark, reread: RereadIssue) -> None:
        """Takes the mark off again, which leaves the issue due."""
        _with_one_retry(partial(self._send_request, [Unmark(mark.name)], reread))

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
            self.labels.raise_if_archived([*totals_of(writes).labels_added, *_marks(writes)])
            raise
        after, mark = _issue_in(reply), totals_of(writes).mark
        if after and mark and not after.has_label(mark.name):
            self.labels.raise_if_archived([mark.name])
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
            _with_one_retry(partial(self._transport.mutate, "Withdraw", variables))
        put_back: list[Write] = []
        if withdrawal.native_type:
            put_back.append(SetType(withdrawal.native_type))
        if withdrawal.native_priority:
            put_back.append(SetPriority(withdrawal.native_priority))
        if put_back:
            _with_one_retry(partial(self._send_request, put_back, reread))


def _with_one_retry(send: Callable[[], T]) -> T:
    """Makes a write that puts an earlier one right. It is safe to repeat, and no later run would make it."""
    try:
        return send()
    except RetryNextRun:
        return send()


def _marks(writes: Sequence[Write]) -> list[str]:
    return [write.name for write in writes if isinstance(write, Mark | Unmark)]


def _issue_in(reply: Json) -> FullIssue | None:
    """Returns the issue as a reply last shows it. None if its newest events are missing, on a second page."""
    for payload in reversed(reply.values()):
        node = (payload or {}).get("afterwards")
        if node and not parse.next_cursor(node["timelineItems"]):
            return parse.full_issue(node)
    return None

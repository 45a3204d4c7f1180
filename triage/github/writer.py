"""Carries out a plan on GitHub. The mark goes last, so that the next run finishes what a killed one began."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, Protocol

from triage.github import parse
from triage.github.faults import Json, Refused
from triage.github.labels import LabelStore
from triage.github.transport import Transport
from triage.model.errors import RetryNextRun
from triage.model.repository import Repository
from triage.model.timeline import FullIssue, RereadIssue
from triage.rules.writes import Applied, Plan, Withdrawal


class Written(NamedTuple):
    applied: Applied
    afterwards: FullIssue | None = None  # the issue, where the reply showed it


class Writer(Protocol):
    def apply(self, plan: Plan, fresh: RereadIssue) -> Iterator[Written]:
        """Makes the writes in order, and yields what each request did. `fresh` is what was decided on."""

    def withdraw(self, withdrawal: Withdrawal, fresh: RereadIssue) -> None: ...


class DryRun:
    """A writer that only says what it would write."""

    def apply(self, plan: Plan, fresh: RereadIssue) -> Iterator[Written]:
        had = fresh.snapshot.labels if fresh.snapshot else ()
        mark = [plan.mark] if plan.mark and plan.mark not in had else []
        yield Written(
            Applied(
                (*plan.add_labels, *plan.last_labels, *mark),
                plan.remove_labels,
                plan.native_type or None,
                plan.native_priority,
                plan.assignee,
                comment_id="unwritten" if plan.comment else None,
                closed=plan.close_as_duplicate_of is not None,
                reopened=plan.reopen,
                marked=plan.mark is not None,
            )
        )

    def withdraw(self, withdrawal: Withdrawal, fresh: RereadIssue) -> None:
        """Nothing was written."""


class GitHubWriter:
    def __init__(self, transport: Transport, repository: Repository, labels: LabelStore) -> None:
        self._transport = transport
        self._repository = repository
        self.labels = labels

    def apply(self, plan: Plan, fresh: RereadIssue) -> Iterator[Written]:
        assert fresh.snapshot
        issue, mark = fresh.snapshot.id, (plan.mark,) if plan.mark else ()
        # All are created first, so that the writes follow each other closely. The mark's age is the start.
        self.labels.ids([*mark, *plan.add_labels, *plan.last_labels])
        unmark = tuple(name for name in mark if name.casefold() in map(str.casefold, fresh.snapshot.labels))
        if _is_safe_at_once(plan, fresh):
            first = self._classify(
                replace(plan, add_labels=(*plan.add_labels, *plan.last_labels)), fresh, mark, unmark
            )
            yield first
            yield self._classify(Plan(plan.if_ignored if first.applied.ignored else ()), fresh)
            return
        yield (first := self._classify(plan, fresh))
        if plan.comment:
            reply = self._transport.mutate("Comment", {"id": issue, "body": plan.comment})["addComment"]
            yield Written(Applied(comment_id=reply["commentEdge"]["node"]["id"]), _afterwards(reply))
        if plan.close_as_duplicate_of:
            assert fresh.original
            self._transport.mutate("Close", {"id": issue, "original": fresh.original.id})
            yield Written(Applied(closed=True))
        if plan.reopen:
            self._transport.mutate("Reopen", {"id": issue})
            yield Written(Applied(reopened=True))
        last = Plan((*(plan.if_ignored if first.applied.ignored else ()), *plan.last_labels))
        yield self._classify(last, fresh, mark, unmark)

    def _classify(
        self, plan: Plan, fresh: RereadIssue, mark: tuple[str, ...] = (), unmark: tuple[str, ...] = ()
    ) -> Written:
        assert fresh.snapshot
        add, remove = (*plan.add_labels, *mark), (*plan.remove_labels, *unmark)
        typing, option = (
            plan.native_type is not None,
            self._repository.native_priority_ids.get(plan.native_priority or ""),
        )
        if not (add or remove or typing or option or plan.assignee):
            return Written(Applied())
        variables = {
            "id": fresh.snapshot.id,
            "assignees": [fresh.people[plan.assignee].id] if plan.assignee else [],
            "assigning": bool(plan.assignee),
            "remove": self.labels.ids(remove),
            "removing": bool(remove),
            "type": self._repository.native_type_ids.get(plan.native_type or ""),
            "typing": typing,
            "fields": [{"fieldId": self._repository.priority_field_id, "singleSelectOptionId": option}]
            if option
            else [],
            "ranking": bool(option),
            "add": self.labels.ids(add),
            "adding": bool(add),
        }
        try:
            reply = self._transport.mutate("Classify", variables)
        except Refused:
            self.labels.blame_archived(add, remove)
            raise
        if plan.native_type and not reply["updateIssueIssueType"]["issue"]["issueType"]:
            raise RetryNextRun("GitHub ignored the issue type. The token needs write access to set one.")

        # GitHub may drop an assignee or a label without an error.
        after = _afterwards(reply.get("addLabelsToLabelable"))
        dropped = [name for name in add if after and name.casefold() not in map(str.casefold, after.labels)]
        if set(mark) & set(dropped):
            self.labels.blame_archived(mark)
        holders = parse.nodes(
            ((reply.get("addAssigneesToAssignable") or {}).get("assignable") or {}).get("assignees")
        )
        assignee = plan.assignee if any(user["login"] == plan.assignee for user in holders) else None
        ignored = [f"the label `{name}`. It may be archived" for name in dropped]
        ignored += [f"the assignment of {plan.assignee}. Check their access to the repository"] * (
            assignee != plan.assignee
        )
        applied = Applied(
            tuple(name for name in add if name not in dropped and name not in unmark),
            plan.remove_labels,
            plan.native_type or None,
            plan.native_priority,
            assignee,
            tuple(ignored),
            marked=bool(mark),
        )
        return Written(applied, after)

    def withdraw(self, withdrawal: Withdrawal, fresh: RereadIssue) -> None:
        assert fresh.snapshot
        variables = {
            "id": fresh.snapshot.id,
            "labels": self.labels.ids(withdrawal.labels),
            "unlabelling": bool(withdrawal.labels),
            "assignees": [fresh.people[withdrawal.assignee].id] if withdrawal.assignee else [],
            "unassigning": bool(withdrawal.assignee),
            "comment": withdrawal.comment_id or "",
            "deleting": bool(withdrawal.comment_id),
        }
        if withdrawal.labels or withdrawal.assignee or withdrawal.comment_id:
            self._transport.mutate("Withdraw", variables)
        self._classify(
            Plan(native_type=withdrawal.native_type, native_priority=withdrawal.native_priority), fresh
        )


def _is_safe_at_once(plan: Plan, fresh: RereadIssue) -> bool:
    """One request has no rollback, so the mark joins only writes that stand or fall with it.

    Someone who already holds an issue here can be assigned another.
    """
    proven = plan.assignee is None or fresh.people[plan.assignee].held > 0
    others = replace(plan, add_labels=(), last_labels=(), if_ignored=(), assignee=None, mark=None)
    return proven and others == Plan()


def _afterwards(payload: Json | None) -> FullIssue | None:
    """None for a timeline too long for one page, where the newest events would be missing."""
    node = (payload or {}).get("afterwards")
    return parse.snapshot(node) if node and not parse.next_cursor(node["timelineItems"]) else None

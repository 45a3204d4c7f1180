"""Carries out a plan on GitHub. The mark goes last, so that the next run finishes what a killed one began."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import quote

from triage.core.errors import RetryLater
from triage.core.models import Applied, Plan
from triage.core.project import Project
from triage.core.snapshots import Fresh
from triage.tracker.github import parse
from triage.tracker.github.transport import Transport


class GitHubWriter:
    def __init__(self, transport: Transport, project: Project) -> None:
        self._transport = transport
        self._project = project
        self._label_ids = {label.name.casefold(): label.id for label in project.repository.labels}

    def apply(self, plan: Plan, fresh: Fresh) -> Iterator[Applied]:
        assert fresh.snapshot
        issue, last = fresh.snapshot.id, [plan.mark] if plan.mark else []
        self.label_ids(last)  # its creation time is the start, which catch-up counts from
        if plan == Plan(add_labels=plan.add_labels, mark=plan.mark):
            yield self._classify(Plan(add_labels=(*plan.add_labels, *last)), fresh)
            return
        yield (first := self._classify(plan, fresh))
        if plan.comment:
            self._transport.mutate("Comment", {"id": issue, "body": plan.comment})
            yield Applied(commented=True)
        if plan.close_as_duplicate_of:
            assert fresh.original
            self._transport.mutate("Close", {"id": issue, "original": fresh.original.id})
            yield Applied(closed=True)
        if plan.reopen:
            self._transport.mutate("Reopen", {"id": issue})
            yield Applied(reopened=True)
        yield self._classify(
            Plan(add_labels=(*(() if first.assignee else plan.if_not_assigned), *last)), fresh
        )

    def _classify(self, plan: Plan, fresh: Fresh) -> Applied:
        assert fresh.snapshot
        typing = plan.native_type is not None
        if not (plan.add_labels or typing or plan.remove_labels or plan.assignee):
            return Applied()
        reply = self._transport.mutate(
            "Classify",
            {
                "id": fresh.snapshot.id,
                "add": self.label_ids(plan.add_labels),
                "adding": bool(plan.add_labels),
                "type": self._project.repository.native_type_ids.get(plan.native_type or ""),
                "typing": typing,
                "remove": self.label_ids(plan.remove_labels),
                "removing": bool(plan.remove_labels),
                "assignees": [fresh.people[plan.assignee].id] if plan.assignee else [],
                "assigning": bool(plan.assignee),
            },
        )
        if plan.native_type and not reply["updateIssueIssueType"]["issue"]["issueType"]:
            raise RetryLater("GitHub ignored the issue type. The token needs write access to set one.")
        applied = Applied(plan.add_labels, plan.remove_labels, plan.native_type or None)
        if not plan.assignee:
            return applied
        assignees = parse.nodes(reply["addAssigneesToAssignable"]["assignable"]["assignees"])
        if any(user["login"] == plan.assignee for user in assignees):
            return replace(applied, assignee=plan.assignee)
        return replace(applied, ignored_assignee=plan.assignee)  # GitHub does so without an error

    def label_ids(self, names: Sequence[str]) -> list[str]:
        """Creates the labels that are missing."""
        known, path = self._label_ids, f"/repos/{self._project.repository.name}/labels"
        for name in names:
            if name.casefold() not in known:
                colour, description = self._project.labels.look(name)
                label = self._transport.post(
                    path, {"name": name, "color": colour, "description": description}
                )
                # Another run may have been first.
                label = label or self._transport.get(f"{path}/{quote(name, safe='')}")
                if not label:
                    raise RetryLater(f"GitHub would not create the label `{name}`. Create it by hand.")
                known[name.casefold()] = label["node_id"]
        return [known[name.casefold()] for name in names]

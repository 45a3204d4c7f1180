"""Carries out a plan on GitHub. The mark goes last, so that the next run finishes what a killed one began."""

from collections.abc import Sequence
from urllib.parse import quote

from triage.core.errors import RetryLater
from triage.core.labels import Vocabulary
from triage.core.models import Plan
from triage.tracker.github import parse
from triage.tracker.github.reader import GitHub


class Writer:
    def __init__(self, github: GitHub, labels: Vocabulary) -> None:
        self._github = github
        self._transport = github.transport
        self._labels = labels

    def apply(self, number: int, plan: Plan) -> bool:
        """Says whether GitHub took the assignee, which it may ignore without an error."""
        issue = self._github.issue_ids[number]
        last = [plan.mark] if plan.mark else []
        self.label_ids(last)  # its creation time is the start, which catch-up counts from
        if plan == Plan(add_labels=plan.add_labels, mark=plan.mark):
            self._classify(issue, Plan(add_labels=(*plan.add_labels, *last)))
            return False
        assigned = self._classify(issue, plan)
        if plan.comment:
            self._transport.mutate("Comment", {"id": issue, "body": plan.comment})
        if plan.close_as_duplicate_of:
            original = self._github.issue_ids[plan.close_as_duplicate_of]
            self._transport.mutate("Close", {"id": issue, "original": original})
        if plan.reopen:
            self._transport.mutate("Reopen", {"id": issue})
        self._classify(issue, Plan(add_labels=(*(() if assigned else plan.if_not_assigned), *last)))
        return assigned

    def _classify(self, issue: str, plan: Plan) -> bool:
        typing = plan.native_type is not None
        if not (plan.add_labels or typing or plan.remove_labels or plan.assignee):
            return False
        reply = self._transport.mutate(
            "Classify",
            {
                "id": issue,
                "add": self.label_ids(plan.add_labels),
                "adding": bool(plan.add_labels),
                "type": self._github.type_ids.get(plan.native_type or ""),
                "typing": typing,
                "remove": self.label_ids(plan.remove_labels),
                "removing": bool(plan.remove_labels),
                "assignees": [self._github.user_ids[plan.assignee]] if plan.assignee else [],
                "assigning": bool(plan.assignee),
            },
        )
        if plan.native_type and not reply["updateIssueIssueType"]["issue"]["issueType"]:
            raise RetryLater("GitHub ignored the issue type. The token needs write access to set one.")
        assignees = reply["addAssigneesToAssignable"]["assignable"]["assignees"] if plan.assignee else None
        return any(user["login"] == plan.assignee for user in parse.nodes(assignees))

    def label_ids(self, names: Sequence[str]) -> list[str]:
        """Creates the labels that are missing."""
        known, path = self._github.label_ids, f"{self._github.path}/labels"
        for name in names:
            if name.casefold() not in known:
                colour, description = self._labels.look(name)
                label = self._transport.post(
                    path, {"name": name, "color": colour, "description": description}
                )
                # Another run may have been first.
                label = label or self._transport.get(f"{path}/{quote(name, safe='')}")
                if not label:
                    raise RetryLater(f"GitHub would not create the label `{name}`. Create it by hand.")
                known[name.casefold()] = label["node_id"]
        return [known[name.casefold()] for name in names]

"""Opens and reads issues in the scratch repository, and afterwards removes what it made."""

from dataclasses import dataclass
from datetime import datetime
from itertools import count

PATIENCE = 30  # seconds, for what GitHub shows late
POLL = 2

READ = """query Issue($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issue(number: $number) {
    state stateReason lastEditedAt
    duplicateOf { number }
    labels(first: 100) { nodes { name } }
    userContentEdits(first: 10) { nodes { editedAt editor { login } diff } }
    timelineItems(first: 100, itemTypes: [
      LABELED_EVENT, UNLABELED_EVENT, ASSIGNED_EVENT, ISSUE_COMMENT, CLOSED_EVENT, REOPENED_EVENT
      MARKED_AS_DUPLICATE_EVENT
    ]) { nodes {
      __typename
      ... on LabeledEvent { createdAt actor { __typename login } label { name } }
      ... on UnlabeledEvent { createdAt actor { __typename login } label { name } }
      ... on AssignedEvent { createdAt actor { __typename login } }
      ... on IssueComment { createdAt author { __typename login } body }
      ... on ClosedEvent { createdAt actor { __typename login } }
      ... on ReopenedEvent { createdAt actor { __typename login } }
      ... on MarkedAsDuplicateEvent { createdAt actor { __typename login } }
    } }
  } }
}"""


@dataclass(frozen=True)
class OpenedIssue:
    number: int
    id: str
    title: str
    created_at: datetime


@dataclass(frozen=True)
class Label:
    name: str
    id: str


@dataclass(frozen=True)
class Event:
    kind: str
    at: datetime
    actor: dict
    subject: str | None  # a label's name, or a comment's text


@dataclass(frozen=True)
class ShownIssue:
    """An issue as GitHub showed it at one moment."""

    fields: dict

    @property
    def is_open(self):
        return self.fields["state"] == "OPEN"

    @property
    def labels(self):
        return {label["name"] for label in self.fields["labels"]["nodes"]}

    def events(self, *kinds):
        """Returns the events of these kinds, or all, in GitHub's order."""
        return [
            Event(
                kind=node["__typename"],
                at=datetime.fromisoformat(node["createdAt"]),
                actor=node.get("actor") or node.get("author"),
                subject=node["label"]["name"] if "label" in node else node.get("body"),
            )
            for node in self.fields["timelineItems"]["nodes"]
            if node and (not kinds or node["__typename"] in kinds)
        ]


class Scratch:
    def __init__(self, target):
        self.target = target
        self.clock = target.clock
        self.action = target.action
        self.reporter = target.reporter
        self.word = f"live{self.clock.now():%y%m%d%H%M%S}"  # sets this run's names apart from earlier runs'
        self.issues = []
        self._label_names = []
        self._label_numbers = count(1)

    def open(self, title, body="Opened by the live check."):
        reply = self.reporter.rest("POST", "/issues", {"title": f"{title} ({self.word})", "body": body})
        created_at = datetime.fromisoformat(reply["created_at"])
        self.issues.append(OpenedIssue(reply["number"], reply["node_id"], reply["title"], created_at))
        return self.issues[-1]

    def edit(self, issue, body):
        self.reporter.rest("PATCH", f"/issues/{issue.number}", {"body": body})

    def comment(self, issue, body):
        self.reporter.rest("POST", f"/issues/{issue.number}/comments", {"body": body})

    def create_label(self, prefix="a", description=""):
        name = f"{prefix}-{self.word}-{next(self._label_numbers)}"
        self._label_names.append(name)
        reply = self.action.rest(
            "POST", "/labels", {"name": name, "color": "ededed", "description": description}
        )
        return Label(name, reply["node_id"])

    def delete_label(self, label):
        assert self.action.try_rest("DELETE", f"/labels/{label.name}").status_code == 204
        self._label_names.remove(label.name)

    def read(self, issue, until=lambda shown: True):
        """Returns the issue once `until` holds of it, or as it is when patience runs out."""

        def read_once():
            return ShownIssue(self.action.graphql(READ, number=issue.number)["repository"]["issue"])

        return self.poll(read_once, until)

    def poll(self, ask, until, seconds=PATIENCE):
        """Returns the first answer of which `until` holds, or the last one in time."""
        answer = ask()
        for _ in range(seconds // POLL):
            if until(answer):
                break
            self.clock.sleep(POLL)
            answer = ask()
        return answer

    def wait_until(self, moment):
        self.clock.sleep(max(0, (moment - self.clock.now()).total_seconds()))

    def tidy_up(self):
        """Closes the issues and deletes the labels. One failure does not keep the others from being tried."""
        # With its text left in place, Claude would take an issue for the original of the next run's copy.
        closed = {
            "state": "closed",
            "state_reason": "not_planned",
            "title": f"Finished ({self.word})",
            "body": "The live check has finished with this issue. Its text is in the edit history.",
        }
        changes = [("PATCH", f"/issues/{issue.number}", closed) for issue in self.issues]
        changes += [("DELETE", f"/labels/{name}", None) for name in self._label_names]
        left = []
        for method, path, body in changes:
            try:
                if self.action.try_rest(method, path, body).status_code not in (200, 204, 404):
                    left.append(path)
            except OSError:
                left.append(path)
        assert not left, f"Close or delete these by hand: {', '.join(left)}"

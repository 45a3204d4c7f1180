"""What only `init` and `check` read."""

from dataclasses import replace

from triage.github import parse
from triage.github.faults import Json
from triage.github.labels import LabelStore
from triage.github.transport import Transport
from triage.model.timeline import FullIssue
from triage.project.project import Project

PAGE = 100


def newest_issues(transport: Transport, most: int) -> tuple[list[FullIssue], bool]:
    """Newest first, and whether those are all. Comments are the first two, without their text."""
    issues: list[FullIssue] = []
    after = None
    for _ in range(0, most, PAGE):
        page = transport.query("Recent", first=min(most, PAGE), after=after)["repository"]["page"]
        issues += map(_snapshot, parse.nodes(page))
        if not (after := parse.next_cursor(page)):
            break
    return issues, after is None


def _snapshot(node: Json) -> FullIssue:
    comments = [{**comment, "__typename": "IssueComment"} for comment in parse.nodes(node["comments"])]
    timeline = {"nodes": [*parse.nodes(node["timelineItems"]), *comments]}
    unread = {"assignees": None, "reactions": None, "locked": False, "lastEditedAt": None}
    snapshot = parse.snapshot(node | unread | {"timelineItems": timeline})
    return replace(snapshot, events=tuple(sorted(snapshot.events, key=lambda event: event.at)))


def with_archived(transport: Transport, project: Project) -> Project:
    return project.with_labels(archived=LabelStore(transport, project, project.stored_dates).archived())

"""What only `init` and `check` read from GitHub."""

from triage.github import parse
from triage.github.labels import LabelStore
from triage.github.transport import Transport
from triage.model.timeline import FullIssue
from triage.project.project import Project

PAGE_SIZE = 100
# The parser expects these fields, which the query leaves out to stay cheap.
_FIELDS_NOT_READ = {"assignees": None, "reactions": None, "locked": False, "lastEditedAt": None}


def newest_issues(transport: Transport, most: int) -> tuple[list[FullIssue], bool]:
    """Returns the newest issues, newest first, and whether those are all that the repository has.

    They have no comments, assignees, reactions or edits.
    """
    issues: list[FullIssue] = []
    after = None
    while len(issues) < most:
        page = transport.query("Recent", first=PAGE_SIZE, after=after)["repository"]["page"]
        issues += [parse.full_issue(node | _FIELDS_NOT_READ) for node in parse.nodes(page)]
        after = parse.next_cursor(page)
        if not after:
            return issues[:most], len(issues) <= most
    return issues[:most], False


def with_archived_labels(transport: Transport, project: Project) -> Project:
    """Returns the project with its archived labels marked as such, which takes requests of its own."""
    archived = LabelStore(transport, project, project.stored_dates).archived()
    return project.with_labels(archived=archived)

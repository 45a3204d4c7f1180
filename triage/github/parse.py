"""Turns the nodes in GitHub's GraphQL replies into issues, events, comments and commits."""

from collections.abc import Iterator
from datetime import datetime

from triage.github.faults import Json
from triage.model.issues import Comment, Commit, Issue
from triage.model.logins import is_insider
from triage.model.timeline import (
    EventKind,
    FullIssue,
    IssuePage,
    IssueSummary,
    ListedIssue,
    Revision,
    TimelineEvent,
)
from triage.text.cleaning import GAP
from triage.text.masking import masked

WHOLE_COMMENTS = 70_000  # characters in one issue's comments; GitHub allows 65,536 in each
CUT_COMMENT = 1000  # characters; enough for the action's markers

_KINDS: dict[str, EventKind] = {
    "LabeledEvent": "labeled",
    "UnlabeledEvent": "unlabeled",
    "IssueTypeAddedEvent": "typed",
    "IssueTypeChangedEvent": "typed",
    "IssueTypeRemovedEvent": "untyped",
    "AssignedEvent": "assigned",
    "UnassignedEvent": "unassigned",
    "IssueComment": "commented",
    "RenamedTitleEvent": "renamed",
    "MilestonedEvent": "milestoned",
    "ConnectedEvent": "linked",
    "CrossReferencedEvent": "linked",
    "ParentIssueAddedEvent": "linked",
    "SubIssueAddedEvent": "linked",
    "BlockedByAddedEvent": "linked",
    "BlockingAddedEvent": "linked",
    "IssueFieldAddedEvent": "prioritised",
    "IssueFieldChangedEvent": "prioritised",
    "IssueFieldRemovedEvent": "unprioritised",
    "MarkedAsDuplicateEvent": "marked_duplicate",
    "UnmarkedAsDuplicateEvent": "unmarked_duplicate",
    "ClosedEvent": "closed",
    "ReopenedEvent": "reopened",
    "TransferredEvent": "transferred",
}


def nodes(connection: Json | None) -> list[Json]:
    """Returns a connection's nodes, without those that are null or unreadable."""
    return [node for node in (connection or {}).get("nodes") or () if node]


def next_cursor(connection: Json) -> str | None:
    """Returns the cursor for the next page, or None on the last."""
    info = connection.get("pageInfo") or {}
    return info["endCursor"] if info.get("hasNextPage") else None


def time(stamp: str | None) -> datetime | None:
    return datetime.fromisoformat(stamp) if stamp else None


def _login(actor: Json | None) -> str:
    """Returns a login as REST spells it, with `[bot]` after an app's. It is empty for a deleted account."""
    if not actor:
        return ""
    login: str = actor.get("login", "")
    if actor.get("__typename") == "Bot":
        return login.removesuffix("[bot]") + "[bot]"
    return login


def is_priority_field(field: Json | None) -> bool:
    return str((field or {}).get("name")).strip().casefold() == "priority"


def _events(issue: Json) -> Iterator[TimelineEvent]:
    """Yields the events in an issue's timeline that the rules have a use for."""
    for node in _with_long_comments_cut(nodes(issue["timelineItems"])):
        if not node.get("willCloseTarget", True):
            continue  # a mere mention
        if "issueField" in node and not is_priority_field(node["issueField"]):
            continue
        yield TimelineEvent(
            kind=_KINDS[node["__typename"]],
            at=datetime.fromisoformat(node["createdAt"]),
            actor=_login(node.get("actor") or node.get("author")),
            subject=_subject(node, issue),
            id=node.get("id", ""),
            hidden=node.get("isMinimized", False),
            undone=(node.get("duplicate") or {}).get("stateReason") == "REOPENED",
        )


def _with_long_comments_cut(timeline: list[Json]) -> list[Json]:
    """Keeps comments whole, the newest first, while they fit in `WHOLE_COMMENTS`. Others keep their start."""
    room, kept = WHOLE_COMMENTS, []
    for node in reversed(timeline):
        body = masked(node.get("body") or "")  # before the cut, which could halve a token
        if len(body) > max(room, CUT_COMMENT):
            kept.append(node | {"body": f"{body[:CUT_COMMENT]}\n{GAP}"})
        else:
            kept.append(node | {"body": body})
            room -= len(body)
    return kept[::-1]


def _subject(event: Json, issue: Json) -> str:
    """Returns what an event is about: a duplicate's title, a name, a comment's text, a value or a login."""
    duplicate = event.get("duplicate") or {}
    # Never a title from another repository, which may be private.
    if duplicate.get("repository") == issue["repository"] and duplicate["number"] != issue["number"]:
        return masked(duplicate["title"])
    named = event.get("label") or event.get("issueType") or {}
    return named.get("name") or event.get("body") or event.get("value") or _login(event.get("assignee"))


def _revisions(node: Json) -> tuple[Revision, ...]:
    """Returns the versions of an issue's body, oldest first."""
    found = [
        Revision(datetime.fromisoformat(edit["editedAt"]), _login(edit["editor"]), masked(edit["diff"] or ""))
        for edit in reversed(nodes(node.get("userContentEdits")))  # GitHub lists the newest first
    ]
    if len(found) < 2 and (edited_at := time(node["lastEditedAt"])):
        # It was edited, but GitHub does not show from what. So the whole body counts as new.
        author = _login(node["author"])
        empty = Revision(datetime.fromisoformat(node["createdAt"]), author, body="")
        return empty, Revision(edited_at, author, masked(node["body"]))
    return tuple(sorted(found, key=lambda revision: revision.at))


def _original(node: Json, timeline: list[Json]) -> int | None:
    """Returns the number of the issue in this repository that this one is marked as a duplicate of."""
    original = None
    for event in timeline:
        canonical = event.get("canonical") or {}
        if event["__typename"] == "UnmarkedAsDuplicateEvent":
            original = None
        # The original's own timeline shows the event too.
        elif "number" in canonical and canonical["number"] != node["number"]:
            original = canonical
    original = node.get("duplicateOf") or original
    if original and original["repository"] == node["repository"]:
        return int(original["number"])
    return None


def _label_names(node: Json) -> tuple[str, ...]:
    return tuple(label["name"] for label in nodes(node["labels"]))


def _close_reason(node: Json) -> str | None:
    return (node["stateReason"] or "").lower() or None


def _listed_fields(node: Json) -> Json:
    """Returns the fields of a `ListedIssue`, which a `FullIssue` has too."""
    timeline = nodes(node["timelineItems"])
    is_closed = node["state"] == "CLOSED"
    has_linked_fix = any(event.get("closer") or event["__typename"] == "ConnectedEvent" for event in timeline)
    return {
        "issue": Issue(
            number=node["number"],
            title=masked(node["title"]),
            body=masked(node["body"] or ""),
            created_at=datetime.fromisoformat(node["createdAt"]),
            author=_login(node["author"]),
        ),
        "labels": _label_names(node),
        "native_type": (node.get("issueType") or {}).get("name"),
        "closed_at": time(node["closedAt"] or node["updatedAt"]) if is_closed else None,
        "close_reason": _close_reason(node),
        "duplicate_of": _original(node, timeline),
        "fixed": is_closed and has_linked_fix and node["stateReason"] in ("COMPLETED", None),
        "events": tuple(_events(node)),
    }


def listed_issue(node: Json) -> ListedIssue:
    """Returns the issue in a node that the fragment `Lean` selected."""
    return ListedIssue(**_listed_fields(node))


def full_issue(node: Json) -> FullIssue:
    """Returns the issue in a node that the fragment `Whole` selected."""
    posts = (node, *nodes(node["timelineItems"]))
    insiders = (_login(post["author"]) for post in posts if is_insider(post.get("authorAssociation")))
    priorities = (
        value["name"]
        for value in nodes(node.get("issueFieldValues"))
        if is_priority_field(value.get("field"))
    )
    return FullIssue(
        **_listed_fields(node),
        id=node["id"],
        assignees=tuple(map(_login, nodes(node["assignees"]))),
        locked=node["locked"],
        native_priority=next(priorities, None),
        updated_at=time(node["updatedAt"]),
        edited_at=time(node["lastEditedAt"]),
        revisions=_revisions(node),
        reactors=tuple(_login(reaction["user"]) for reaction in nodes(node["reactions"])),
        insiders=frozenset(insiders),
    )


def page(repository: Json) -> IssuePage:
    """Returns the page of issues that a repository's node holds."""
    found = nodes(repository["page"])
    return IssuePage(
        listings=[listed_issue(node) for node in found],
        newest=time(found[0]["updatedAt"]) if found else None,
        cursor=next_cursor(repository["page"]),
        total=repository["total"]["totalCount"],
    )


def summary(node: Json) -> IssueSummary:
    """Returns the issue in a node that the fragment `Summary` selected."""
    return IssueSummary(
        number=node["number"],
        created_at=datetime.fromisoformat(node["createdAt"]),
        updated_at=datetime.fromisoformat(node["updatedAt"]),
        is_open=node["state"] == "OPEN",
        close_reason=_close_reason(node),
        labels=_label_names(node),
        closed_at=time(node["closedAt"]),
        added_to=bool(node["comments"]["totalCount"] or node["lastEditedAt"]),
        id=node["id"],
        author=_login(node["author"]),
        by_insider=is_insider(node["authorAssociation"]),
    )


def recently_marked(node: Json) -> ListedIssue:
    """Returns the issue in a node of the query `Marked`, which reads no text."""
    issue = Issue(node["number"], "", "", datetime.fromisoformat(node["createdAt"]), _login(node["author"]))
    return ListedIssue(issue, events=tuple(_events(node)))


def commit(node: Json) -> Commit:
    login = _login((node["author"] or {}).get("user"))
    return Commit(node["oid"], datetime.fromisoformat(node["committedDate"]), login)


def files_in(tree: Json | None) -> dict[str, str]:
    """Returns the text of each file in a folder, by name. It is empty for what is not a text file."""
    entries = (tree or {}).get("entries") or ()
    return {entry["name"]: (entry["object"] or {}).get("text") or "" for entry in entries}


def comments(connection: Json) -> tuple[Comment, ...]:
    """Returns the comments that nobody has hidden."""
    return tuple(
        Comment(
            author=_login(node["author"]),
            created_at=datetime.fromisoformat(node["createdAt"]),
            body=masked(node["body"]),
            by_maintainer=is_insider(node["authorAssociation"]),
        )
        for node in nodes(connection)
        if not node["isMinimized"]
    )

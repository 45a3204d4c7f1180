"""Turns GitHub's replies into snapshots."""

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
}


def nodes(connection: Json | None) -> list[Json]:
    return [node for node in (connection or {}).get("nodes") or () if node]


def next_cursor(connection: Json) -> str | None:
    info = connection.get("pageInfo") or {}
    return info["endCursor"] if info.get("hasNextPage") else None


def time(stamp: str | None) -> datetime | None:
    return datetime.fromisoformat(stamp) if stamp else None


def _login(actor: Json | None) -> str:
    login: str = (actor or {}).get("login", "")
    return f"{login.removesuffix('[bot]')}[bot]" if actor and actor.get("__typename") == "Bot" else login


def is_priority_field(field: Json | None) -> bool:
    return str((field or {}).get("name")).strip().casefold() == "priority"


def _events(issue: Json) -> Iterator[TimelineEvent]:
    for node in nodes(issue["timelineItems"]):
        if not node.get("willCloseTarget", True) or (
            "issueField" in node and not is_priority_field(node["issueField"])
        ):
            continue
        named = node.get("label") or node.get("issueType") or {}
        subject = named.get("name") or node.get("body") or node.get("value") or _login(node.get("assignee"))
        merged = node.get("duplicate") or {}
        if merged.get("repository") == issue["repository"] and merged["number"] != issue["number"]:
            subject = merged["title"]  # never one from another repository, which may be private
        yield TimelineEvent(
            _KINDS[node["__typename"]],
            datetime.fromisoformat(node["createdAt"]),
            _login(node.get("actor") or node.get("author")),
            subject,
            node.get("id", ""),
            node.get("isMinimized", False),
        )


def _revisions(node: Json) -> tuple[Revision, ...]:
    """GitHub lists them newest first, down to the original. If it shows none, the whole body is new."""
    found = [
        Revision(datetime.fromisoformat(edit["editedAt"]), _login(edit["editor"]), edit["diff"] or "")
        for edit in reversed(nodes(node.get("userContentEdits")))
    ]
    if len(found) < 2 and (edited_at := time(node["lastEditedAt"])):
        author = _login(node["author"])
        return Revision(datetime.fromisoformat(node["createdAt"]), author, ""), Revision(
            edited_at, author, node["body"]
        )
    return tuple(sorted(found, key=lambda revision: revision.at))


def _original(node: Json, timeline: list[Json]) -> int | None:
    target = None
    for item in timeline:
        if item["__typename"] == "UnmarkedAsDuplicateEvent":
            target = None
        elif (item.get("canonical") or {}).get("number", node["number"]) != node["number"]:
            target = item["canonical"]  # the original's own timeline shows the event too
    target = node.get("duplicateOf") or target
    return target["number"] if target and target["repository"] == node["repository"] else None


def _listed(node: Json) -> Json:
    timeline = nodes(node["timelineItems"])
    closed_at = time(node["closedAt"] or node["updatedAt"]) if node["state"] == "CLOSED" else None
    by_change = any(item.get("closer") or item["__typename"] == "ConnectedEvent" for item in timeline)
    created_at = datetime.fromisoformat(node["createdAt"])
    return {
        "issue": Issue(node["number"], node["title"], node["body"] or "", created_at, _login(node["author"])),
        "labels": tuple(label["name"] for label in nodes(node["labels"])),
        "native_type": (node.get("issueType") or {}).get("name"),
        "closed_at": closed_at,
        "close_reason": (node["stateReason"] or "").lower() or None,
        "duplicate_of": _original(node, timeline),
        "fixed": closed_at is not None and by_change and node["stateReason"] in ("COMPLETED", None),
        "events": tuple(_events(node)),
    }


def listing(node: Json) -> ListedIssue:
    return ListedIssue(**_listed(node))


def snapshot(node: Json) -> FullIssue:
    written = (node, *nodes(node["timelineItems"]))
    return FullIssue(
        **_listed(node),
        id=node["id"],
        assignees=tuple(map(_login, nodes(node["assignees"]))),
        locked=node["locked"],
        native_priority=next(
            (v["name"] for v in nodes(node.get("issueFieldValues")) if is_priority_field(v.get("field"))),
            None,
        ),
        edited_at=time(node["lastEditedAt"]),
        revisions=_revisions(node),
        reactors=tuple(_login(reaction["user"]) for reaction in nodes(node["reactions"])),
        insiders=frozenset(
            _login(item["author"]) for item in written if is_insider(item.get("authorAssociation"))
        ),
    )


def page(repository: Json) -> IssuePage:
    found = nodes(repository["page"])
    newest = time(found[0]["updatedAt"]) if found else None
    return IssuePage(
        [*map(listing, found)], newest, next_cursor(repository["page"]), repository["total"]["totalCount"]
    )


def summary(node: Json) -> IssueSummary:
    return IssueSummary(
        node["number"],
        datetime.fromisoformat(node["createdAt"]),
        datetime.fromisoformat(node["updatedAt"]),
        node["state"] == "OPEN",
        (node["stateReason"] or "").lower() or None,
        tuple(label["name"] for label in nodes(node["labels"])),
        time(node["closedAt"]),
        bool(node["comments"]["totalCount"] or node["lastEditedAt"]),
        node["id"],
    )


def commit(node: Json) -> Commit:
    login = _login((node["author"] or {}).get("user"))
    return Commit(
        node["oid"],
        datetime.fromisoformat(node["committedDate"]),
        login,
        node["changedFilesIfAvailable"] or 0,
    )


def files_in(tree: Json | None) -> dict[str, str]:
    return {
        entry["name"]: (entry["object"] or {}).get("text") or ""
        for entry in (tree or {}).get("entries") or ()
    }


def comments(connection: Json) -> tuple[Comment, ...]:
    return tuple(
        Comment(
            _login(n["author"]),
            datetime.fromisoformat(n["createdAt"]),
            n["body"],
            is_insider(n["authorAssociation"]),
        )
        for n in nodes(connection)
        if not n["isMinimized"]
    )

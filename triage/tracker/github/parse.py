"""Turns GitHub's replies into snapshots."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from triage.core.errors import FixInput
from triage.core.models import Issue
from triage.core.safe_yaml import load_yaml
from triage.core.snapshots import EventKind, IssueSummary, Listing, Page, Snapshot, TimelineEvent

Json = dict[str, Any]

_INSIDE = ("OWNER", "MEMBER", "COLLABORATOR")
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


def _event(node: Json) -> TimelineEvent:
    named = node.get("label") or node.get("issueType") or {}
    return TimelineEvent(
        _KINDS[node["__typename"]],
        datetime.fromisoformat(node["createdAt"]),
        _login(node.get("actor") or node.get("author")),
        named.get("name") or node.get("body") or _login(node.get("assignee")),
    )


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
        "events": tuple(_event(item) for item in timeline if item.get("willCloseTarget", True)),
    }


def listing(node: Json) -> Listing:
    return Listing(**_listed(node))


def snapshot(node: Json) -> Snapshot:
    written = (node, *nodes(node["timelineItems"]))
    return Snapshot(
        **_listed(node),
        id=node["id"],
        assignees=tuple(map(_login, nodes(node["assignees"]))),
        locked=node["locked"],
        edited_at=time(node["lastEditedAt"]),
        reactors=tuple(_login(reaction["user"]) for reaction in nodes(node["reactions"])),
        insiders=frozenset(
            _login(item["author"]) for item in written if item.get("authorAssociation") in _INSIDE
        ),
    )


def page(repository: Json) -> Page:
    found = nodes(repository["page"])
    newest = time(found[0]["updatedAt"]) if found else None
    return Page(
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
    )


def declared_by_templates(files: Iterable[tuple[str, str]]) -> tuple[frozenset[str], frozenset[str]]:
    """The labels and the issue types that the forms and Markdown templates apply, case-folded."""
    labels: set[str] = set()
    types: set[str] = set()
    for name, text in files:
        if not name.lower().endswith((".yml", ".yaml")):
            front_matter = re.split(
                r"^---[ \t\r]*$", text.removeprefix("\ufeff"), maxsplit=2, flags=re.MULTILINE
            )
            text = front_matter[1] if len(front_matter) == 3 else ""
        try:
            template, _ = load_yaml(text, name)
        except FixInput:
            continue  # GitHub does not offer a broken template either
        if isinstance(template, dict):
            given = template.get("labels") or []
            listed = given if isinstance(given, list) else str(given).split(",")
            labels.update(str(label).strip().casefold() for label in listed)
            types.add(str(template.get("type") or "").strip().casefold())
    return frozenset(labels - {""}), frozenset(types - {""})

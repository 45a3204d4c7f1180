"""Turns GitHub's replies into snapshots."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from triage.core.errors import FixInput
from triage.core.models import Issue
from triage.core.safe_yaml import load_yaml
from triage.core.snapshots import Event, EventKind, Glance, Snapshot

Json = dict[str, Any]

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


def _event(node: Json) -> Event:
    named = node.get("label") or node.get("issueType") or {}
    return Event(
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


def snapshot(node: Json) -> Snapshot:
    timeline = nodes(node["timelineItems"])
    closed_at = time(node["closedAt"] or node["updatedAt"]) if node["state"] == "CLOSED" else None
    by_change = any(item.get("closer") or item["__typename"] == "ConnectedEvent" for item in timeline)
    issue = Issue(
        node["number"],
        node["title"],
        node["body"] or "",
        datetime.fromisoformat(node["createdAt"]),
        _login(node["author"]),
        closed_at,
        tuple(label["name"] for label in nodes(node["labels"])),
        _original(node, timeline),
        fixed=closed_at is not None and by_change and node["stateReason"] in ("COMPLETED", None),
    )
    return Snapshot(
        issue,
        node["id"],
        tuple(map(_login, nodes(node.get("assignees")))),
        (node.get("issueType") or {}).get("name"),
        node.get("locked", False),
        (node["stateReason"] or "").lower() or None,
        time(node.get("lastEditedAt")),
        tuple(_login(reaction["user"]) for reaction in nodes(node.get("reactions"))),
        tuple(_event(item) for item in timeline if item.get("willCloseTarget", True)),
    )


def insiders(node: Json) -> set[str]:
    """The issue's author and commenters whom GitHub shows as belonging to the project."""
    written = (node, *nodes(node["timelineItems"]))
    inside = ("OWNER", "MEMBER", "COLLABORATOR")
    return {_login(item["author"]) for item in written if item.get("authorAssociation") in inside}


def glance(node: Json) -> Glance:
    return Glance(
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

"""Reads more of a timeline than its first page, in at most two requests however long it is.

It adds the newest events of each kind, and the comments that the action may have made in between.
"""

import json
from datetime import datetime, timedelta

from triage.github import parse
from triage.github.faults import Json
from triage.github.transport import Transport

COMMENT_LEAD = timedelta(minutes=2)  # the action comments at most this long before it closes or labels
MOST_MOMENTS = 10


def with_later_events(transport: Transport, issue: Json, account: str) -> Json | None:
    """Returns the issue's node with later events added. The result is false if it is gone or unreadable."""
    newest: Json | None = transport.query("NewestEvents", number=issue["number"])["repository"]["issue"]
    if not newest:
        return newest
    first, later = parse.nodes(issue["timelineItems"]), _events_in(newest)
    if moments := _moments_to_read(first, newest, account):
        reply = transport.query("CommentsSince", number=issue["number"], since=moments)
        between: Json | None = reply["repository"]["issue"]
        if not between:
            return between
        later += _events_in(between)
    return issue | {"timelineItems": {"nodes": _joined(first, later)}}


def _events_in(lists: Json) -> list[Json]:
    return [event for connection in lists.values() for event in parse.nodes(connection)]


def _moments_to_read(first: list[Json], newest: Json, account: str) -> list[str]:
    """Returns the moments, among the comments not read, after which the action may have made one."""
    comments = parse.nodes(newest["discussion"])
    if not comments or comments[0] in first or len(newest["discussion"]["nodes"]) < 100:
        return []
    moments: list[datetime] = []
    for event in reversed(parse.nodes(newest["changes"])):
        moment = datetime.fromisoformat(event["createdAt"]) - COMMENT_LEAD
        is_unread = event not in first and moment < datetime.fromisoformat(comments[0]["createdAt"])
        if is_unread and _may_be_ours(event, account) and moment not in moments:
            moments.append(moment)
    return [moment.isoformat() for moment in moments[:MOST_MOMENTS]]


def _may_be_ours(event: Json, account: str) -> bool:
    """Returns whether it is a close, which `apply` makes under any account, or a label by the token's."""
    if event["__typename"] == "LabeledEvent":
        login = (event["actor"] or {}).get("login", "")
        return bool(login.removesuffix("[bot]") == account.removesuffix("[bot]"))
    return bool(event["__typename"] == "ClosedEvent")


def _joined(first: list[Json], later: list[Json]) -> list[Json]:
    """Returns each event once, in GitHub's order: by time, and within a second the comments first."""
    in_order = sorted(later, key=lambda event: (event["createdAt"], event["__typename"] != "IssueComment"))
    by_content = {json.dumps(event, sort_keys=True): event for event in (*first, *in_order)}
    return list(by_content.values())

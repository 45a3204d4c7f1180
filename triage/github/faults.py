"""Sorts what GitHub's replies complain of by what to do next."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from triage.model.errors import RetryNextRun, RetryRequest, SkipIssue, StopRun

Json = dict[str, Any]

PERMISSIONS = "Give the token `contents: read`, `issues: write` and `pull-requests: read`."
# Fields that a token may be denied without the rest of the reply being wrong.
_OPTIONAL = {"closer", "canonical", "duplicate", "duplicateOf", "issueType", "issueTypes", "inherited"}
_OPTIONAL |= {"issueField", "issueFields", "issueFieldValues", "userContentEdits", "latestRelease"}
_OPTIONAL |= {"closedByPullRequestsReferences", "pullRequests"}
_ONE_ISSUE = re.compile(
    r"repository/(issue|number_\d+|page/nodes/\d+)|(search|byMeaning)/nodes/\d+|\w+/afterwards"
)


class TooHeavy(RetryRequest):
    """The request timed out or came back in part. A smaller one may pass."""


class Limited(RetryRequest):
    def __init__(self, seconds: float) -> None:
        super().__init__(
            f"GitHub's rate limit is reached for another {seconds / 60:.0f} min. "
            "The next sweep takes up what is left.",
            seconds,
        )


class Refused(RetryNextRun):
    """GitHub would not make this one write."""


class OlderServer(Exception):
    """The server's schema lacks something that the document uses."""


@dataclass(frozen=True)
class Unreadable:
    """Stands in a reply for one issue that GitHub reports an error on."""

    message: str

    def __bool__(self) -> bool:
        return False


def message_of(reply: Any) -> str:
    return str(reply.get("message") if isinstance(reply, dict) else "no message")[:200]


def is_rate_limit(status: int, headers: Mapping[str, str], reply: Any) -> bool:
    if status == 200 and isinstance(reply, dict):
        return any(
            str(error.get("type")).startswith("RATE_LIMIT") or "submitted too quickly" in message_of(error)
            for error in reply.get("errors") or ()
        )
    exhausted = headers.get("x-ratelimit-remaining") == "0" or "retry-after" in headers
    return status == 429 or (status == 403 and (exhausted or "rate limit" in message_of(reply).lower()))


def set_aside(reply: Json, written_id: str | None) -> bool:
    """Raises what spoils the whole reply. Says whether it made an issue with an error `Unreadable`."""
    spoiled = [found for error in reply.get("errors") or () if (found := _check(error, written_id))]
    for path, message in spoiled:
        holder = reply.get("data")
        for step in path[:-1]:
            holder = holder and holder[step]
        if not holder:
            raise TooHeavy(f"GitHub reported an error: {message}")
        holder[path[-1]] = Unreadable(message)
    return bool(spoiled)


def _check(error: Json, written_id: str | None) -> tuple[list[Any], str] | None:
    kind, path, message = error.get("type"), error.get("path") or [], message_of(error)
    if not kind and (error.get("extensions") or {}).get("code"):
        raise OlderServer(message)
    if kind in ("FORBIDDEN", "NOT_FOUND", "INSUFFICIENT_SCOPES") and _OPTIONAL.intersection(path):
        return None
    if "held" in path:
        return None  # a person's load only breaks ties
    if kind == "NOT_FOUND" and not written_id:
        if len(path) == 1:
            raise StopRun(f"{message} Check its name, and that the token can see it.")
        if len(path) == 2:
            return None  # an issue that is gone reads as null
    if kind == "NOT_FOUND" and written_id and written_id in message:
        raise SkipIssue("it was deleted or transferred")
    denies_all = not written_id or "not accessible" in message or "correct permissions" in message
    if kind == "INSUFFICIENT_SCOPES" or (kind == "FORBIDDEN" and denies_all):
        raise StopRun(f"GitHub refused: {message.rstrip('.')}. {PERMISSIONS}")
    if path[:1] == ["addAssigneesToAssignable"]:
        return None  # the labels went on regardless, and the writer sees that the assignee did not
    issue = _ONE_ISSUE.match("/".join(map(str, path)))
    if issue and kind != "RESOURCE_LIMITS_EXCEEDED":
        return path[: issue[0].count("/") + 1], message
    raise (Refused if written_id else TooHeavy)(f"GitHub reported an error: {message}")

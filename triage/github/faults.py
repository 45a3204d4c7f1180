"""Reads the errors in GitHub's replies, and raises the exception that says what to do next."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from triage.model.errors import RetryNextRun, RetryRequest, SkipIssue, StopRun

Json = dict[str, Any]

PERMISSIONS = "Give the token `contents: read`, `issues: write` and `pull-requests: read`."
# Fields that a token may be denied without the rest of the reply being wrong.
_OPTIONAL_FIELDS = {
    "canonical",
    "closedByPullRequestsReferences",
    "closer",
    "duplicate",
    "duplicateOf",
    "inherited",
    "issueField",
    "issueFields",
    "issueFieldValues",
    "issueType",
    "issueTypes",
    "latestRelease",
    "pullRequests",
    "userContentEdits",
}
# The places in a reply that hold one issue, as an error's path gives them.
_PATH_TO_AN_ISSUE = re.compile(
    r"repository/(issue|number_\d+|page/nodes/\d+)|(search|byMeaning)/nodes/\d+|\w+/afterwards"
)
_PATH_TO_AN_EVENT = re.compile(r"/(timelineItems|discussion|mentions|changes|since_\d+)/nodes/\d+")


class RequestTooLarge(RetryRequest):
    """The request timed out or came back in part. A smaller one may pass."""


class RateLimited(RetryRequest):
    """GitHub takes no more requests for so many seconds. `is_stated` is whether it sent `retry-after`."""

    def __init__(self, seconds: float, *, is_stated: bool) -> None:
        super().__init__(
            f"GitHub's rate limit is reached for another {seconds / 60:.0f} min. "
            "The next catch-up run takes what is left.",
            seconds,
        )
        self.is_stated = is_stated


class WriteRefused(RetryNextRun):
    """GitHub would not make this one write."""


class SchemaTooOld(Exception):
    """The server's schema lacks something that the document uses."""


@dataclass(frozen=True)
class Unreadable:
    """Takes the place in a reply of an issue that GitHub reports an error on. It is false, like None."""

    message: str

    def __bool__(self) -> bool:
        return False


def message_of(reply: Any) -> str:
    return str(reply.get("message") if isinstance(reply, dict) else "no message")[:200]


def is_rate_limit(status: int, headers: Mapping[str, str], reply: Any) -> bool:
    """Returns whether a reply reports a rate limit, which GitHub does with status 200, 403 or 429."""
    if status == 200 and isinstance(reply, dict):
        # A secondary limit has no documented type, and its message may stand outside `errors`.
        errors = reply.get("errors") or ([] if reply.get("data") else [reply])
        return any(
            "retry-after" in headers
            or str(error.get("type")).startswith("RATE_LIMIT")
            or re.search("rate limit|submitted too quickly", message_of(error))
            for error in errors
        )
    exhausted = headers.get("x-ratelimit-remaining") == "0" or "retry-after" in headers
    return status == 429 or (status == 403 and (exhausted or "rate limit" in message_of(reply).lower()))


def handle_errors(reply: Json, written_id: str | None) -> bool:
    """Puts `Unreadable` in place of each issue that has an error, and returns whether there was one.

    Raises for an error that concerns the whole request. `written_id` is the node that a mutation changes, and
    None for a query.
    """
    unreadable = []
    for error in reply.get("errors") or ():
        if path := _issue_at_fault(error, written_id):
            unreadable.append((path, message_of(error)))
    for path, message in unreadable:
        parent = reply.get("data")
        for step in path[:-1]:
            parent = parent and parent[step]
        if not parent:
            raise RequestTooLarge(f"GitHub reported an error: {message}")
        parent[path[-1]] = Unreadable(message)
    return bool(unreadable)


def _issue_at_fault(error: Json, written_id: str | None) -> list[Any] | None:
    """Returns the path to the issue that an error is about, or None if it is harmless. Raises otherwise."""
    kind, path, message = error.get("type"), error.get("path") or [], message_of(error)
    if not kind and (error.get("extensions") or {}).get("code"):
        raise SchemaTooOld(message)
    place = "/".join(map(str, path))
    if kind in ("FORBIDDEN", "NOT_FOUND", "INSUFFICIENT_SCOPES") and _OPTIONAL_FIELDS.intersection(path):
        return None
    if kind == "FORBIDDEN" and _PATH_TO_AN_EVENT.search(place):
        return None  # such as a mention in an organisation that has an IP allow list; the event reads as null
    if "held" in path:
        return None  # how many issues a person holds only breaks ties between owners
    if kind == "NOT_FOUND" and not written_id:
        if len(path) == 1:  # the repository itself
            raise StopRun(f"{message} Check its name, and that the token can see it.")
        if len(path) == 2:
            return None  # an issue that is gone reads as null
    if kind == "NOT_FOUND" and written_id and written_id in message:
        raise SkipIssue("it was deleted or transferred")
    blames_the_token = "not accessible" in message or "correct permissions" in message
    if kind == "INSUFFICIENT_SCOPES" or (kind == "FORBIDDEN" and blames_the_token):
        raise StopRun(f"GitHub refused: {message.rstrip('.')}. {PERMISSIONS}")
    if path[:1] == ["addAssigneesToAssignable"]:
        return None  # the labels went on regardless, and the writer sees that the assignee did not
    issue = _PATH_TO_AN_ISSUE.match(place)
    if issue and kind != "RESOURCE_LIMITS_EXCEEDED":
        return path[: len(issue[0].split("/"))]
    if written_id:
        raise WriteRefused(f"GitHub reported an error: {message}")
    if kind == "FORBIDDEN":
        raise StopRun(f"GitHub refused: {message}")
    raise RequestTooLarge(f"GitHub reported an error: {message}")

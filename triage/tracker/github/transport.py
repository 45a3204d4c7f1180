"""Requests to GitHub: reads are retried, writes are paced and never resent blindly."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from triage.core.clock import Deadline
from triage.core.errors import ReadAgain, RetryLater, SkipIssue, StopRun, TryAgain
from triage.core.retry import retried, retry_after
from triage.tracker.github import documents
from triage.tracker.github.parse import Json

TIMEOUT = 20  # seconds; GitHub gives up on a query after ten
ATTEMPTS = 4
WRITE_GAP = 1.0  # seconds, as GitHub advises
WRITE_BURST = 6  # one issue's writes go out without a pause

# Fields that a token may be denied without the rest of the reply being wrong.
_OPTIONAL = {"closer", "canonical", "duplicateOf", "issueType", "issueTypes"}
_OPTIONAL |= {"closedByPullRequestsReferences", "pullRequests"}
_PERMISSIONS = "Give the token `contents: read`, `issues: write` and `pull-requests: read`."


class TooHeavy(TryAgain):
    """The request timed out or came back in part. A smaller one may pass."""


class _Limited(TryAgain):
    def __init__(self, seconds: float) -> None:
        super().__init__(
            f"GitHub's rate limit is reached for another {seconds / 60:.0f} min. "
            "The next sweep takes up what is left.",
            seconds,
        )


class _OlderServer(Exception):
    """The server's schema lacks something that the document uses."""


class Transport:
    """To one repository, whose `owner` and `name` every query is given."""

    def __init__(
        self, api_url: str, graphql_url: str | None, token: str, repo: str, deadline: Deadline
    ) -> None:
        from github import Auth, Github  # a quarter of a second, which a run on a tracker file is spared

        self._where = dict(zip(("owner", "name"), repo.split("/"), strict=True))
        self._page_sizes: dict[str, int] = {}
        self._requester = Github(
            auth=Auth.Token(token),
            base_url=api_url.rstrip("/"),
            timeout=TIMEOUT,
            user_agent="issue-triage-action",
            retry=None,  # PyGithub's own would repeat a POST, and so a comment
            seconds_between_requests=None,
            seconds_between_writes=None,
        ).requester
        self._graphql_url = graphql_url or self._requester.graphql_url
        self._deadline = deadline
        self._older: set[str] = set()
        self._next_write = 0.0
        self.points_left: float = float("inf")  # servers without a limit send no header

    def query(self, document: str, **variables: Any) -> Json:
        """A page that is too heavy is asked for again with `first` halved, as are later pages."""

        def attempt() -> Json:
            if "first" in variables:
                variables["first"] = self._page_sizes.get(document, variables["first"])
            try:
                return self._graphql(document, self._where | variables)
            except TooHeavy:
                if "first" in variables:
                    self._page_sizes[document] = max(1, variables["first"] // 2)
                raise

        return self._retrying(attempt)  # type: ignore[no-any-return]

    def get(self, path: str, **parameters: Any) -> Any:
        """None if it is not there, or not for this token to see."""
        status, body = self._retrying(lambda: self._send("GET", path, parameters=parameters))
        return body if status == 200 else None

    def mutate(self, name: str, variables: Json) -> Json:
        return self._writing(lambda: self._graphql(name, variables, writing=True))  # type: ignore[no-any-return]

    def post(self, path: str, body: Json) -> Any:
        """None if GitHub finds it invalid, as it does when the thing exists already."""
        status, reply = self._writing(lambda: self._send("POST", path, body=body))
        if status not in (201, 422):
            raise StopRun(f"GitHub refused a write ({status}: {_message(reply)}). {_PERMISSIONS}")
        return reply if status == 201 else None

    def _retrying(self, request: Callable[[], Any]) -> Any:
        try:
            return retried(request, self._deadline, ATTEMPTS)
        except _Limited as limit:
            raise StopRun(str(limit)) from None

    def _writing(self, request: Callable[[], Any]) -> Any:
        clock = self._deadline.clock
        now = clock.now().timestamp()
        due = max(self._next_write, now - (WRITE_BURST - 1) * WRITE_GAP)
        if due > now:
            clock.sleep(due - now)
        self._next_write = due + WRITE_GAP
        try:
            return request()
        except _Limited as limit:
            if not self._deadline.wait(limit.after or 0):
                raise StopRun(str(limit)) from None
            raise ReadAgain("GitHub keeps limiting the rate of writes.") from None

    def _graphql(self, name: str, variables: Json, writing: bool = False) -> Json:
        document = documents.build(name, variables, older=name in self._older)
        status, reply = self._send("POST", self._graphql_url, body=document)
        if status != 200:
            raise StopRun(f"GitHub answered {status}: {_message(reply)}. Check the API URL and the token.")
        try:
            for error in reply.get("errors") or ():
                _check_error(error, variables["id"] if writing else None)
        except _OlderServer as error:
            if name in self._older:
                raise StopRun(f"This GitHub server is too old for the action: {error}") from None
            self._older.add(name)
            return self._graphql(name, variables, writing)  # nothing ran, so even a write is safe to send
        if not reply.get("data"):
            raise TooHeavy("GitHub's reply held no data.")
        return reply["data"]  # type: ignore[no-any-return]

    def _send(
        self, verb: str, url: str, parameters: Json | None = None, body: Json | None = None
    ) -> tuple[int, Any]:
        import requests  # loaded with PyGithub

        try:
            status, headers, text = self._requester.requestJson(verb, url, parameters, input=body)
        except requests.ReadTimeout:
            raise TooHeavy("GitHub did not answer in time.") from None
        except requests.RequestException as error:
            raise TryAgain(f"Could not reach GitHub ({type(error).__name__}).") from None
        except RuntimeError as error:  # a redirect that PyGithub will not follow
            raise StopRun(f"Check the GitHub API URL: {error}") from None
        if url == self._graphql_url and "x-ratelimit-remaining" in headers:
            self.points_left = float(headers["x-ratelimit-remaining"])
        try:
            reply = json.loads(text)
        except ValueError:
            reply = None
        if _is_rate_limit(status, headers, reply):
            raise _Limited(self._pause(headers))
        if status == 401:
            raise StopRun("GitHub rejected the token (401). Check `github-token`, or GITHUB_TOKEN.")
        if status >= 500:
            raise (TooHeavy if status in (502, 504) else TryAgain)(f"GitHub answered {status}.")
        if 300 <= status < 400:
            raise StopRun(
                f"GitHub redirected a request ({status}). Check the API URL and the repository name."
            )
        if status < 300 and not isinstance(reply, dict if url == self._graphql_url else dict | list):
            raise TryAgain("GitHub's reply was not JSON.")
        return status, reply

    def _pause(self, headers: Mapping[str, str]) -> float:
        if (after := retry_after(headers)) is not None:
            return after
        if headers.get("x-ratelimit-remaining") == "0" and "x-ratelimit-reset" in headers:
            return max(1.0, float(headers["x-ratelimit-reset"]) - self._deadline.clock.now().timestamp() + 1)
        return 60.0


def _message(reply: Any) -> str:
    return str(reply.get("message") if isinstance(reply, dict) else "no message")[:200]


def _is_rate_limit(status: int, headers: Mapping[str, str], reply: Any) -> bool:
    if status == 200 and isinstance(reply, dict):
        return any(
            str(error.get("type")).startswith("RATE_LIMIT") or "submitted too quickly" in _message(error)
            for error in reply.get("errors") or ()
        )
    exhausted = headers.get("x-ratelimit-remaining") == "0" or "retry-after" in headers
    return status == 429 or (status == 403 and (exhausted or "rate limit" in _message(reply).lower()))


def _check_error(error: Json, written_id: str | None) -> None:
    kind, path, message = error.get("type"), error.get("path") or [], _message(error)
    if not kind and (error.get("extensions") or {}).get("code"):
        raise _OlderServer(message)
    if kind in ("FORBIDDEN", "NOT_FOUND", "INSUFFICIENT_SCOPES") and _OPTIONAL.intersection(path):
        return
    if "held" in path:
        return  # a person's load only breaks ties
    if kind == "NOT_FOUND" and not written_id:
        if len(path) == 1:
            raise StopRun(f"{message} Check its name, and that the token can see it.")
        if len(path) == 2:
            return  # an issue that is gone reads as null
    if kind == "NOT_FOUND" and written_id and written_id in message:
        raise SkipIssue("it was deleted or transferred")
    if kind == "INSUFFICIENT_SCOPES" or (kind == "FORBIDDEN" and (not written_id or _denies_all(message))):
        raise StopRun(f"GitHub refused: {message.rstrip('.')}. {_PERMISSIONS}")
    raise (RetryLater if written_id else TooHeavy)(f"GitHub reported an error: {message}")


def _denies_all(message: str) -> bool:
    return "not accessible" in message or "correct permissions" in message

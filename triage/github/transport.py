"""Requests to GitHub: reads are retried, writes are paced and never resent blindly."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from triage.github import documents
from triage.github.faults import (
    PERMISSIONS,
    Json,
    Limited,
    OlderServer,
    TooHeavy,
    is_rate_limit,
    message_of,
    set_aside,
)
from triage.model.clock import Deadline
from triage.model.errors import IssueChanged, RetryNextRun, RetryRequest, StopRun
from triage.model.retry import retried, retry_after

TIMEOUT = 20  # seconds; GitHub gives up on a query after ten
ATTEMPTS = 4
WRITE_GAP = 1.0  # seconds, as GitHub advises
WRITE_BURST = 6  # one issue's writes go out without a pause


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
        self._ages: dict[str, int] = {}  # of the server, as each document has found it
        self._next_write = 0.0
        self.points_left: float = float("inf")  # servers without a limit send no header

    def query(self, document: str, **variables: Any) -> Json:
        """A page that is too heavy is asked for again with `first` halved, as are later pages.

        An error on one issue gets one more try. After that, the issue alone is `Unreadable`.
        """

        def attempt() -> Json:
            if "first" in variables:
                variables["first"] = self._page_sizes.get(document, variables["first"])
            try:
                data, spoiled = self._graphql(document, self._where | variables)
                return self._graphql(document, self._where | variables)[0] if spoiled else data
            except TooHeavy:
                if "first" in variables:
                    self._page_sizes[document] = max(1, variables["first"] // 2)
                raise

        return self._retrying(attempt)  # type: ignore[no-any-return]

    def try_query(self, document: str, **variables: Any) -> Json | None:
        """One try, with no waiting, for what the run can do without."""
        try:
            return self._graphql(document, self._where | variables)[0]
        except (RetryNextRun, StopRun):
            return None

    def get(self, path: str, **parameters: Any) -> Any:
        """None if it is not there, or not for this token to see."""
        status, body = self._retrying(lambda: self._send("GET", path, parameters=parameters))
        return body if status == 200 else None

    def mutate(self, name: str, variables: Json) -> Json:
        return self._writing(lambda: self._graphql(name, variables, writing=True)[0])  # type: ignore[no-any-return]

    def post(self, path: str, body: Json) -> Any:
        """None if GitHub finds it invalid, as it does when the thing exists already."""
        status, reply = self._writing(lambda: self._send("POST", path, body=body))
        if status not in (201, 422):
            raise StopRun(f"GitHub refused a write ({status}: {message_of(reply)}). {PERMISSIONS}")
        return reply if status == 201 else None

    def _retrying(self, request: Callable[[], Any]) -> Any:
        try:
            return retried(request, self._deadline, ATTEMPTS)
        except Limited as limit:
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
        except Limited as limit:
            if not self._deadline.wait(limit.after or 0):
                raise StopRun(str(limit)) from None
            raise IssueChanged("GitHub keeps limiting the rate of writes.") from None

    def _graphql(self, name: str, variables: Json, writing: bool = False) -> tuple[Json, bool]:
        """The data, and whether an issue in it is `Unreadable`."""
        age = self._ages.get(name, min(1, max(self._ages.values(), default=0)))
        document = documents.build(name, variables, age)
        status, reply = self._send("POST", self._graphql_url, body=document)
        if status != 200:
            raise StopRun(f"GitHub answered {status}: {message_of(reply)}. Check the API URL and the token.")
        try:
            spoiled = set_aside(reply, variables["id"] if writing else None)
        except OlderServer as error:
            ages = range(age + 1, documents.OLDEST + 1)
            simpler = next((a for a in ages if documents.build(name, variables, a) != document), None)
            if simpler is None:
                raise StopRun(f"This GitHub server is too old for the action: {error}") from None
            self._ages[name] = simpler
            return self._graphql(name, variables, writing)  # nothing ran, so even a write is safe to send
        if not reply.get("data"):
            raise TooHeavy("GitHub's reply held no data.")
        return reply["data"], spoiled

    def _send(
        self, verb: str, url: str, parameters: Json | None = None, body: Json | None = None
    ) -> tuple[int, Any]:
        import requests  # loaded with PyGithub

        try:
            status, headers, text = self._requester.requestJson(verb, url, parameters, input=body)
        except requests.ReadTimeout:
            raise TooHeavy("GitHub did not answer in time.") from None
        except requests.RequestException as error:
            raise RetryRequest(f"Could not reach GitHub ({type(error).__name__}).") from None
        except RuntimeError as error:  # a redirect that PyGithub will not follow
            raise StopRun(f"Check the GitHub API URL: {error}") from None
        if url == self._graphql_url and "x-ratelimit-remaining" in headers:
            self.points_left = float(headers["x-ratelimit-remaining"])
        try:
            reply = json.loads(text)
        except ValueError:
            reply = None
        if is_rate_limit(status, headers, reply):
            raise Limited(self._pause(headers))
        if status == 401:
            raise StopRun("GitHub rejected the token (401). Check `github-token`, or GITHUB_TOKEN.")
        if status >= 500:
            raise (TooHeavy if status in (502, 504) else RetryRequest)(f"GitHub answered {status}.")
        if 300 <= status < 400:
            raise StopRun(
                f"GitHub redirected a request ({status}). Check the API URL and the repository name."
            )
        if status < 300 and not isinstance(reply, dict if url == self._graphql_url else dict | list):
            raise RetryRequest("GitHub's reply was not JSON.")
        return status, reply

    def _pause(self, headers: Mapping[str, str]) -> float:
        if (after := retry_after(headers)) is not None:
            return after
        if headers.get("x-ratelimit-remaining") == "0" and "x-ratelimit-reset" in headers:
            return max(1.0, float(headers["x-ratelimit-reset"]) - self._deadline.clock.now().timestamp() + 1)
        return 60.0

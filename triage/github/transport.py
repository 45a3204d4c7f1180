"""Sends requests to GitHub. Reads are retried. Writes are paced, and never retried."""

import json
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from triage.github import documents
from triage.github.faults import (
    PERMISSIONS,
    Json,
    RateLimited,
    RequestTooLarge,
    SchemaTooOld,
    handle_errors,
    is_rate_limit,
    message_of,
)
from triage.model.clock import Deadline
from triage.model.errors import IssueChanged, RetryNextRun, RetryRequest, StopRun
from triage.model.retry import retried, retry_after

T = TypeVar("T")

TIMEOUT = 20  # seconds; GitHub gives up on a query after ten
ATTEMPTS = 4
SMALL_PAGE = 10  # one of this size or less that fails is retried, and not halved
WRITE_GAP = 1.0  # seconds, as GitHub advises
WRITE_BURST = 6  # writes that may go out without a pause, which is enough for one issue


class Transport:
    """Sends the requests for one repository. Every query gets its `owner` and `name` as variables."""

    def __init__(
        self, api_url: str, graphql_url: str | None, token: str, repo: str, deadline: Deadline
    ) -> None:
        # The import takes a quarter of a second, which a run on a tracker file need not spend.
        from github import Auth, Github

        owner, name = repo.split("/")
        self._repository = {"owner": owner, "name": name}
        self._page_sizes: dict[str, int] = {}  # by document, once a page has had to shrink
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
        self._versions: dict[str, int] = {}  # by document, once the server has refused a newer version
        self._next_write_at = 0.0
        self.points_left: float = float("inf")  # of the rate limit; servers without one send no header

    def query(self, document: str, **variables: Any) -> Json:
        """Returns the data of a GraphQL query, retrying passing faults.

        A page that is too large is asked for again at once with `first` halved, as are the run's later pages.
        """
        if document in self._page_sizes:
            variables["first"] = self._page_sizes[document]
        while variables.get("first", 0) > SMALL_PAGE:
            if data := self.query_unless_too_large(document, **variables):
                return data
            variables["first"] = self._page_sizes[document] = variables["first"] // 2
        return self._retrying(lambda: self._read(document, variables))

    def query_unless_too_large(self, document: str, **variables: Any) -> Json | None:
        """Returns a query's data, or None if the caller should ask for less. Other faults are retried."""

        def attempt() -> Json | None:
            try:
                return self._read(document, variables)
            except RequestTooLarge:
                if not self._deadline.left:
                    raise
                return None

        return self._retrying(attempt)

    def try_query(self, document: str, **variables: Any) -> Json | None:
        """Returns a query's data, or None if the first try fails. It is for what the run can do without."""
        try:
            data, _ = self._graphql(document, self._repository | variables)
        except RateLimited as limit:
            if limit.is_stated:  # it holds for the next request too
                self._wait_out(limit)
            return None
        except (RetryNextRun, StopRun):
            return None
        return data

    def get(self, path: str, **parameters: Any) -> Any:
        """Returns a REST resource, or None if it is missing or the token may not see it."""
        status, body = self._retrying(lambda: self._send("GET", path, parameters=parameters))
        return body if status == 200 else None

    def mutate(self, name: str, variables: Json) -> Json:
        """Returns the data of a GraphQL mutation. `variables["id"]` is the node that it changes."""
        data, _ = self._writing(lambda: self._graphql(name, variables, written_id=variables["id"]))
        return data

    def post(self, path: str, body: Json) -> Any:
        """Creates a REST resource and returns it, or None if GitHub finds it invalid, as when it exists."""
        status, reply = self._writing(lambda: self._send("POST", path, body=body))
        if status not in (201, 422):
            raise StopRun(f"GitHub refused a write ({status}: {message_of(reply)}). {PERMISSIONS}")
        return reply if status == 201 else None

    def _read(self, document: str, variables: Json) -> Json:
        """Returns a query's data. An error on one issue gets one more try, and then it is `Unreadable`."""
        data, has_unreadable = self._graphql(document, self._repository | variables)
        if has_unreadable:
            data, _ = self._graphql(document, self._repository | variables)
        return data

    def _retrying(self, request: Callable[[], T]) -> T:
        """Makes a read, with retries. A rate limit that outlasts them stops the run."""
        try:
            return retried(request, self._deadline, ATTEMPTS)
        except RateLimited as limit:
            raise StopRun(str(limit)) from None

    def _writing(self, request: Callable[[], T]) -> T:
        """Makes a write, once. After waiting out a rate limit, it has the caller read the issue again."""
        self._wait_until_a_write_is_due()
        try:
            return request()
        except RateLimited as limit:
            self._wait_out(limit)
            raise IssueChanged("GitHub keeps limiting the rate of writes.") from None

    def _wait_out(self, limit: RateLimited) -> None:
        """Waits until a rate limit ends. One that outlasts the deadline stops the run."""
        if not self._deadline.wait(limit.after or 0):
            raise StopRun(str(limit)) from None

    def _wait_until_a_write_is_due(self) -> None:
        """Keeps writes `WRITE_GAP` apart on average. Idle time earns up to `WRITE_BURST` without a pause."""
        clock = self._deadline.clock
        now = clock.now().timestamp()
        due = max(self._next_write_at, now - (WRITE_BURST - 1) * WRITE_GAP)
        if due > now:
            clock.sleep(due - now)
        self._next_write_at = due + WRITE_GAP

    def _graphql(self, name: str, variables: Json, written_id: str | None = None) -> tuple[Json, bool]:
        """Returns a document's data, and whether an issue in it is `Unreadable`.

        If the server's schema lacks something that the document uses, an older version of it is sent.
        """
        version = self._versions.get(name, documents.CURRENT)
        document = documents.build(name, variables, version)
        if written_id:
            _require_every_part(variables, document)
        status, reply = self._send("POST", self._graphql_url, body=document)
        if status != 200:
            raise StopRun(f"GitHub answered {status}: {message_of(reply)}. Check the API URL and the token.")
        try:
            has_unreadable = handle_errors(reply, written_id)
        except SchemaTooOld as error:
            older = documents.next_older_version(name, variables, version)
            if older is None:
                raise StopRun(f"This GitHub server is too old for the action: {error}") from None
            self._versions[name] = older
            return self._graphql(name, variables, written_id)  # nothing ran, so even a write is safe to send
        if not reply.get("data"):
            raise RequestTooLarge("GitHub's reply held no data.")
        return reply["data"], has_unreadable

    def _send(
        self, verb: str, url: str, parameters: Json | None = None, body: Json | None = None
    ) -> tuple[int, Any]:
        """Sends one request, and returns its status and JSON. Raises for faults that any request can meet."""
        import requests  # loaded with PyGithub

        try:
            status, headers, text = self._requester.requestJson(verb, url, parameters, input=body)
        except requests.ReadTimeout:
            raise RequestTooLarge("GitHub did not answer in time.") from None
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
            raise RateLimited(self._rate_limit_wait(headers), is_stated="retry-after" in headers)
        if status == 401:
            raise StopRun("GitHub rejected the token (401). Check `github-token`, or GITHUB_TOKEN.")
        if status in (502, 504):  # how GitHub reports a query that ran out of time
            raise RequestTooLarge(f"GitHub answered {status}.")
        if status >= 500:
            raise RetryRequest(f"GitHub answered {status}.")
        if 300 <= status < 400:
            raise StopRun(
                f"GitHub redirected a request ({status}). Check the API URL and the repository name."
            )
        expected = dict if url == self._graphql_url else (dict, list)
        if status < 300 and not isinstance(reply, expected):
            raise RetryRequest("GitHub's reply was not JSON.")
        return status, reply

    def _rate_limit_wait(self, headers: Mapping[str, str]) -> float:
        """Returns the seconds until a rate limit ends, or a minute if GitHub does not say."""
        if (after := retry_after(headers)) is not None:
            return after
        if headers.get("x-ratelimit-remaining") == "0" and "x-ratelimit-reset" in headers:
            return max(1.0, float(headers["x-ratelimit-reset"]) - self._deadline.clock.now().timestamp() + 1)
        return 60.0


def _require_every_part(variables: Json, mutation: Json) -> None:
    """Stops the run if an older version of a mutation lacks a part that a variable switches on."""
    if any(value is True and name not in mutation["variables"] for name, value in variables.items()):
        raise StopRun(
            "This GitHub server cannot set the issue type or the Priority field. "
            "Set `native-types` or `native-priority` to false in the config."
        )

"""Sends questions to the Messages API, and tries again within the deadline."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, Any

from triage.judge.claude import providers
from triage.judge.claude.answers import Answer, read_reply, usage_of
from triage.judge.claude.faults import explain, rejected_part
from triage.judge.claude.questions import MAX_TOKENS, Question
from triage.judge.claude.throttle import HIGHEST_LIMIT, Throttle
from triage.judge.meter import Meter
from triage.model.clock import Deadline
from triage.model.errors import StopRun
from triage.model.retry import retried
from triage.model.settings import Settings

if TYPE_CHECKING:
    import anthropic

ATTEMPTS = 3
SHORTEST_TIMEOUT = 90.0  # seconds a call
SECONDS_A_TOKEN = 3600 / 128_000  # of `max_tokens`, as the SDK reckons
GRACE = 30.0  # how long a call may outlast the deadline


class Messages:
    """The connection to the provider, shared by all the worker threads."""

    def __init__(self, settings: Settings, deadline: Deadline) -> None:
        self.settings = settings
        self.meter = Meter()
        self._deadline = deadline
        self._throttle = Throttle(deadline)
        self._pool = ThreadPoolExecutor(HIGHEST_LIMIT, "claude")
        self._client: Future[providers.Client] | None = None
        self._rejected: defaultdict[str, set[str]] = defaultdict(set)  # parts of output_config, by model
        self._stopped: dict[str, StopRun] = {}  # why a model is asked nothing more
        self._is_shut_down = False

    def warm_up(self) -> Future[providers.Client]:
        """Starts importing the SDK, which takes a second, while the caller talks to GitHub."""
        self._client = self._client or self._pool.submit(providers.connect, self.settings)
        return self._client

    def shut_down(self) -> None:
        self._is_shut_down = True
        self._pool.shutdown(wait=False, cancel_futures=True)

    def stop_using(self, model: str, why: StopRun) -> StopRun:
        """Makes later questions to the model fail at once. Returns the first reason given for it."""
        return self._stopped.setdefault(model, why)

    def _raise_if_stopped(self, model: str) -> None:
        if self._is_shut_down:
            raise StopRun("The run is over.")
        if model in self._stopped:
            raise self._stopped[model]

    def ask_all(self, questions: Iterable[Callable[[], None]]) -> None:
        """Runs functions that call `ask` on worker threads, and returns when all are done."""
        running: set[Future[None]] = set()
        for question in questions:
            self.warm_up()
            running.add(self._pool.submit(question))
            while len(running) >= self._throttle.calls_at_once:
                running = wait(running, return_when=FIRST_COMPLETED).not_done
        wait(running)

    def ask(self, question: Question[Answer]) -> Answer:
        """Returns the validated answer. One that was cut off is asked for again, with twice the room."""
        max_tokens = MAX_TOKENS

        def attempt() -> Answer:
            nonlocal max_tokens
            self._raise_if_stopped(question.model)
            reply = self._throttle.send(question.model, lambda: self._send_question(question, max_tokens))
            self.meter.add(question.issue, usage_of(reply, question.model))
            if getattr(reply, "stop_reason", None) == "max_tokens":
                max_tokens *= 2
            return read_reply(reply, question.shape)

        try:
            return retried(attempt, self._deadline, ATTEMPTS, first_pause=2)
        except StopRun as stop:
            self.stop_using(question.model, stop)
            raise

    def _send_question(self, question: Question[Any], max_tokens: int) -> Any:
        """Sends one request. What the provider rejects of `output_config` is left out from then on."""
        self._connected()  # the schema needs the SDK, which another thread may still be importing
        rejected = self._rejected[question.model]
        while True:
            self._raise_if_stopped(question.model)  # it may have waited for its turn
            request = question.request(self.settings.effort, rejected, max_tokens)
            try:
                return self._send(question.model, request)
            except Exception as error:
                if not (part := rejected_part(error, request)):
                    raise explain(error, question.model, self.settings.provider) from None
                rejected.add(part)

    def _connected(self) -> providers.Client:
        try:
            return self.warm_up().result()
        except Exception as error:
            raise explain(error, "", self.settings.provider) from None

    def _send(self, model: str, request: dict[str, Any]) -> Any:
        timeout = max(SHORTEST_TIMEOUT, request["max_tokens"] * SECONDS_A_TOKEN)
        return self._connected().messages.create(
            model=providers.model_id(self.settings, model),
            timeout=min(timeout, self._deadline.left + GRACE),
            extra_body=providers.extra_body(self.settings),
            **request,
        )

    def probe(self, model: str) -> Future[anthropic.types.ModelInfo | None]:
        """Spends a few tokens to prove that the model answers. Only Anthropic's own API describes it."""
        self.warm_up()
        return self._pool.submit(self._probe, model)

    def _probe(self, model: str) -> anthropic.types.ModelInfo | None:
        try:
            self._send(model, {"max_tokens": 16, "messages": [{"role": "user", "content": "Reply with OK."}]})
        except Exception as error:
            raise explain(error, model, self.settings.provider) from None
        import anthropic

        client = self._connected()
        if self.settings.provider != "anthropic" or not isinstance(client, anthropic.Anthropic):
            return None
        try:
            info = client.models.retrieve(model, timeout=SHORTEST_TIMEOUT)
        except anthropic.APIError:
            return None  # a gateway need not serve this
        return info if isinstance(info, anthropic.types.ModelInfo) else None

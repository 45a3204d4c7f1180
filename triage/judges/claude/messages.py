"""Calls the Messages API on worker threads, and tries again within the deadline."""

from __future__ import annotations

import json
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

from triage.core.clock import Deadline
from triage.core.errors import AskPerson, StopRun
from triage.core.models import Usage
from triage.core.settings import Settings
from triage.judges.claude import prices, providers
from triage.judges.claude.faults import TryAgain, explain, rejected_part

if TYPE_CHECKING:
    import anthropic

WORKERS = 6
ATTEMPTS = 3
MAX_TOKENS = 4096  # thinking counts against it
TIMEOUT = 90.0  # seconds a call
GRACE = 30.0  # how long a call may outlast the deadline

Answer = TypeVar("Answer", bound=BaseModel)


class Messages:
    def __init__(self, settings: Settings, deadline: Deadline) -> None:
        self._settings = settings
        self._deadline = deadline
        self._pool = ThreadPoolExecutor(WORKERS, "claude")
        self._client: Future[providers.Client] | None = None
        self._refused: set[tuple[str, str]] = set()  # a model, and a part of output_config that it rejects
        self._stopped: StopRun | None = None

    def warm_up(self) -> Future[providers.Client]:
        """Starts importing the SDK, which takes a second, while the caller talks to GitHub."""
        self._client = self._client or self._pool.submit(providers.connect, self._settings)
        return self._client

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def ask(
        self, model: str, rules: str, message: str, shape: type[Answer], usage: Usage, cached: bool = False
    ) -> Future[Answer]:
        self.warm_up()
        return self._pool.submit(self._ask, model, rules, message, shape, usage, cached)

    def _ask(
        self, model: str, rules: str, message: str, shape: type[Answer], usage: Usage, cached: bool
    ) -> Answer:
        attempt, max_tokens = 1, MAX_TOKENS
        while True:
            if self._stopped:
                raise self._stopped
            request = self._request(model, rules, message, shape, cached) | {"max_tokens": max_tokens}
            try:
                reply = self._send(model, request)
                if reply is None:
                    continue
                _count(reply, model, usage)
                if getattr(reply, "stop_reason", None) == "max_tokens":
                    max_tokens *= 2
                return _read(reply, shape)
            except StopRun as stop:
                self._stopped = stop
                raise
            except TryAgain as fault:
                pause = 2**attempt if fault.after is None else fault.after
                if attempt == ATTEMPTS or not self._deadline.left or not self._deadline.wait(pause):
                    raise
                attempt += 1

    def _request(
        self, model: str, rules: str, message: str, shape: type[BaseModel], cached: bool
    ) -> dict[str, Any]:
        self._connected()  # the schema needs the SDK, which another thread may still be importing
        output: dict[str, Any] = {}
        if self._settings.effort != "default" and (model, "effort") not in self._refused:
            output["effort"] = self._settings.effort
        if (model, "format") in self._refused:
            rules += "\n\nReply with one JSON object that fits this schema, and nothing else:\n"
            rules += json.dumps(_schema(shape))
        else:
            output["format"] = {"type": "json_schema", "schema": _schema(shape)}
        system = {"type": "text", "text": rules} | (
            {"cache_control": {"type": "ephemeral"}} if cached else {}
        )
        request = {"system": [system], "messages": [{"role": "user", "content": message}]}
        return request | ({"output_config": output} if output else {})

    def _connected(self) -> providers.Client:
        try:
            return self.warm_up().result()
        except Exception as error:
            raise explain(error, "", self._settings.provider) from None

    def _send(self, model: str, request: dict[str, Any]) -> Any:
        """None means that the request must be built again, without what the provider rejected."""
        client = self._connected()
        try:
            return client.messages.create(
                model=providers.model_id(self._settings, model),
                timeout=min(TIMEOUT, self._deadline.left + GRACE),
                extra_body=providers.extra_body(self._settings),
                **request,
            )
        except Exception as error:
            if getattr(error, "status_code", None) == 400 and (part := rejected_part(str(error), request)):
                self._refused.add((model, part))
                return None
            raise explain(error, model, self._settings.provider) from None

    def probe(self, model: str) -> Future[anthropic.types.ModelInfo | None]:
        """Spends a few tokens to prove that the model answers. Only Anthropic's own API describes it."""
        self.warm_up()
        return self._pool.submit(self._probe, model)

    def _probe(self, model: str) -> anthropic.types.ModelInfo | None:
        self._send(model, {"max_tokens": 16, "messages": [{"role": "user", "content": "Reply with OK."}]})
        import anthropic

        client = self._connected()
        if self._settings.provider != "anthropic" or not isinstance(client, anthropic.Anthropic):
            return None
        try:
            info = client.models.retrieve(model, timeout=TIMEOUT)
        except anthropic.APIError:
            return None  # a gateway need not serve this
        return info if isinstance(info, anthropic.types.ModelInfo) else None


@cache
def _schema(shape: type[BaseModel]) -> dict[str, Any]:
    import anthropic

    schema = anthropic.transform_schema(shape)
    for part in (schema, *schema["properties"].values()):
        part.pop("title", None)
    return schema


def _count(reply: Any, model: str, usage: Usage) -> None:
    counted = getattr(reply, "usage", None)
    names = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
    spent = Usage(1, *(getattr(counted, name, None) or 0 for name in names))
    spent.cost = prices.cost(model, spent)
    usage.add(spent)


def _read(reply: Any, shape: type[Answer]) -> Answer:
    """The SDK does not validate replies: a gateway's HTML page arrives here as a string."""
    stop = getattr(reply, "stop_reason", None)
    if stop == "refusal":
        raise AskPerson("The model declined to judge this issue.")
    if stop != "end_turn":
        raise TryAgain(f"Claude's answer was cut off or malformed (stop reason: {stop}).", after=0)
    text = "".join(block.text or "" for block in reply.content or () if block.type == "text")
    try:
        return shape.model_validate_json(text[text.find("{") : text.rfind("}") + 1])  # it may be fenced
    except ValidationError:
        raise TryAgain("Claude's answer did not fit the schema.", after=0) from None

"""Anthropic's Message Batches. A batch is on disk before it is sent, so that no run loses track of one."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import quote

from triage.judge.claude.answer_cache import AnswerCache
from triage.judge.claude.faults import explain
from triage.model.clock import Deadline
from triage.model.errors import RetryNextRun, RetryRequest, StopRun
from triage.model.retry import retried

if TYPE_CHECKING:
    import anthropic

T = TypeVar("T")

MAX_REQUESTS = 5000  # a batch; that many of the longest stay under the limit of 256 MB
ATTEMPTS = 5
TIMEOUT = 300.0  # seconds: a batch is a large upload
CLOCK_SKEW = timedelta(minutes=15)
_UNCONFIRMED = "unconfirmed"  # in place of the id of a batch whose reply has not come
_NOT_SERVED = (403, 404, 405, 413, 501)


class NotServed(RetryNextRun):
    """A gateway has no batches, or this batch is gone."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Batches:
    def __init__(self, connect: Callable[[], Any], kept: AnswerCache, deadline: Deadline) -> None:
        self._connect = connect
        self._kept = kept
        self._deadline = deadline

    def under_way(self) -> dict[str, list[str]]:
        """The keys of each batch's requests, by its id."""
        retried(self._recover, self._deadline, ATTEMPTS)
        return {name: self._kept.get("batch", name) for name in self._kept.keys("batch")}

    def submit(self, requests: Mapping[str, dict[str, Any]]) -> None:
        listed: Any = [{"custom_id": key, "params": params} for key, params in requests.items()]

        def attempt() -> None:
            if self._recover():
                return
            self._kept.put("batch", _UNCONFIRMED, [self._deadline.clock.now(), list(requests)])
            self._kept.save()
            try:
                batch = self._call(lambda c: c.messages.batches.create(requests=listed, timeout=TIMEOUT))
                if not getattr(batch, "processing_status", None):
                    raise NotServed("The reply was no batch.")
            except RetryRequest:
                raise
            except RetryNextRun as refusal:
                self._confirm([], [])
                raise NotServed(str(refusal)) from None
            self._confirm([batch.id], list(requests))

        retried(attempt, self._deadline, ATTEMPTS, first_pause=2)

    def _confirm(self, names: list[str], keys: list[str]) -> None:
        for name in names:
            self._kept.put("batch", name, keys)
        self.shrink(_UNCONFIRMED, [])

    def _recover(self) -> bool:
        """Looks for a batch whose reply was lost. A wrong guess does no harm: results go by their keys."""
        if not (unconfirmed := self._kept.get("batch", _UNCONFIRMED)):
            return False
        since, keys = datetime.fromisoformat(unconfirmed[0]) - CLOCK_SKEW, unconfirmed[1]
        try:
            newest = self._call(lambda c: c.messages.batches.list(limit=1000, timeout=TIMEOUT).data)
        except NotServed:
            newest = []
        known = self._kept.keys("batch")
        found = [
            batch.id
            for batch in newest or ()
            if batch.created_at >= since
            and batch.id not in known
            and sum(batch.request_counts.model_dump().values()) == len(keys)
        ]
        self._confirm(found, keys)
        return bool(found)

    def results(self, name: str) -> Iterator[tuple[str, Any]] | None:
        """Each request's key and result. None until the batch has ended."""
        from anthropic.types.messages import MessageBatchIndividualResponse

        def fetch(client: anthropic.Anthropic) -> list[Any] | None:
            batch = client.messages.batches.retrieve(name, timeout=TIMEOUT)
            if getattr(batch, "processing_status", None) != "ended":
                return None
            # The SDK would follow `results_url`, and so take a gateway's key past the gateway.
            path = f"/v1/messages/batches/{quote(name, safe='')}/results"
            data = client.get(path, cast_to=bytes, options={"timeout": TIMEOUT})
            return [json.loads(line) for line in data.splitlines() if line.strip()]

        try:
            rows = retried(lambda: self._call(fetch), self._deadline, ATTEMPTS, first_pause=2)
        except NotServed as fault:
            if fault.status != 404:
                raise StopRun(f"The batch {name} cannot be read. {fault} Check the key.") from None
            rows = []
        except RetryRequest:
            return None  # the next look may get through
        read = (MessageBatchIndividualResponse.construct(**row) for row in rows or ())
        return None if rows is None else ((each.custom_id, each.result) for each in read)

    def shrink(self, name: str, keys: list[str]) -> None:
        """Remembers a batch for these requests only."""
        if keys:
            self._kept.put("batch", name, keys)
        else:
            self._kept.drop("batch", name)
        self._kept.save()

    def _call(self, request: Callable[[anthropic.Anthropic], T]) -> T:
        try:
            return request(self._connect())
        except Exception as error:
            if (status := getattr(error, "status_code", None)) in _NOT_SERVED:
                raise NotServed(f"Claude answered {status}.", status) from None
            raise explain(error, "", "anthropic") from None

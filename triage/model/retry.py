"""The one retry loop, on the run's own clock and within its deadline."""

import re
from collections.abc import Callable, Mapping
from typing import TypeVar

from tenacity import RetryCallState, Retrying, retry_if_exception_type

from triage.model.clock import Deadline
from triage.model.errors import RetryRequest

T = TypeVar("T")


def retry_after(headers: Mapping[str, object]) -> float | None:
    given = next((str(value) for name, value in headers.items() if name.lower() == "retry-after"), "")
    return float(given) if re.fullmatch(r"\d{1,9}(\.\d+)?", given) else None


def retried(attempt: Callable[[], T], deadline: Deadline, attempts: int, first_pause: float = 1) -> T:
    """Calls `attempt` until it raises no `RetryRequest`. Pauses double, unless the fault says how long."""

    def pause(state: RetryCallState) -> float:
        after: float | None = getattr(state.outcome and state.outcome.exception(), "after", None)
        return first_pause * 2.0 ** (state.attempt_number - 1) if after is None else after

    def sleep(seconds: float) -> None:
        deadline.wait(seconds)

    return Retrying(
        retry=retry_if_exception_type(RetryRequest),
        wait=pause,
        stop=lambda state: state.attempt_number >= attempts or state.upcoming_sleep >= deadline.left,
        sleep=sleep,
        reraise=True,
    )(attempt)

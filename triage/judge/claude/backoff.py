"""One pause for all workers, so that a rate limit is met by one request at a time and not by six."""

import math
from collections.abc import Callable
from threading import Lock
from typing import TypeVar

from triage.judge.claude.faults import Busy
from triage.model.clock import Deadline
from triage.model.errors import StopRun

T = TypeVar("T")

FIRST_PAUSE, LONGEST_PAUSE = 20.0, 60.0  # seconds, so that three tries outlast a limit by the minute
PATIENCE = 8  # refusals in a row


class Backoff:
    def __init__(self, deadline: Deadline) -> None:
        self._deadline = deadline
        self._one_at_a_time = Lock()
        self._refusals = 0
        self._until = 0.0  # in the run's elapsed seconds
        self._message = ""

    def send(self, request: Callable[[], T]) -> T:
        with self._one_at_a_time:
            if self._refusals:
                return self._after_the_pause(request)
        try:
            return request()
        except Busy as busy:
            with self._one_at_a_time:
                if not self._refusals:  # requests that were already under way say nothing new
                    self._hold_off(busy)
            raise Busy(str(busy), after=0) from None

    def _after_the_pause(self, request: Callable[[], T]) -> T:
        if self._refusals >= PATIENCE:
            raise StopRun(f"{self._message} That has lasted several minutes.")
        if not self._deadline.wait(self._until - self._deadline.elapsed):
            raise Busy(self._message, after=math.inf)
        try:
            reply = request()
        except Busy as busy:
            self._hold_off(busy)
            raise Busy(str(busy), after=0) from None
        self._refusals = 0
        return reply

    def _hold_off(self, busy: Busy) -> None:
        pause = min(FIRST_PAUSE * 3**self._refusals, LONGEST_PAUSE) if busy.after is None else busy.after
        self._until, self._message = self._deadline.elapsed + pause, str(busy)
        self._refusals += 1

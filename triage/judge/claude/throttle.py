"""Finds how many calls the provider takes at once, and makes all of them wait out a rate limit together."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from threading import Condition
from typing import TypeVar

from triage.judge.claude.faults import Busy
from triage.model.clock import Deadline
from triage.model.errors import OutOfTime, StopRun

T = TypeVar("T")

FIRST_LIMIT, HIGHEST_LIMIT = 16, 64  # calls at once
FIRST_PAUSE, LONGEST_PAUSE = 20.0, 60.0  # seconds, so that three tries outlast a limit by the minute
MAX_REFUSALS = 8  # in a row


@dataclass
class _Refusals:
    """One model's refusals. Each model has limits of its own, so one's pause does not hold up the other."""

    in_a_row: int = 0
    resume_at: float = 0.0  # in the run's elapsed seconds
    last: str = ""


class Throttle:
    """Each answer raises the limit, and a refusal halves it.

    One call goes alone after a refusal. So does the very first, which fills the prompt cache, and after which
    a bad key has cost one request.
    """

    def __init__(self, deadline: Deadline) -> None:
        self._deadline = deadline
        self._changed = Condition()
        self._in_flight = 0
        self._limit = float(FIRST_LIMIT)
        self._was_refused = False
        self._one_at_a_time = True
        self._refusals: defaultdict[str, _Refusals] = defaultdict(_Refusals)

    @property
    def calls_at_once(self) -> int:
        return 1 if self._one_at_a_time else int(self._limit)

    def send(self, model: str, request: Callable[[], T]) -> T:
        """Makes the request when there is room. Raises `Busy` only if it was refused while it went alone."""
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._in_flight < self.calls_at_once)
                self._in_flight += 1
                is_alone, refusals = self._one_at_a_time, self._refusals[model]
            try:
                return self._send_now(request, is_alone, refusals)
            except Busy:
                if is_alone:
                    raise
            finally:
                with self._changed:
                    self._in_flight -= 1
                    self._changed.notify_all()

    def _send_now(self, request: Callable[[], T], is_alone: bool, refusals: _Refusals) -> T:
        if is_alone:
            self._wait_for_pause(refusals)
        try:
            reply = request()
        except Busy as refusal:
            with self._changed:
                if is_alone or not self._one_at_a_time:  # calls that were under way tell nothing new
                    self._slow_down(refusal, refusals)
            raise Busy(str(refusal), after=0) from None
        with self._changed:
            if is_alone:
                self._one_at_a_time, refusals.in_a_row = False, 0
            step = 1 / self._limit if self._was_refused else 1
            self._limit = min(self._limit + step, HIGHEST_LIMIT)
        return reply

    def _wait_for_pause(self, refusals: _Refusals) -> None:
        if refusals.in_a_row >= MAX_REFUSALS:
            raise StopRun(f"{refusals.last} It did so {MAX_REFUSALS} times in a row.")
        pause = refusals.resume_at - self._deadline.elapsed
        if pause >= self._deadline.seconds:
            raise StopRun(f"{refusals.last} It asks for a wait of {pause / 60:.0f} min.")
        if not self._deadline.wait(pause):
            raise OutOfTime(f"{refusals.last} The wait would outlast the `time-limit`.")

    def _slow_down(self, refusal: Busy, refusals: _Refusals) -> None:
        pause = refusal.after
        if pause is None:
            pause = min(FIRST_PAUSE * 3**refusals.in_a_row, LONGEST_PAUSE)
        refusals.resume_at, refusals.last = self._deadline.elapsed + pause, str(refusal)
        refusals.in_a_row += 1
        self._limit = max(1.0, self._limit / 2)
        self._was_refused = self._one_at_a_time = True

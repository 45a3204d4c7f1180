"""Time, passed in so that tests can move it."""

import time
from datetime import UTC, datetime


class Clock:
    def now(self) -> datetime:
        return datetime.now(UTC)

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)


class Deadline:
    """When a run stops taking new issues: at its time limit, or when it is told to."""

    def __init__(self, clock: Clock, seconds: float = float("inf")) -> None:
        self.clock = clock
        self.seconds = seconds
        self.started = clock.now()
        self.interrupted = False

    @property
    def left(self) -> float:
        if self.interrupted:
            return 0.0
        return max(0.0, self.seconds - (self.clock.now() - self.started).total_seconds())

    def wait(self, seconds: float) -> bool:
        """Sleep, unless that would pass the deadline. Says whether the whole wait was made."""
        while 0 < seconds < self.left:
            self.clock.sleep(min(seconds, 1.0))  # short steps, so that a signal is noticed
            seconds -= 1.0
        return seconds <= 0

"""Time, passed in so that tests can move it."""

import signal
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
    def elapsed(self) -> float:
        return (self.clock.now() - self.started).total_seconds()

    @property
    def left(self) -> float:
        return 0.0 if self.interrupted else max(0.0, self.seconds - self.elapsed)

    def within(self, share: float) -> bool:
        """Whether less than this share of the time is used."""
        return not self.interrupted and self.elapsed < self.seconds * share

    def stop_on_signals(self) -> None:
        """Makes SIGTERM and the first Ctrl-C end the run in good order.

        As a container's process 1, Python has no default handlers.
        """

        def interrupt(number: int, frame: object) -> None:
            self.interrupted = True
            signal.signal(signal.SIGINT, signal.SIG_DFL)

        signal.signal(signal.SIGINT, interrupt)
        signal.signal(signal.SIGTERM, interrupt)

    def wait(self, seconds: float) -> bool:
        """Sleeps, unless that would pass the deadline. Returns whether the whole wait was made."""
        while 0 < seconds < self.left:
            self.clock.sleep(min(seconds, 1.0))  # short steps, so that a signal is noticed
            seconds -= 1.0
        return seconds <= 0

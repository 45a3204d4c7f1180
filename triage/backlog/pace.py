"""Keeps a long run of writes under GitHub's hourly limit. The transport keeps to the one for a minute."""

from collections import deque
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta

from triage.model.clock import Deadline
from triage.model.errors import StopRun
from triage.rules.history import History

HOUR = timedelta(hours=1, seconds=10)
WRITES_AN_HOUR = 480  # of GitHub's 500; the rest is for new labels, and for writes that are taken back


def _requests_made(history: History) -> list[datetime]:
    """Returns when our account wrote to the issue, a time a request, so that a rerun needs no state."""
    ours = [event for event in history.snapshot.events if event.actor in history.accounts]
    alone = [event.at for event in ours if event.kind in ("commented", "closed")]
    together = [event.at for event in ours if event.kind not in ("commented", "closed", "marked_duplicate")]
    return alone + together[-1:]


class HourlyPace:
    def __init__(self, histories: Iterable[History], deadline: Deadline, say: Callable[[str], None]) -> None:
        self._made = deque(sorted(at for history in histories for at in _requests_made(history)))
        self._deadline = deadline
        self._say = say

    def wait_for_room(self, writes: int) -> None:
        """Waits until that many more are allowed, or stops the run if it has not the time."""
        over = len(self._made) + writes - WRITES_AN_HOUR
        if over <= 0:
            return
        free_at = self._made[over - 1] + HOUR
        seconds = (free_at - self._deadline.clock.now()).total_seconds()
        reached = f"GitHub allows 500 writes an hour, and has room for more at {free_at:%H:%M} UTC."
        if 60 < seconds < self._deadline.left:
            self._say(f"{reached} Waiting. You may stop, and run the same command later.")
        if not self._deadline.wait(seconds):
            raise StopRun(reached)

    def count(self, writes: int) -> None:
        self._made.extend([self._deadline.clock.now()] * writes)

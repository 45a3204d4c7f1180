"""Counts the action's closes in the last hour, from the tracker, so that parallel runs share one cap."""

from datetime import datetime, timedelta

from triage.core.history import History, Rules
from triage.tracker.base import Tracker

HOUR = timedelta(hours=1)


class RecentCloses:
    def __init__(self, tracker: Tracker, rules: Rules, replay: bool = False) -> None:
        """In a replay a close changes nothing: later issues meet the tracker as it really was."""
        self._tracker = tracker
        self._rules = rules
        self._replay = replay
        self.in_this_run: dict[int, datetime] = {}  # a dry run's are nowhere else

    def add(self, number: int, at: datetime) -> None:
        if not self._replay:
            self.in_this_run[number] = at

    def count(self, now: datetime) -> int:
        if self._replay:
            return 0
        glances = self._tracker.survey(now - HOUR)
        reasons = (*self._tracker.repository.our_close_reasons, "reopened")
        numbers = [glance.number for glance in glances if glance.close_reason in reasons]
        closes = {
            n: History(found, self._rules).we_closed_at for n, found in self._tracker.read(numbers).items()
        }
        return sum(1 for at in (closes | self.in_this_run).values() if at and at > now - HOUR)

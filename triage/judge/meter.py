"""Counts what the model calls cost, also those that fail."""

from collections import defaultdict
from threading import Lock

from triage.model.usage import Usage


class Meter:
    def __init__(self) -> None:
        self._lock = Lock()
        self._by_issue: defaultdict[int, Usage] = defaultdict(Usage)
        self.total = Usage()

    def add(self, issue: int, usage: Usage) -> None:
        with self._lock:
            self._by_issue[issue] += usage
            self.total += usage

    def of(self, issue: int) -> Usage:
        return self._by_issue.get(issue, Usage())

"""Reads many issues for a long command, with progress, and stops when the run is spent."""

from collections.abc import Sequence

from triage.commands.paying import stop_if_spent
from triage.commands.wiring import Wiring
from triage.core.history import History
from triage.core.project import Project
from triage.flow.backlog import history_as_shown
from triage.tracker.base import Tracker

READ_STEP = 240  # issues, between two reports of progress


def read_histories(
    wiring: Wiring, tracker: Tracker, project: Project, numbers: Sequence[int], title: str
) -> dict[int, History]:
    histories: dict[int, History] = {}
    with wiring.progress(title) as advance:
        for done in range(0, len(numbers), READ_STEP):
            advance(done, len(numbers))
            stop_if_spent(wiring, tracker)
            found = tracker.read(numbers[done : done + READ_STEP])
            histories |= {number: history_as_shown(snapshot, project) for number, snapshot in found.items()}
    return histories

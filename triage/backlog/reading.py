"""Reads many issues for a long command, with progress, and stops when the run is spent."""

from collections.abc import Sequence

from triage.backlog.assess import history_as_shown
from triage.model.tracker import Tracker
from triage.project.project import Project
from triage.rules.history import History
from triage.run.context import Context
from triage.run.paying import stop_if_spent

READ_STEP = 240  # issues, between two reports of progress


def read_histories(
    context: Context, tracker: Tracker, project: Project, numbers: Sequence[int], title: str
) -> dict[int, History]:
    histories: dict[int, History] = {}
    with context.progress(title) as advance:
        for done in range(0, len(numbers), READ_STEP):
            advance(done, len(numbers))
            stop_if_spent(context, tracker)
            found = tracker.read(numbers[done : done + READ_STEP])
            histories |= {number: history_as_shown(snapshot, project) for number, snapshot in found.items()}
    return histories

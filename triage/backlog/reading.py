"""Reads many issues for a long command, and shows its progress."""

from collections.abc import Sequence

from triage.model.tracker import Tracker
from triage.project.project import Project
from triage.rules.history import History
from triage.run.context import Context

READ_STEP = 240  # issues, between two reports of progress


def read_histories(
    context: Context, tracker: Tracker, project: Project, numbers: Sequence[int], title: str
) -> dict[int, History]:
    """Reads the issues. Whoever GitHub shows as an insider counts as a maintainer, to save a request each."""
    histories: dict[int, History] = {}
    with context.progress(title) as advance:
        for done in range(0, len(numbers), READ_STEP):
            advance(done, len(numbers))
            if stop := context.why_stop(tracker):
                raise stop
            for number, found in tracker.read(numbers[done : done + READ_STEP]).items():
                histories[number] = History(found, project, maintainers=found.insiders)
    return histories

"""Shows how a project uses its priorities: how often it gives each, and to which issues like the new one."""

from collections.abc import Callable
from datetime import datetime

import numpy as np

from triage.model.issues import PRIORITIES, Issue, Priority
from triage.model.verdicts import PriorityHabit
from triage.search.issues.index import IssueIndex
from triage.search.issues.postings import column
from triage.search.issues.search import best, search

_RECENT = 300  # issues with a priority, from which the shares are counted
_FEWEST = 20  # fewer show no habit
_EXAMPLES = 4  # of each level


def priority_habits(
    index: IssueIndex, issue: Issue, now: datetime, priority_of: Callable[[tuple[str, ...]], Priority | None]
) -> tuple[PriorityHabit, ...]:
    """Returns a habit for each level that people have given before, or none if they seldom give any."""
    by_label_set = np.array([priority_of(labels) or "" for labels in index.label_sets])
    matches = search(index, issue)
    levels = np.where(matches.earlier, by_label_set[column(index, "labels").astype(np.intp)], "")
    labelled = np.flatnonzero(levels != "")
    recent = levels[labelled[np.argsort(column(index, "created")[labelled], kind="stable")][-_RECENT:]]
    if len(recent) < _FEWEST:
        return ()
    scores = matches.text + matches.opening / 2
    habits = []
    for level in PRIORITIES:
        if share := float(np.mean(recent == level)):
            slots = best(index, scores * (levels == level), _EXAMPLES).tolist()
            habits.append(PriorityHabit(level, share, tuple(index.at(slot).as_of(now) for slot in slots)))
    return tuple(habits)

"""Shows how a project uses its priorities: which labels go with each, and which issues like the new one."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import chain

import numpy as np

from triage.model.issues import PRIORITIES, Issue, Priority
from triage.model.verdicts import PriorityHabit
from triage.search.issues.index import IssueIndex
from triage.search.issues.postings import column
from triage.search.issues.search import best, search

_FEWEST = 20  # issues with a priority; fewer show no habit
_EXAMPLES, _LABELS = 4, 5  # of each level
_FEWEST_WITH_A_LABEL = 2


def priority_habits(
    index: IssueIndex, issue: Issue, now: datetime, priority_of: Callable[[tuple[str, ...]], Priority | None]
) -> tuple[PriorityHabit, ...]:
    """Returns a habit for each level that people have given before, or none if they seldom give any."""
    label_sets, matches = list(index.label_sets), search(index, issue)
    set_of = column(index, "labels").astype(np.intp)
    levels = np.where(
        matches.earlier, np.array([priority_of(labels) or "" for labels in label_sets])[set_of], ""
    )
    labels_by_level = {level: [label_sets[at] for at in set_of[levels == level]] for level in PRIORITIES}
    everyone = [labels for sets in labels_by_level.values() for labels in sets]
    if len(everyone) < _FEWEST:
        return ()
    scores = matches.text + matches.opening / 2
    habits = []
    for level, sets in labels_by_level.items():
        if sets:
            typical = [name for name in _typical_labels(sets, everyone) if not priority_of((name,))]
            slots = best(index, scores * (levels == level), _EXAMPLES).tolist()
            examples = tuple(index.at(slot).as_of(now) for slot in slots)
            habits.append(PriorityHabit(level, tuple(typical[:_LABELS]), examples))
    return tuple(habits)


def _typical_labels(some: Sequence[Sequence[str]], everyone: Sequence[Sequence[str]]) -> list[str]:
    """Returns the labels that are more common on some issues than on all, the most telling first."""
    here, overall = Counter(chain(*some)), Counter(chain(*everyone))
    lift = {name: count / len(some) / (overall[name] / len(everyone)) for name, count in here.items()}
    typical = [name for name, count in here.items() if count >= _FEWEST_WITH_A_LABEL and lift[name] > 1]
    return sorted(typical, key=lambda name: -here[name] * math.log(lift[name]) ** 2)

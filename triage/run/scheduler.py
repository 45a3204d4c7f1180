"""Keeps several issues with the model at once, and finishes them in order.

Only the model's calls run on other threads. All else, GitHub included, happens on the caller's.
"""

from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

from triage.model.clock import Deadline
from triage.model.errors import FixInput, RetryNextRun, SkipIssue, StopRun
from triage.model.progress import Advance
from triage.run.outcome import Outcome
from triage.run.waiting import Waiting

AHEAD = 6  # issues being judged while one is written
LAST_POINTS = 25  # of the rate limit: enough to finish the issue in hand and to report


class _Task:
    def __init__(self, number: int, steps: Waiting[Outcome]) -> None:
        self.number = number
        self.waits_for: Future[Any] | None = None
        self.outcome: Outcome | None = None
        self._steps = steps

    def resume(self) -> None:
        self.waits_for = None
        try:
            self.waits_for = next(self._steps)
        except StopIteration as done:
            self.outcome = done.value
        except Exception as fault:  # one bad issue must not stop the rest
            self.outcome = _outcome_of(fault, self.number)


def _outcome_of(fault: Exception, number: int) -> Outcome:
    if isinstance(fault, SkipIssue):
        return Outcome(skipped={number: str(fault)})
    if isinstance(fault, RetryNextRun):
        return Outcome(failures={number: str(fault)})
    if isinstance(fault, StopRun | FixInput):
        return Outcome(errors=(str(fault),), left=(number,), bad_input=isinstance(fault, FixInput))
    return Outcome(failures={number: f"Unexpected {type(fault).__name__}: {fault!s:.200}"})


def schedule(
    work: Mapping[int, Waiting[Outcome]],
    deadline: Deadline,
    has_points: Callable[[int], bool],
    advance: Advance,
) -> Outcome:
    """`work` is by issue number, in the order to finish it."""
    waiting = deque(_Task(number, steps) for number, steps in work.items())
    started: deque[_Task] = deque()
    finished: list[Outcome] = []
    stop = None
    while (waiting or started) and not (stop := _why_stop(deadline, has_points)):
        while waiting and len(started) < AHEAD and not any(t.outcome and t.outcome.errors for t in started):
            started.append(waiting.popleft())
            started[-1].resume()
        finished.append(_finish_first(started))
        advance(len(finished), len(work))
        if finished[-1].errors:
            break
    left = Outcome(left=tuple(task.number for task in (*started, *waiting)))
    return Outcome.total([*finished, left, stop or Outcome()])


def _finish_first(started: deque[_Task]) -> Outcome:
    first = started[0]
    while first.outcome is None:
        for task in started:  # answers that have come in start their second calls
            if task.waits_for and task.waits_for.done():
                task.resume()
        if first.waits_for:
            wait([task.waits_for for task in started if task.waits_for], return_when=FIRST_COMPLETED)
        elif first.outcome is None:
            first.resume()  # it is its turn
    started.popleft()
    return first.outcome


def _why_stop(deadline: Deadline, has_points: Callable[[int], bool]) -> Outcome | None:
    if deadline.interrupted:
        return Outcome(errors=("The run was cancelled.",))
    if not deadline.left:
        return Outcome(warnings=("The run reached its `time-limit`.",))
    return None if has_points(LAST_POINTS) else Outcome(warnings=("GitHub's rate limit is nearly used up.",))

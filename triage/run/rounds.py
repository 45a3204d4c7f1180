"""Takes all the issues to their first question, has those answered together, and then to their second."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future

from triage.model.errors import FixInput, StopRun
from triage.model.progress import ShowProgress
from triage.run.outcome import Outcome
from triage.run.waiting import MY_TURN, Waiting


def in_rounds(
    work: Mapping[int, Waiting[Outcome]],
    flush: Callable[[], None],
    check: Callable[[], None],
    show: ShowProgress,
) -> dict[int, Waiting[Outcome]]:
    """Gives what is left of each issue's work, for the scheduler to finish and to report on.

    `flush` answers all that has been asked. `check` raises if the run has to stop.
    """
    ended: dict[int, Future[Outcome]] = {}
    asking, what = list(work), "Searching for similar issues"
    while asking:
        waiting = []
        with show(what) as advance:
            for done, number in enumerate(asking, 1):
                check()
                try:
                    waiting += [] if next(work[number]) is MY_TURN else [number]
                except StopIteration as stop:
                    ended.setdefault(number, Future()).set_result(stop.value)
                except (StopRun, FixInput):
                    raise
                except Exception as fault:  # one bad issue must not stop the rest
                    ended.setdefault(number, Future()).set_exception(fault)
                advance(done, len(asking))
        flush()
        asking, what = waiting, "Reading the answers"
    return {number: _rest(flush, steps, ended.get(number)) for number, steps in work.items()}


def _rest(
    flush: Callable[[], None], steps: Waiting[Outcome], end: Future[Outcome] | None
) -> Waiting[Outcome]:
    yield MY_TURN
    while end is None:
        try:
            next(steps)
        except StopIteration as stop:
            return stop.value  # type: ignore[no-any-return]
        flush()
    return end.result()

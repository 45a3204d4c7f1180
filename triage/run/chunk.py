"""Takes issues through phases a chunk at a time. A fault stops only the issue that it concerns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from triage.judge.base import Case, Judge
from triage.model.errors import FixInput, OutOfTime, PauseRun, RetryNextRun, SkipIssue, StopRun
from triage.model.progress import Advance
from triage.model.verdicts import IssueText
from triage.rules.assessment import Assessment
from triage.rules.history import History
from triage.run.outcome import Outcome, Record

# How many issues go through a phase together.
SMALL_CHUNK = 10  # for sweeps, which should not keep a new issue waiting long
LARGE_CHUNK = 250  # for commands that only read
MAX_FAILURES_ALONE = 3  # after which a shared step's fault counts as an outage

WhyStop = Callable[[], StopRun | None]


@dataclass
class IssueWork:
    """One issue on its way through the phases, each of which adds to it."""

    history: History  # as it was when it was selected
    assessment: Assessment = field(init=False)
    case: Case | None = None
    suspects: dict[int, History] = field(default_factory=dict)
    record: Record | None = None
    alerting: Record | None = None  # what it was to get, if that raises an alert
    fault: Exception | None = None  # no later phase takes it
    warning: str | None = None  # a fault that it went on in spite of

    def __post_init__(self) -> None:
        self.assessment = Assessment(IssueText(self.history.issue))

    @property
    def number(self) -> int:
        return self.history.issue.number


class Chunk:
    """Issues that go through each phase together. Once the run has to stop, only the first is finished."""

    def __init__(self, works: Sequence[IssueWork], why_stop: WhyStop = lambda: None) -> None:
        self.works = works
        self._why_stop = why_stop

    def where(self, wanted: Callable[[IssueWork], object]) -> "Chunk":
        return Chunk([work for work in self.works if work.fault or wanted(work)], self._why_stop)

    def split(self, size: int) -> Iterator["Chunk"]:
        """Yields smaller chunks, in order. Once the run has to stop, the rest get that as their fault."""
        for start in range(0, len(self.works), size):
            part = self.works[start : start + size]
            if start and (stop := first_stop(self.works[start - size : start]) or self._why_stop()):
                _fail(self.works[start:], stop)
                return
            yield Chunk(part, self._why_stop)

    def each(self, step: Callable[[IssueWork], None]) -> None:
        """Runs a step for one issue after the other."""
        for work in self._without_fault():
            _attempt(step, work)

    def ask_all(self, judge: Judge, step: Callable[[IssueWork], None]) -> None:
        """Runs a step that asks the judge, for as many issues at once as the judge allows."""
        judge.ask_all(partial(_attempt, step, work) for work in self._without_fault(needs_time=True))

    def together(self, step: Callable[[list[IssueWork]], None]) -> None:
        """Runs one step for all the issues, so that they share its requests. If it fails, each goes alone."""
        works = list(self._without_fault())
        try:
            if works:
                step(works)
        except Exception as fault:
            failed = 0
            for work in works:
                if len(works) == 1 or failed == MAX_FAILURES_ALONE or isinstance(fault, StopRun):
                    work.fault = fault
                else:
                    _attempt(lambda alone: step([alone]), work)
                    failed += work.fault is not None

    def _without_fault(self, *, needs_time: bool = False) -> Iterator[IssueWork]:
        """Yields the issues to go on with. The time limit stops only steps that ask the judge."""
        for place, work in enumerate(self.works):
            if place and not work.fault:
                stop = first_stop(self.works[:place]) or self._why_stop()
                if needs_time or not isinstance(stop, OutOfTime):
                    work.fault = stop
            if not work.fault:
                yield work


def work_in_chunks(
    histories: Sequence[History],
    size: int,
    phases: Callable[[Chunk], None],
    why_stop: WhyStop,
    advance: Advance,
) -> list[IssueWork]:
    """Takes the issues through `phases`, so many at a time, and returns what became of each."""
    works = [IssueWork(history) for history in histories]
    if stop := why_stop():
        _fail(works, stop)
        return works
    done = 0
    for chunk in Chunk(works, why_stop).split(size):
        phases(chunk)
        for work in chunk.works:
            work.case = None  # the largest part, and no longer needed
        done += len(chunk.works)
        advance(done, len(works))
    return works


def outcome_of(works: Sequence[IssueWork]) -> Outcome:
    failed = (work for work in works if work.fault and not isinstance(work.fault, SkipIssue))
    alerts = Outcome(unwritten_alerts=tuple(work.alerting for work in failed if work.alerting))
    return Outcome.total([*map(_outcome_of_one, works), alerts])


def _outcome_of_one(work: IssueWork) -> Outcome:
    fault, number = work.fault, work.number
    if fault is None:
        return Outcome(
            records=(work.record,) if work.record else (),
            failures={number: work.warning} if work.warning else {},
        )
    if isinstance(fault, SkipIssue):
        return Outcome(skipped={number: str(fault)})
    if isinstance(fault, RetryNextRun):
        return Outcome(failures={number: str(fault)})
    if isinstance(fault, PauseRun):
        return Outcome(warnings=(str(fault),), left=(number,))
    if isinstance(fault, StopRun | FixInput):
        return Outcome(errors=(str(fault),), left=(number,), bad_input=isinstance(fault, FixInput))
    return Outcome(failures={number: f"Unexpected {type(fault).__name__}: {fault!s:.200}"})


def _attempt(step: Callable[[IssueWork], None], work: IssueWork) -> None:
    try:
        step(work)
    except Exception as fault:  # one bad issue must not stop the rest
        work.fault = fault


def first_stop(works: Sequence[IssueWork]) -> Exception | None:
    """Returns the first fault after which no further issue can succeed."""
    return next((work.fault for work in works if isinstance(work.fault, StopRun | FixInput)), None)


def _fail(works: Sequence[IssueWork], fault: Exception) -> None:
    for work in works:
        work.fault = work.fault or fault

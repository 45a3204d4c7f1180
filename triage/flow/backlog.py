"""Assesses old issues as of now: against the issues before them, and against the fixes that came after."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from triage.core.history import History
from triage.core.models import DuplicateVerdict, Evidence, Issue, Report, Verdict
from triage.core.outcome import Outcome
from triage.core.project import Project
from triage.core.snapshots import Snapshot
from triage.core.waiting import Waiting, awaited
from triage.evidence.issues.later import later_fixes
from triage.flow.assess import Assessor
from triage.flow.gather import SIMILAR
from triage.judges.base import EXCERPTS, Case
from triage.policy.backlog import Finding
from triage.policy.twins import twin_of
from triage.tracker.base import Tracker

LATER_FIXES = 5
READ_STEP = 240  # issues, between two reports of progress


def history_as_shown(snapshot: Snapshot, project: Project) -> History:
    """Maintainers are known by what GitHub shows beside a name: looking each up would take a request."""
    return History(snapshot, project, snapshot.insiders)


class ReadOnce:
    """A tracker that reads each issue once, and the suspects of a whole round together."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._known: dict[int, Snapshot | None] = {}
        self.soon: set[int] = set()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._tracker, name)

    def read(self, numbers: Sequence[int]) -> dict[int, Snapshot]:
        if any(number not in self._known for number in numbers):
            wanted = sorted(number for number in {*numbers, *self.soon} if number not in self._known)
            self._known |= dict.fromkeys(wanted) | self._tracker.read(wanted)
            self.soon.clear()
        return {number: found for number in numbers if (found := self._known[number])}

    def read_beside(self, issue: Issue, numbers: Sequence[int]) -> Mapping[int, Snapshot]:
        return self.read(numbers)


@dataclass(frozen=True)
class _Hindsight:
    """Adds the later fixes to what a judge is shown."""

    usual: Assessor
    tracker: ReadOnce
    settle: Callable[[Case], Case]

    def judge(self, case: Case) -> Waiting[Verdict]:
        verdict = yield from self.usual.judge.judge(self._widened(case))
        if verdict.suspects:  # wait a round, until every issue has named its own
            self.tracker.soon.update(verdict.suspects)
            pause: Future[None] = Future()
            pause.set_result(None)
            yield from awaited(pause)
        return verdict

    def compare(self, case: Case, suspects: Sequence[Report]) -> Waiting[DuplicateVerdict]:
        return self.usual.judge.compare(self._widened(case), suspects)

    def is_at_fault(self, case: Case, fault: Exception) -> Waiting[bool]:
        return self.usual.judge.is_at_fault(case, fault)

    def _widened(self, case: Case) -> Case:
        gatherer, issue, similar = self.usual.gatherer, case.report.issue, list(case.evidence.similar)
        now = self.usual.tracker.now() + timedelta(seconds=1)
        known = {issue.number, *(each.issue.number for each in similar)}
        found = later_fixes(gatherer.archive.index, gatherer.embedder, issue, now, LATER_FIXES)
        new = [fix for fix in found if fix.issue.number not in known]
        similar = similar[: SIMILAR - len(new)]
        for fix in new:
            similar.insert(next((at for at, s in enumerate(similar) if s.score < fix.score), SIMILAR), fix)
        read = {report.issue.number: report for report in case.excerpts}
        excerpts = tuple(
            read.get(each.issue.number) or Report(each.issue, boilerplate=case.report.boilerplate)
            for each in similar[:EXCERPTS]
        )
        evidence = replace(case.evidence, similar=tuple(similar))
        return self.settle(replace(case, evidence=evidence, excerpts=excerpts))


class Survey:
    """The work of assessing a backlog. `findings` fills as it is done.

    `settle` may put back the case that an earlier run showed the judge.
    """

    def __init__(
        self, assessor: Assessor, tracker: ReadOnce, settle: Callable[[Case], Case], local: bool
    ) -> None:
        self.findings: dict[int, Finding] = {}
        self._assessor = replace(assessor, judge=_Hindsight(assessor, tracker, settle))
        self._tracker = tracker
        self._local = local

    def work(self, histories: Iterable[History]) -> dict[int, Waiting[Outcome]]:
        return {history.issue.number: self._assess(history) for history in histories}

    def _assess(self, history: History) -> Waiting[Outcome]:
        present = replace(history.issue, created_at=self._assessor.tracker.now() + timedelta(seconds=1))
        self._assessor.gatherer.archive.covering(present)
        assessment = yield from self._assessor.assess(history)
        compared, pointer, twin = assessment.comparison, history.pointer, None
        number = compared.original.issue.number if compared else pointer.original if pointer else None
        if number and (found := self._tracker.read([number]).get(number)):
            twin = twin_of(history, history_as_shown(found, history.project), compared, self._local)
        lean = replace(assessment, evidence=Evidence(), comparison=None)
        self.findings[history.issue.number] = Finding(history, lean, twin)
        return Outcome()

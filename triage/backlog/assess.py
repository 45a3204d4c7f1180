"""Assesses old issues as of now: against the issues before them, and against the fixes that came after."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from triage.backlog.duplicate_groups import could_stand_for, twin_of
from triage.backlog.later_fixes import LaterFixes
from triage.backlog.propose import AssessedIssue
from triage.judge.base import EXCERPTS, Case
from triage.model.issues import Issue
from triage.model.timeline import FullIssue
from triage.model.tracker import Tracker
from triage.model.verdicts import Evidence, IssueText, SecondOpinion, Verdict
from triage.project.project import Project
from triage.rules.history import History
from triage.run.assess import Assessor
from triage.run.gather import SIMILAR
from triage.run.index_loader import FileIndexLoader, IndexLoader
from triage.run.outcome import Outcome
from triage.run.waiting import Waiting, awaited
from triage.search.issues.index import IssueIndex
from triage.search.issues.likeness import profile

LATER_FIXES = 5
PREVIEW_SAMPLE, PREVIEW_FLOOR = 300, 0.35


def history_as_shown(snapshot: FullIssue, project: Project) -> History:
    """Maintainers are known by what GitHub shows beside a name: looking each up would take a request."""
    return History(snapshot, project, snapshot.insiders)


class ReadOnce:
    """A tracker that reads each issue once, and the suspects of a whole round together."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._known: dict[int, FullIssue | None] = {}
        self.soon: set[int] = set()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._tracker, name)

    def read(self, numbers: Sequence[int]) -> dict[int, FullIssue]:
        if any(number not in self._known for number in numbers):
            wanted = sorted(number for number in {*numbers, *self.soon} if number not in self._known)
            self._known |= dict.fromkeys(wanted) | self._tracker.read(wanted)
            self.soon.clear()
        return {number: found for number in numbers if (found := self._known[number])}

    def read_beside(self, issue: Issue, numbers: Sequence[int]) -> Mapping[int, FullIssue]:
        return self.read(numbers)


def whole_search(archive: IndexLoader, tracker: Tracker, open_issues: Sequence[Issue]) -> LaterFixes:
    now = tracker.now() + timedelta(seconds=1)
    for issue in open_issues[:1]:
        archive.covering(replace(issue, created_at=now))
    return LaterFixes(archive.index, now)


def quick_search(issues: Sequence[Issue]) -> tuple[IndexLoader, LaterFixes]:
    """For a preview, whose time goes into embedding. Of the closed issues, it takes only some.

    Those are the duplicates of open issues, a sample to learn the labels from, and fixes in like words.
    """
    still_open = {issue.number for issue in issues if issue.is_open}
    labelled = [issue.number for issue in issues if issue.labels and not issue.is_open]
    wanted = still_open.union(labelled[:: len(labelled) // PREVIEW_SAMPLE + 1])
    fixed = IssueIndex()
    fixed.add(issue for issue in issues if issue.fixed)
    archive = FileIndexLoader([i for i in issues if i.number in wanted or i.duplicate_of in still_open])
    return archive, LaterFixes(fixed, issues[-1].created_at + timedelta(seconds=1), PREVIEW_FLOOR)


@dataclass(frozen=True)
class Hindsight:
    """A judge for old issues. It adds the later fixes, and compares only where a line could come of it.

    `settle` may put back the case that an earlier run showed.
    """

    usual: Assessor
    tracker: ReadOnce
    fixes: LaterFixes
    settle: Callable[[Case], Case]

    def judge(self, case: Case) -> Waiting[Verdict]:
        case = self._widened(case)
        verdict = yield from self.usual.judge.judge(case)
        issue, index = case.report.issue, self.usual.gatherer.archive.index
        found = (index.get(number) or self.fixes.index.get(number) for number in verdict.suspects)
        suspects = tuple(other.number for other in found if other and could_stand_for(other, issue))
        if suspects:  # wait a round, until every issue has named its own
            self.tracker.soon.update(suspects)
            pause: Future[None] = Future()
            pause.set_result(None)
            yield from awaited(pause)
        return replace(verdict, suspects=suspects)

    def compare(self, case: Case, suspects: Sequence[IssueText]) -> Waiting[SecondOpinion]:
        return self.usual.judge.compare(self._widened(case), suspects)

    def is_at_fault(self, case: Case, fault: Exception) -> Waiting[bool]:
        return self.usual.judge.is_at_fault(case, fault)

    def _widened(self, case: Case) -> Case:
        gatherer, issue, similar = self.usual.gatherer, case.report.issue, list(case.evidence.similar)
        if gatherer.for_local_judge:  # it looks no further than the first
            similar = [each for each in similar if could_stand_for(each.issue, issue)]
        known = {issue.number, *(each.issue.number for each in similar)}
        query = profile(gatherer.archive.index, gatherer.embedder, issue)
        found = self.fixes.find(issue, query, gatherer.embedder, LATER_FIXES)
        new = [fix for fix in found if fix.issue.number not in known]
        similar = similar[: SIMILAR - len(new)]
        for fix in new:
            similar.insert(next((at for at, s in enumerate(similar) if s.score < fix.score), SIMILAR), fix)
        read = {report.issue.number: report for report in case.excerpts}
        excerpts = tuple(
            read.get(each.issue.number) or IssueText(each.issue, boilerplate=case.report.boilerplate)
            for each in similar[:EXCERPTS]
        )
        evidence = replace(case.evidence, similar=tuple(similar))
        fresh = replace(case, evidence=evidence, excerpts=excerpts)
        settled = self.settle(fresh)
        vanished = (
            each.issue.number not in gatherer.archive.index.slots for each in settled.evidence.similar
        )
        return fresh if any(vanished) else settled


def look_back(judge: Hindsight, history: History, findings: dict[int, AssessedIssue]) -> Waiting[Outcome]:
    """Assesses one issue, and adds it to `findings`."""
    assessment = yield from replace(judge.usual, judge=judge).assess(history)
    compared, twin = assessment.comparison, None
    number = history.original_for(compared)
    if number and (found := judge.tracker.read([number]).get(number)):
        original = history_as_shown(found, history.project)
        twin = twin_of(history, original, compared, judge.usual.gatherer.for_local_judge)
    lean = replace(assessment, evidence=Evidence(), comparison=None)
    findings[history.issue.number] = AssessedIssue(history, lean, twin)
    return Outcome()

"""Learns all that there is to learn about one issue: the evidence, the verdict, its owners and its twin."""

from collections.abc import Container
from dataclasses import dataclass, replace

from triage.core.errors import AskPerson
from triage.core.history import History
from triage.core.models import Assessment, Comparison, Owners, Verdict
from triage.core.project import Project
from triage.core.waiting import Waiting
from triage.flow.gather import Gatherer
from triage.judges.base import Case, Judge
from triage.policy.duplicates import worth_comparing
from triage.policy.owner import find_owners, teams_to_look_up
from triage.tracker.base import Tracker


@dataclass(frozen=True)
class Assessor:
    tracker: Tracker
    project: Project
    gatherer: Gatherer
    judge: Judge

    def assess(self, history: History, without: Container[int] = ()) -> Waiting[Assessment]:
        """`without` holds issues that must not be offered as originals."""
        case = self.gatherer.gather(history.issue, without)
        found = Assessment(case.issue, case.evidence)
        try:
            verdict = yield from self.judge.judge(case)
            found = replace(found, verdict=verdict, owners=self._owners(verdict))
            if verdict.suspect and worth_comparing(history, verdict):
                found = replace(found, comparison=(yield from self._compare(case, verdict.suspect)))
        except AskPerson as refusal:
            return replace(found, refusal=str(refusal))
        return found

    def _owners(self, verdict: Verdict) -> Owners | None:
        config, codeowners = self.project.config, self.project.codeowners
        if not config.assignment:
            return None
        teams = teams_to_look_up(codeowners.owners(verdict.file), config)
        return find_owners(verdict.file, codeowners, config, {t: self.tracker.team_members(t) for t in teams})

    def _compare(self, case: Case, suspect: int) -> Waiting[Comparison | None]:
        """The second opinion reads the original from the tracker, never from the cache."""
        found = self.tracker.refresh(case.issue, suspect, ()).original
        if found is None:
            self.gatherer.archive.forget(suspect)
            return None
        original = self.gatherer.report(found.issue)
        return Comparison((yield from self.judge.compare(case, original)), case.report, original)

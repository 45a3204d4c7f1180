"""Learns what it can about one issue: the evidence, the verdict, its owners and its original."""

from collections.abc import Container
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import islice

from triage.judge.base import Case, Judge
from triage.model.errors import AskPerson, RetryNextRun
from triage.model.tracker import Tracker
from triage.model.verdicts import Comparison, Verdict
from triage.project.project import Project
from triage.rules import owner
from triage.rules.assessment import Assessment, Owners
from triage.rules.duplicates import worth_comparing
from triage.rules.history import History
from triage.run.gather import Gatherer
from triage.run.waiting import T, Waiting

PATIENCE = timedelta(hours=1)  # an issue that fails by itself after this goes to a person
AUTHORS_ASKED, AUTHORS_KEPT = 5, 2  # each takes a request


@dataclass(frozen=True)
class Assessor:
    tracker: Tracker
    project: Project
    gatherer: Gatherer
    judge: Judge

    def assess(self, history: History, without: Container[int] = ()) -> Waiting[Assessment]:
        """`without` holds issues that must not be offered as originals."""
        case = self.gatherer.gather(history, without)
        found = Assessment(case.report, case.evidence)
        try:
            verdict = yield from self._or_a_person(history, case, self.judge.judge(case))
            found = replace(found, verdict=verdict, owners=self._owners(history, case, verdict))
            if worth_comparing(history, verdict):
                found = replace(found, comparison=(yield from self._compare(history, case, verdict)))
        except AskPerson as refusal:
            return replace(found, refusal=str(refusal))
        return found

    def _or_a_person(self, history: History, case: Case, asking: Waiting[T]) -> Waiting[T]:
        try:
            return (yield from asking)
        except RetryNextRun as fault:
            overdue = (
                self.tracker.now(case.report.issue) - (history.added_at or history.issue.created_at)
                > PATIENCE
            )
            if overdue and (yield from self.judge.is_at_fault(case, fault)):
                raise AskPerson(f"The model keeps failing on this issue. {fault}") from None
            raise

    def _owners(self, history: History, case: Case, verdict: Verdict) -> Owners | None:
        config = self.project.config
        if not config.assignment:
            return None
        teams = owner.teams_to_look_up(owner.named_owners(history, verdict.file), config)
        members = {team: self.tracker.team_members(team) for team in teams}
        owners = owner.find_owners(history, verdict.file, members)
        if history.snapshot.assignees or verdict.type == "spam" or not owner.recent_work_matters(owners):
            return owners
        files = sorted(case.evidence.files, key=lambda file: file.path != verdict.file)
        recent = self.gatherer.recent_authors(history.issue, files)
        asked = [
            login
            for login in recent
            if owner.lacks_an_owner(owners) and not self.project.is_automation(login)
        ]
        maintainers = islice(filter(self.tracker.is_maintainer, asked[:AUTHORS_ASKED]), AUTHORS_KEPT)
        return owner.find_owners(history, verdict.file, members, recent, list(maintainers))

    def _compare(self, history: History, case: Case, verdict: Verdict) -> Waiting[Comparison | None]:
        """The second opinion reads the suspects from the tracker, never from the cache."""
        found = self.tracker.read_beside(history.issue, verdict.suspects)
        self.gatherer.archive.forget(set(verdict.suspects) - {*found, *self.tracker.unreadable})
        suspects = {
            n: self.gatherer.suspect(History(found[n], self.project)) for n in verdict.suspects if n in found
        }
        if not suspects:
            return None
        opinion = yield from self._or_a_person(history, case, self.judge.compare(case, [*suspects.values()]))
        return Comparison(opinion, case.report, suspects[opinion.original])

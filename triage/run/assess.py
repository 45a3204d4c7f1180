"""The judge and compare phases: the verdict on each issue, who could own it, and the second opinion."""

from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import islice

from triage.judge.base import Case, Judge
from triage.model.errors import AskPerson, RetryNextRun, TriageError
from triage.model.verdicts import Comparison, IssueText, LikelyFile
from triage.rules import owner
from triage.rules.assessment import Assessment, Owners
from triage.rules.duplicates import worth_comparing
from triage.rules.history import History
from triage.run.chunk import Chunk, IssueWork
from triage.run.gather import Gatherer
from triage.search.files.authors import COMMITS_A_PATH, history_wanted, recent_authors, worked_on

PATIENCE = timedelta(hours=1)  # an issue that fails by itself after this goes to a person
AUTHORS_ASKED, AUTHORS_KEPT = 5, 2  # each takes a request


@dataclass(frozen=True)
class Assessor:
    gatherer: Gatherer
    judge: Judge

    def judge_all(self, chunk: Chunk) -> None:
        """Gives each issue a verdict, and the people who could own it."""
        chunk.ask_all(self.judge, self._ask_for_verdict)
        if self.gatherer.project.config.assignment:
            judged = chunk.where(lambda work: work.assessment.verdict)
            judged.each(self._find_owners)
            undecided = judged.where(_needs_recent_authors)
            undecided.together(self._read_commits)
            undecided.each(self._add_recent_authors)

    def compare_all(self, chunk: Chunk) -> None:
        """Gives each issue whose verdict names suspects a second opinion."""
        chunk.where(_has_suspects).together(self._read_suspects)
        has_a_copy = chunk.where(lambda work: any(each.awaits_its_close for each in work.suspects.values()))
        has_a_copy.each(_replace_waiting_copies)
        has_a_copy.together(self._read_suspects)
        # The texts are made here, since only this thread may use the index.
        texts: dict[int, list[IssueText]] = {}

        def add_texts(work: IssueWork) -> None:
            texts[work.number] = [self.gatherer.suspect_text(suspect) for suspect in work.suspects.values()]

        compared = chunk.where(lambda work: work.suspects)
        compared.each(add_texts)
        compared.ask_all(self.judge, lambda work: self._ask_for_opinion(work, texts[work.number]))

    def _ask_for_verdict(self, work: IssueWork) -> None:
        case = work.case
        assert case
        work.assessment = Assessment(case.text, case.evidence)
        try:
            work.assessment = replace(work.assessment, verdict=self.judge.judge(case))
        except AskPerson as refusal:
            work.assessment = replace(work.assessment, refusal=str(refusal))
        except RetryNextRun as fault:
            if not self._keeps_failing_by_itself(work.history, case, fault):
                raise
            why = f"The model keeps failing on this issue. {fault}"
            work.assessment = replace(work.assessment, refusal=why)

    def _keeps_failing_by_itself(self, history: History, case: Case, fault: RetryNextRun) -> bool:
        due_since = history.issue.created_at
        if history.marked:
            due_since = min((words.created_at for words in case.text.new_words), default=due_since)
        waited = self.gatherer.tracker.now(history.issue) - due_since
        return waited > PATIENCE and self.judge.is_at_fault(case, fault)

    def _ask_for_opinion(self, work: IssueWork, suspects: list[IssueText]) -> None:
        """Adds the second opinion. Without one the verdict still stands, and a person must compare."""
        case = work.case
        assert case
        try:
            opinion = self.judge.compare(case, suspects)
        except TriageError as fault:
            numbers = " or ".join(f"#{text.issue.number}" for text in suspects)
            why = f"It may repeat {numbers}, but no second opinion could be had. {fault}"
            work.assessment = replace(work.assessment, refusal=why)
            if not isinstance(fault, AskPerson):  # the service failed, so the run is red
                work.warning = why
            return
        original = next(text for text in suspects if text.issue.number == opinion.original)
        work.assessment = replace(work.assessment, comparison=Comparison(opinion, case.text, original))

    def _read_suspects(self, works: list[IssueWork]) -> None:
        """Reads the suspects from the tracker, so that no second opinion rests on the cache."""
        tracker = self.gatherer.tracker
        wanted = {work.history.issue: _suspects_of(work) for work in works}
        found = tracker.read_suspects(wanted)
        for work in works:
            suspects = found[work.history.issue]
            work.suspects = {each.issue.number: History(each, self.gatherer.project) for each in suspects}
            self.gatherer.loader.forget(set(_suspects_of(work)) - {*work.suspects, *tracker.unreadable})

    def _find_owners(self, work: IssueWork) -> None:
        work.assessment = replace(work.assessment, owners=self._owners(work, [], []))

    def _owners(self, work: IssueWork, recent: list[str], recent_maintainers: list[str]) -> Owners:
        assert work.assessment.verdict
        history, file = work.history, work.assessment.verdict.file
        teams = owner.teams_to_look_up(owner.named_owners(history, file), history.project.config)
        members = {team: self.gatherer.tracker.team_members(team) for team in teams}
        return owner.find_owners(history, file, members, recent, recent_maintainers)

    def _read_commits(self, works: list[IssueWork]) -> None:
        """Reads the commits for all the issues in shared requests. The tracker keeps them."""
        paths = [path for work in works for path in history_wanted(_files_chosen_first(work))]
        self.gatherer.tracker.commits(paths, COMMITS_A_PATH)

    def _add_recent_authors(self, work: IssueWork) -> None:
        assert work.assessment.owners
        tracker, files = self.gatherer.tracker, _files_chosen_first(work)
        commits, now = tracker.commits(history_wanted(files), COMMITS_A_PATH), tracker.now(work.history.issue)
        near_the_files = worked_on(files, commits, now)
        recent = [login for login in recent_authors(files, commits, now) if login in near_the_files]
        maintainers = []
        if owner.lacks_an_owner(work.assessment.owners):
            people = [login for login in recent if not work.history.project.is_automation(login)]
            maintainers = list(islice(filter(tracker.is_maintainer, people[:AUTHORS_ASKED]), AUTHORS_KEPT))
        work.assessment = replace(work.assessment, owners=self._owners(work, recent, maintainers))


def _suspects_of(work: IssueWork) -> tuple[int, ...]:
    return work.assessment.verdict.suspects if work.assessment.verdict else ()


def _replace_waiting_copies(work: IssueWork) -> None:
    """Replaces each suspect that waits to be closed by its original, which an outage's copies can hide."""
    assert work.assessment.verdict
    numbers = [
        suspect.pointer.original if suspect.pointer and suspect.awaits_its_close else number
        for number, suspect in work.suspects.items()
    ]
    verdict = replace(work.assessment.verdict, suspects=tuple(dict.fromkeys(numbers)))
    work.assessment = replace(work.assessment, verdict=verdict)


def _has_suspects(work: IssueWork) -> bool:
    verdict = work.assessment.verdict
    return verdict is not None and bool(verdict.suspects) and worth_comparing(work.history, verdict)


def _needs_recent_authors(work: IssueWork) -> bool:
    verdict, owners = work.assessment.verdict, work.assessment.owners
    if not verdict or not owners or verdict.type == "spam" or owner.has_an_owner(work.history):
        return False
    return owner.recent_work_matters(owners)


def _files_chosen_first(work: IssueWork) -> list[LikelyFile]:
    assert work.assessment.verdict
    chosen = work.assessment.verdict.file
    return sorted(work.assessment.evidence.files, key=lambda file: file.path != chosen)

"""Assesses old issues as of now: against the issues before them, and against the fixes that came after."""

from dataclasses import dataclass, replace

from triage.backlog.later_fixes import LaterFixes
from triage.judge.base import EXCERPTS
from triage.model.issues import Issue
from triage.model.verdicts import Evidence, IssueText
from triage.run.assess import Assessor
from triage.run.chunk import Chunk, IssueWork
from triage.run.gather import SIMILAR
from triage.search.issues.likeness import profile

LATER_FIXES = 5


def could_stand_for(other: Issue, issue: Issue) -> bool:
    """Returns whether `other` is an older issue that is open, or was fixed after this one was opened."""
    if other.closed_at is None:
        return other.order < issue.order
    return other.fixed and other.duplicate_of is None and other.closed_at > issue.created_at


@dataclass(frozen=True)
class BacklogAssessor:
    """A run's phases, with two more between them."""

    assessor: Assessor
    later_fixes: LaterFixes

    def assess(self, chunk: Chunk) -> None:
        self.assessor.gatherer.gather(chunk)
        chunk.each(self._add_later_fixes)
        self.assessor.judge_all(chunk)
        chunk.each(self.assessor.gatherer.search_further)
        chunk.each(self._drop_useless_suspects)
        self.assessor.compare_all(chunk)
        for work in chunk.works:  # to save memory
            work.assessment = replace(work.assessment, evidence=Evidence())

    def _add_later_fixes(self, work: IssueWork) -> None:
        """Puts the most alike of the later fixes among the similar issues, each at the place of its score."""
        case, gatherer = work.case, self.assessor.gatherer
        assert case
        issue, similar = case.text.issue, list(case.evidence.similar)
        if gatherer.for_local_judge:  # it looks no further than the first
            similar = [each for each in similar if could_stand_for(each.issue, issue)]
        known = {issue.number, *(each.issue.number for each in similar)}
        query = profile(gatherer.loader.index, gatherer.embedder, issue)
        found = self.later_fixes.find(issue, query, gatherer.embedder, LATER_FIXES)
        fixes = [fix for fix in found if fix.issue.number not in known]
        similar = similar[: SIMILAR - len(fixes)]
        for fix in fixes:
            place = next((place for place, each in enumerate(similar) if each.score < fix.score), SIMILAR)
            similar.insert(place, fix)
        texts = {text.issue.number: text for text in case.excerpts}
        excerpts = tuple(
            texts.get(each.issue.number) or IssueText(each.issue, boilerplate=case.text.boilerplate)
            for each in similar[:EXCERPTS]
        )
        text = replace(case.text, new_words=())  # a plan acts on no follow-up
        work.case = replace(
            case, text=text, evidence=replace(case.evidence, similar=tuple(similar)), excerpts=excerpts
        )

    def _drop_useless_suspects(self, work: IssueWork) -> None:
        """Keeps only the suspects that a line of the plan could come of, since each comparison costs."""
        if verdict := work.assessment.verdict:
            index, fixes = self.assessor.gatherer.loader.index, self.later_fixes.index
            found = (index.get(number) or fixes.get(number) for number in verdict.suspects)
            useful = [other.number for other in found if other and could_stand_for(other, work.history.issue)]
            work.assessment = replace(work.assessment, verdict=replace(verdict, suspects=tuple(useful)))

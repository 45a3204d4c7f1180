"""The gather phase: finds each issue's similar issues and likely files."""

from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

from triage.judge.base import EXCERPTS, Case
from triage.model.errors import RetryNextRun
from triage.model.issues import Issue, Priority
from triage.model.tracker import Tracker
from triage.model.verdicts import Evidence, IssueText
from triage.project.project import Project
from triage.rules.authorship import PEOPLE, Actor
from triage.rules.duplicates import worth_comparing
from triage.rules.follow_ups import with_follow_up
from triage.rules.history import History
from triage.rules.owner import spread_over_owners
from triage.run.chunk import Chunk, IssueWork
from triage.run.index_loader import IndexLoader
from triage.run.local_files import LocalFiles
from triage.search.files.checkout import list_files
from triage.search.files.finder import FileFinder
from triage.search.issues.by_title import find_by_titles, title_queries
from triage.search.issues.embedding import Embedder
from triage.search.issues.habits import find_habits
from triage.search.issues.likeness import embed_ahead
from triage.search.issues.priority_habits import priority_habits
from triage.search.issues.search import KEPT_SEARCHES
from triage.search.issues.similar import Neighbours, find_neighbours
from triage.text.cleaning import clean

SIMILAR, SIMILAR_LOCALLY = 15, 10
SEARCHED_COMMENTS = 5
NEW_SUSPECTS = 2  # from the model's own searches
# How like its search a hit must be: to join a second call, and to cause one.
JOINS_FROM, CAUSES_A_CALL_FROM = 0.4, 0.6


def project_files(tracker: Tracker, checkout: Path | None) -> Sequence[str]:
    """Returns the tracker's own list of paths if it is whole. A checkout may be sparse or untidy."""
    paths, whole = tracker.tree()
    return paths if whole or checkout is None else sorted({*paths, *list_files(checkout)})


def _query(history: History) -> Issue:
    """Returns what to search for: the issue, with the reporter's last comments as part of its body."""
    comments = [comment.body for comment in history.comments(Actor.REPORTER)[-SEARCHED_COMMENTS:]]
    return replace(history.issue, body="\n\n".join([history.issue.body, *comments]))


@dataclass(frozen=True, kw_only=True)
class Gatherer:
    tracker: Tracker
    project: Project
    loader: IndexLoader
    embedder: Embedder
    files: LocalFiles
    for_local_judge: bool
    # What the search found, for the issues whose case is not yet built:
    _neighbours: dict[int, Neighbours] = field(default_factory=dict)
    _fixes_wanted: dict[int, list[int]] = field(default_factory=dict)

    def gather(self, chunk: Chunk, without: Container[int] = ()) -> None:
        """Gives each issue its case. `without` holds issues that must not be offered as originals."""
        chunk.each(lambda work: self.loader.load_for(work.history.issue))
        if len(chunk.works) > 1:
            chunk.each(lambda work: embed_ahead(self.loader.index, self.embedder, _query(work.history)))
        for part in chunk.split(KEPT_SEARCHES):
            part.each(self._search)
            part.together(self._drop_deleted_issues)
            part.each(lambda work: self._build_case(work, without))

    def gather_words_alone(self, work: IssueWork) -> None:
        """Gives an issue a case with no similar issues or files, which needs no index and no request."""
        issue = work.history.issue
        text = IssueText(issue, clean(issue.body), boilerplate=self.project.form_text)
        work.case = Case(with_follow_up(text, work.history), Evidence())

    def suspect_text(self, suspect: History) -> IssueText:
        """Returns a suspected original as the second opinion reads it."""
        text = self._text(suspect.as_people_left_it())
        return replace(
            text,
            comments=suspect.comments(*PEOPLE),
            merged=suspect.merged_titles,
            reopened=suspect.reopened_titles,
            waits_for_reporter=suspect.waits_for_reporter,
        )

    def search_further(self, work: IssueWork, without: Container[int] = ()) -> None:
        """Runs the verdict's searches, and adds the best hits that the model has not seen to its suspects."""
        issue, verdict = work.history.issue, work.assessment.verdict
        if not (verdict and verdict.searches and worth_comparing(work.history, verdict)):
            return
        with suppress(RetryNextRun):  # the verdict is paid for, and may hold an alert
            for query in title_queries(issue, verdict.searches):
                self.loader.load_for(query)
        shown = {similar.issue.number for similar in work.assessment.evidence.similar}
        found = find_by_titles(
            self.loader.index, self.embedder, issue, verdict.searches, self.tracker.now(issue), shown
        )
        best = [hit for hit in found if hit.issue.number not in without][:NEW_SUSPECTS]
        if not (verdict.suspects or any(hit.score >= CAUSES_A_CALL_FROM for hit in best)):
            return
        hits = [hit.issue.number for hit in best if hit.score >= JOINS_FROM]
        work.assessment = replace(
            work.assessment, verdict=replace(verdict, suspects=(*verdict.suspects, *hits))
        )

    @cached_property
    def _priority_of(self) -> Callable[[tuple[str, ...]], Priority | None]:
        as_priority = self.project.labels.as_priority
        return cache(lambda labels: min(filter(None, map(as_priority, labels)), default=None))

    @cached_property
    def _finder(self) -> FileFinder:
        paths = self.files.paths or project_files(self.tracker, self.files.checkout)
        return FileFinder(paths, self.files.checkout)

    def _search(self, work: IssueWork) -> None:
        query, index = _query(work.history), self.loader.index
        now, limit = self.tracker.now(query), SIMILAR_LOCALLY if self.for_local_judge else SIMILAR
        self._fixes_wanted[work.number] = self._finder.fixes_wanted(query, index, now)
        self._neighbours[work.number] = find_neighbours(index, self.embedder, query, now, limit)

    def _drop_deleted_issues(self, works: list[IssueWork]) -> None:
        """Asks whether the issues that were found are still there, and searches again if some are not."""
        while True:
            found = [other.issue.number for work in works for other in self._neighbours[work.number].similar]
            fixed = [number for work in works for number in self._fixes_wanted[work.number]]
            if self.loader.are_still_there(found, fixed):
                return
            for work in works:
                self._search(work)

    def _build_case(self, work: IssueWork, without: Container[int]) -> None:
        query, index = _query(work.history), self.loader.index
        neighbours = self._neighbours.pop(work.number)
        similar = tuple(
            replace(other, duplicates=neighbours.duplicates[other.issue.number])
            for other in neighbours.similar
            if other.issue.number not in without
        )
        files = self._finder.likely_files(
            query, index, self.embedder, self.tracker.now(query), self.tracker.fixes
        )
        evidence = Evidence(similar, spread_over_owners(files, self.project.codeowners))
        if self.project.config.priority and not self.for_local_judge:
            priorities = priority_habits(index, query, self.tracker.now(query), self._priority_of)
            evidence = replace(evidence, priorities=priorities)
        text = with_follow_up(self._text(work.history.issue), work.history)
        if self.for_local_judge:
            habits = find_habits(index, self.embedder, query, neighbours.alike, self.project.labels.type_of)
            work.case = Case(text, evidence, habits=habits)
        else:
            work.case = Case(text, evidence, tuple(self._text(other.issue) for other in similar[:EXCERPTS]))

    def _text(self, issue: Issue) -> IssueText:
        """Returns the issue with its boilerplate told apart: the forms' text, and what many repeat."""
        in_forms, own_lines = self.project.form_text, self.loader.index.own_words(issue).split("\n")
        repeated = {line.strip() for line in set(clean(issue.body).split("\n")).difference(own_lines)}
        own_words = "\n".join(line for line in own_lines if line.strip() not in in_forms)
        return IssueText(issue, own_words, boilerplate=in_forms | repeated)

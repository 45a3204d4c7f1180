"""Collects the evidence for one issue."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from triage.judge.base import EXCERPTS, Case
from triage.model.errors import StopRun
from triage.model.issues import Issue
from triage.model.tracker import Tracker
from triage.model.verdicts import Evidence, IssueText, LikelyFile
from triage.project.project import Project
from triage.rules.authorship import PEOPLE, Actor
from triage.rules.history import History
from triage.rules.owner import spread_over_owners
from triage.run.index_loader import GitHubIndexLoader, IndexLoader
from triage.search.files.authors import COMMITS_A_PATH, history_wanted, recent_authors, worked_on
from triage.search.files.checkout import list_files
from triage.search.files.finder import FileFinder
from triage.search.issues.embedding import Embedder
from triage.search.issues.habits import find_habits
from triage.search.issues.likeness import embed_ahead
from triage.search.issues.similar import Neighbours, find_neighbours
from triage.text.cleaning import clean

SIMILAR, SIMILAR_LOCALLY = 30, 10
SEARCHED_COMMENTS = 5
EMBED_AHEAD = 8  # issues, so that other cores embed while this one searches
READ_AHEAD = 50  # issues whose look-ups share requests


def project_files(tracker: Tracker, checkout: Path | None) -> Sequence[str]:
    """The tracker's own list comes first: a checkout may be sparse, or hold build output."""
    paths, whole = tracker.tree()
    return paths if whole or checkout is None else sorted({*paths, *list_files(checkout)})


@dataclass(frozen=True)
class Gatherer:
    tracker: Tracker
    project: Project
    archive: IndexLoader
    embedder: Embedder
    checkout: Path | None
    paths: Sequence[str]  # in place of the tracker's own list
    for_local_judge: bool
    upcoming: Sequence[Issue] = ()  # the issues that it will be asked about, in order
    _read_ahead_for: set[int] = field(default_factory=set)
    _histories_soon: dict[int, list[str]] = field(default_factory=dict)

    @cached_property
    def _finder(self) -> FileFinder:
        return FileFinder(self.paths or project_files(self.tracker, self.checkout), self.checkout)

    def gather(self, history: History, without: Container[int] = ()) -> Case:
        # The search reads the reporter's comments as part of the body.
        additions = history.comments(Actor.REPORTER)
        said = [history.issue.body, *(comment.body for comment in additions[-SEARCHED_COMMENTS:])]
        issue = replace(history.issue, body="\n\n".join(said))
        index, now = self.archive.covering(issue), self.tracker.now(issue)
        self._work_ahead(issue)
        fixed = self._finder.fixes_wanted(issue, index, now)
        while not self.archive.confirm(_numbers(neighbours := self._neighbours(issue)), fixed):
            fixed = self._finder.fixes_wanted(issue, index, now)
        similar = tuple(
            replace(other, duplicates=neighbours.duplicates[other.issue.number])
            for other in neighbours.similar
            if other.issue.number not in without
        )
        report = replace(self._report(history.issue), comments=additions)
        evidence = Evidence(similar, self._files(issue))
        if self.for_local_judge:
            type_of = self.project.labels.type_of
            return Case(
                report, evidence, habits=find_habits(index, self.embedder, issue, neighbours.alike, type_of)
            )
        return Case(report, evidence, tuple(self._report(other.issue) for other in similar[:EXCERPTS]))

    def suspect(self, history: History) -> IssueText:
        report = self._report(history.as_people_left_it())
        return replace(report, comments=history.comments(*PEOPLE), merged=history.merged_titles)

    def recent_authors(self, issue: Issue, files: Sequence[LikelyFile]) -> list[str]:
        """Who has lately worked on these files or their folders, most first."""
        self._histories_soon.pop(issue.number, None)
        soon = [path for paths in self._histories_soon.values() for path in paths]
        commits, now = (
            self.tracker.commits(history_wanted(files), COMMITS_A_PATH, soon),
            self.tracker.now(issue),
        )
        close = worked_on(files, commits, now)
        return [login for login in recent_authors(files, commits, now) if login in close]

    def _neighbours(self, issue: Issue) -> Neighbours:
        limit = SIMILAR_LOCALLY if self.for_local_judge else SIMILAR
        return find_neighbours(
            self.archive.covering(issue), self.embedder, issue, self.tracker.now(issue), limit=limit
        )

    def _files(self, issue: Issue) -> tuple[LikelyFile, ...]:
        index, now = self.archive.index, self.tracker.now(issue)
        files = self._finder.likely_files(issue, index, self.embedder, now, self.tracker.fixes)
        return spread_over_owners(files, self.project.codeowners)

    def _report(self, issue: Issue) -> IssueText:
        """Template text is what the forms say, and what many earlier issues repeat."""
        forms, unique = self.project.form_text, self.archive.index.own_words(issue).split("\n")
        repeated = {line.strip() for line in set(clean(issue.body).split("\n")).difference(unique)}
        return IssueText(
            issue, "\n".join(line for line in unique if line.strip() not in forms), forms | repeated
        )

    @cached_property
    def _places(self) -> dict[int, int]:
        return {issue.number: place for place, issue in enumerate(self.upcoming)}

    def _work_ahead(self, issue: Issue) -> None:
        place = self._places.get(issue.number, len(self.upcoming))
        later = self.upcoming[place : place + READ_AHEAD]
        for soon in later[EMBED_AHEAD : EMBED_AHEAD + 1]:
            embed_ahead(self.archive.index, self.embedder, soon)
        if (
            isinstance(self.archive, GitHubIndexLoader)
            and len(later) > 1
            and issue.number not in self._read_ahead_for
        ):
            self._read_ahead(later)

    def _read_ahead(self, issues: Sequence[Issue]) -> None:
        """Only to save requests. Whatever goes wrong is met again, by the issue that it concerns."""
        self._read_ahead_for.update(issue.number for issue in issues)
        try:
            shown = [number for issue in issues for number in _numbers(self._neighbours(issue))]
            wanted = (self._finder.fixes_wanted(i, self.archive.index, self.tracker.now(i)) for i in issues)
            self.archive.confirm(shown, [number for numbers in wanted for number in numbers])
            self._histories_soon.update(
                {issue.number: history_wanted(self._files(issue)) for issue in issues}
            )
        except StopRun:
            raise
        except Exception:
            return


def _numbers(neighbours: Neighbours) -> list[int]:
    return [other.issue.number for other in neighbours.similar]

"""Brings a tracker's issues into the index, as far as the run can afford, and drops the vanished."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Protocol

from triage.github.reader import GitHub
from triage.model.clock import Deadline
from triage.model.errors import RetryNextRun
from triage.model.issues import Issue
from triage.model.progress import Advance, ShowProgress
from triage.model.timeline import IssuePage, ListedIssue
from triage.project.project import Project
from triage.rules.authorship import Authorship
from triage.run.cache import CacheState, IndexCache
from triage.search.issues.index import IssueIndex

SINGLE_RUN_PAGES = 4
SWEEP_PAGES = 150  # 15,000 issues, for 300 of the hour's 1,000 points
SWEEP_SHARE_OF_TIME = 1 / 3
OVERLAP = timedelta(minutes=1)  # an update may show up in lists a moment after its time stamp
ROLL_CALL_SWEEPS = 5  # a working week
ROLL_CALL_STEP = 1000


class IndexLoader(Protocol):
    """The tracker's issues as evidence."""

    @property
    def index(self) -> IssueIndex: ...

    def covering(self, issue: Issue) -> IssueIndex:
        """An index of the issues before this one, or of as many as the run can afford."""

    def confirm(self, shown: Sequence[int], fixed: Sequence[int] = ()) -> bool:
        """Whether all are still there. Those that are not leave the index. The fixes are read on the way."""

    def forget(self, numbers: Iterable[int]) -> None: ...

    @property
    def searched(self) -> tuple[int, int] | None:
        """How many issues were searched, of how many."""


class FileIndexLoader:
    """A file is history: nothing in it goes away."""

    def __init__(self, issues: Sequence[Issue]) -> None:
        self._issues = issues  # oldest first
        self.index = IssueIndex()

    def covering(self, issue: Issue) -> IssueIndex:
        earlier = bisect_left(self._issues, issue.order, key=lambda other: other.order)
        self.index.add(self._issues[len(self.index) : earlier])
        return self.index

    def confirm(self, shown: Sequence[int], fixed: Sequence[int] = ()) -> bool:
        return True

    def forget(self, numbers: Iterable[int]) -> None:
        pass

    @property
    def searched(self) -> tuple[int, int] | None:
        return (len(self.index), len(self.index)) if len(self.index) else None


def changed_since(progress: CacheState) -> datetime | None:
    return progress.newest and progress.newest - OVERLAP


@dataclass(frozen=True)
class Budget:
    pages: int
    reserve: int  # points of the rate limit to leave
    deadline: Deadline


class GitHubIndexLoader:
    """It reads what changed since the cache was saved, and then older issues."""

    def __init__(
        self, github: GitHub, cache: IndexCache, project: Project, budget: Budget, show: ShowProgress
    ) -> None:
        self._github = github
        self._cache = cache
        self._project = project
        self._budget = budget
        self._show = show
        self._pages_left = budget.pages
        self._total: int | None = None
        self._whole = False
        self._fault: RetryNextRun | None = None
        self._seen: set[int] = set()  # in this run, so certainly still there
        self._searched_for: set[str] = set()

    @property
    def index(self) -> IssueIndex:
        return self._cache.index

    @property
    def searched(self) -> tuple[int, int] | None:
        if self._total is None:
            return None
        return self._total if self._whole else min(len(self.index), self._total), self._total

    def covering(self, issue: Issue) -> IssueIndex:
        self.update()
        if not self._whole and issue.title not in self._searched_for:
            self._add(self._github.search(issue.title))
            self._searched_for.add(issue.title)
        return self.index

    def confirm(self, shown: Sequence[int], fixed: Sequence[int] = ()) -> bool:
        gone = self._github.look_up(fixed, [number for number in shown if number not in self._seen])
        self._seen.update(shown)
        self.forget(gone)
        return not gone

    def forget(self, numbers: Iterable[int]) -> None:
        self._cache.forget(set(numbers))

    def update(self) -> None:
        """Runs once. A failure is kept, so that no issue is judged against a search that did not happen."""
        if self._total is None and self._fault is None:
            try:
                with self._show("Reading issues") as advance:
                    self._update(advance)
            except RetryNextRun as error:
                self._fault = RetryNextRun(f"The search for similar issues failed. {error}")
        if self._fault:
            raise self._fault

    def call_the_roll(self) -> None:
        """No list shows a deleted or transferred issue. Unless the counts agree, ask by number."""
        progress, index = self._cache.progress, self.index
        numbers = sorted({*index.slots, *progress.closed_by_us} - self._seen, reverse=True)
        share = max(len(numbers) // ROLL_CALL_SWEEPS + 1, ROLL_CALL_STEP)
        due = [number for number in numbers if number < (progress.called_down_to or number + 1)] or numbers
        for at in range(0, min(share, len(due)), ROLL_CALL_STEP):
            if self._whole and len(index) + len(progress.closed_by_us) == self._total:
                progress.called_down_to = None
                return
            if not self._github.has_points(self._budget.reserve) or not self._budget.deadline.left:
                return
            batch = due[at : at + ROLL_CALL_STEP]
            self.confirm(batch)
            progress.called_down_to = batch[-1]

    def _affordable(self) -> bool:
        in_time = self._budget.deadline.within(SWEEP_SHARE_OF_TIME)
        return self._pages_left > 0 and in_time and self._github.has_points(self._budget.reserve)

    def _update(self, advance: Advance) -> None:
        progress = self._cache.progress

        def take(page: IssuePage) -> IssuePage:
            self._pages_left -= 1
            self._total = page.total
            self._add(page.listings)
            advance(min(len(self.index), page.total), page.total)
            return page

        since, read_ahead = (
            changed_since(progress),
            None if self._cache.was_emptied else self._github.first_page,
        )
        page = take(read_ahead or self._github.page(since, None))
        newest = page.newest or progress.newest
        if since is None:
            progress.cursor, progress.complete = page.cursor, page.cursor is None
        else:
            while page.cursor and self._affordable():
                page = take(self._github.page(since, page.cursor))
            if page.cursor:  # too much changed to catch up with: leave it to a run with more to spend
                self._cache.progress = progress if read_ahead else CacheState()
                return
        progress.newest = newest
        if read_ahead and not progress.complete and page.total - len(self.index) > 100 * self._pages_left:
            # All cannot be read, and most originals are open: recently active, or much discussed.
            cursors: dict[bool, str | None] = {False: "", True: ""}
            while cursors[False] is not None and self._affordable():
                discussed = cursors[False] != "" and cursors[True] == ""
                cursors[discussed] = take(
                    self._github.open_issues(discussed, cursors[discussed] or None)
                ).cursor
        while not progress.complete and self._affordable():
            page = take(self._github.page(None, progress.cursor))
            progress.cursor, progress.complete = page.cursor, page.cursor is None
        self._whole = progress.complete

    def _add(self, listings: Iterable[ListedIssue]) -> None:
        found = {listing.issue.number: Authorship(listing, self._project) for listing in listings}
        # A duplicate that we closed is no evidence: its original stands for it.
        ours = {number for number, each in found.items() if each.closed_by_us}
        self._seen.update(found)
        self._cache.progress.closed_by_us = self._cache.progress.closed_by_us.difference(found) | ours
        self.index.remove(ours)
        self.index.add(each.as_people_left_it() for number, each in found.items() if number not in ours)

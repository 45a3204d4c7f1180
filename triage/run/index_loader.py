"""Brings a tracker's issues into the index, as far as the run can afford, and drops those that are gone."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Protocol

from triage.github.reader import PAGE_SIZE, GitHub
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
SWEEPS_TO_CHECK_ALL = 5  # a working week
CHECKED_AT_ONCE = 1000


class IndexLoader(Protocol):
    @property
    def index(self) -> IssueIndex: ...

    def load_for(self, issue: Issue) -> None:
        """Loads the issues before this one, or as many as the run can afford."""

    def are_still_there(self, shown: Sequence[int], fixed: Sequence[int] = ()) -> bool:
        """Returns whether all these issues still exist, and drops those that do not. Reads the fixes too."""

    def forget(self, numbers: Iterable[int]) -> None:
        """Drops issues that are gone."""

    @property
    def searched(self) -> tuple[int, int] | None:
        """How many issues were searched, of how many."""


class FileIndexLoader:
    """Loads from a tracker file, in which nothing goes away."""

    def __init__(self, issues: Sequence[Issue]) -> None:
        self._issues = issues  # oldest first
        self.index = IssueIndex()

    def load_for(self, issue: Issue) -> None:
        earlier = bisect_left(self._issues, issue.order, key=lambda other: other.order)
        self.index.add(self._issues[len(self.index) : earlier])

    def are_still_there(self, shown: Sequence[int], fixed: Sequence[int] = ()) -> bool:
        return True

    def forget(self, numbers: Iterable[int]) -> None:
        pass

    @property
    def searched(self) -> tuple[int, int] | None:
        return (len(self.index), len(self.index)) if len(self.index) else None


def changed_since(state: CacheState) -> datetime | None:
    """Returns the time from which the cache lacks changes. None if it is empty."""
    return state.newest and state.newest - OVERLAP


@dataclass(frozen=True, kw_only=True)
class ReadingBudget:
    pages: int  # full ones: where pages have to shrink, as many issues are read in more of them
    reserve: int  # points of the rate limit to leave
    deadline: Deadline


class GitHubIndexLoader:
    """Reads what changed since the cache was saved, and then older issues."""

    def __init__(
        self, github: GitHub, cache: IndexCache, project: Project, budget: ReadingBudget, show: ShowProgress
    ) -> None:
        self._github = github
        self._cache = cache
        self._project = project
        self._budget = budget
        self._show = show
        self._issues_left = budget.pages * PAGE_SIZE
        self._total: int | None = None
        self._is_whole = False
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
        return self._total if self._is_whole else min(len(self.index), self._total), self._total

    def load_for(self, issue: Issue) -> None:
        self.update()
        if not self._is_whole and issue.title not in self._searched_for:
            self._add(self._github.search(issue.title))
            self._searched_for.add(issue.title)

    def are_still_there(self, shown: Sequence[int], fixed: Sequence[int] = ()) -> bool:
        gone = self._github.look_up(fixed, [number for number in shown if number not in self._seen])
        self._seen.update(shown)
        self.forget(gone)
        return not gone

    def forget(self, numbers: Iterable[int]) -> None:
        self._cache.forget(set(numbers))

    def update(self) -> None:
        """Reads the tracker, once. A failure is raised every time, so that none reads as "no duplicate"."""
        if self._total is None and self._fault is None:
            try:
                with self._show("Reading issues") as advance:
                    self._update(advance)
            except RetryNextRun as error:
                self._fault = RetryNextRun(f"The search for similar issues failed. {error}")
        if self._fault:
            raise self._fault

    def drop_deleted_issues(self) -> None:
        """Asks by number about a share of the issues, since no list shows a deleted or transferred one."""
        state, index = self._cache.state, self.index
        unseen = sorted({*index.slots, *state.closed_by_us} - self._seen, reverse=True)
        share = max(len(unseen) // SWEEPS_TO_CHECK_ALL + 1, CHECKED_AT_ONCE)
        due = [number for number in unseen if number < (state.checked_down_to or 0)] or unseen
        for start in range(0, min(share, len(due)), CHECKED_AT_ONCE):
            if self._is_whole and len(index) + len(state.closed_by_us) == self._total:
                state.checked_down_to = None  # the counts agree, so none is gone
                return
            if not self._github.has_points(self._budget.reserve) or not self._budget.deadline.left:
                return
            batch = due[start : start + CHECKED_AT_ONCE]
            self.are_still_there(batch)
            state.checked_down_to = batch[-1]

    def _can_afford_a_page(self) -> bool:
        in_time = self._budget.deadline.within(SWEEP_SHARE_OF_TIME)
        return self._issues_left >= PAGE_SIZE and in_time and self._github.has_points(self._budget.reserve)

    def _update(self, advance: Advance) -> None:
        state, since = self._cache.state, changed_since(self._cache.state)
        # A run for one issue has its first page already, unless that was read for a cache since thrown away.
        first_page = None if self._cache.was_emptied else self._github.first_page
        page = self._take(first_page or self._github.page(since, None), advance)
        newest = page.newest or state.newest
        if since is None:
            state.cursor, state.complete = page.cursor, page.cursor is None
        else:
            while page.cursor and self._can_afford_a_page():
                page = self._take(self._github.page(since, page.cursor), advance)
            if page.cursor:  # too much has changed to catch up with
                if not first_page:  # a sweep starts afresh; a run for one issue leaves it to the sweep
                    self._cache.state = CacheState()
                return
        state.newest = newest
        if first_page and not state.complete and page.total - len(self.index) > self._issues_left:
            self._read_open_issues(advance)
        while not state.complete and self._can_afford_a_page():
            page = self._take(self._github.page(None, state.cursor), advance)
            state.cursor, state.complete = page.cursor, page.cursor is None
        self._is_whole = state.complete

    def _read_open_issues(self, advance: Advance) -> None:
        """Spends the budget on where most originals are: open issues that are active, or much discussed."""
        if not self._can_afford_a_page():
            return
        page = self._take(self._github.open_issues(by="UPDATED_AT"), advance)
        if page.cursor and self._can_afford_a_page():
            self._take(self._github.open_issues(by="COMMENTS"), advance)
        while page.cursor and self._can_afford_a_page():
            page = self._take(self._github.open_issues(by="UPDATED_AT", after=page.cursor), advance)

    def _take(self, page: IssuePage, advance: Advance) -> IssuePage:
        self._issues_left -= len(page.listings)
        self._total = page.total
        self._add(page.listings)
        advance(min(len(self.index), page.total), page.total)
        return page

    def _add(self, listings: Iterable[ListedIssue]) -> None:
        found = {listing.issue.number: Authorship(listing, self._project) for listing in listings}
        # A duplicate that we closed is no evidence: its original stands for it.
        ours = {number for number, each in found.items() if each.closed_by_us}
        self._seen.update(found)
        self._cache.state.closed_by_us = self._cache.state.closed_by_us.difference(found) | ours
        self.index.remove(ours)
        self.index.add(each.as_people_left_it() for number, each in found.items() if number not in ours)

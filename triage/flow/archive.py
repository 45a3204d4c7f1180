"""Brings a tracker's issues into the index, as far as the run can afford."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Protocol

from triage.core.authorship import Authorship
from triage.core.clock import Deadline
from triage.core.errors import RetryLater
from triage.core.models import Issue
from triage.core.progress import Advance, ShowProgress
from triage.core.project import Project
from triage.core.snapshots import Listing, Page
from triage.core.text import visible
from triage.evidence.issues.index import IssueIndex
from triage.flow.cache import Cache, Progress
from triage.tracker.github.reader import GitHub

SINGLE_RUN_PAGES = 4
SWEEP_PAGES = 150  # 15,000 issues, for 300 of the hour's 1,000 points
SWEEP_SHARE_OF_TIME = 1 / 3
SEARCH_WORDS = 6  # GitHub allows five ORs
OVERLAP = timedelta(minutes=1)  # an update may show up in lists a moment after its time stamp


class Archive(Protocol):
    """The tracker's issues as evidence."""

    @property
    def index(self) -> IssueIndex: ...

    def covering(self, issue: Issue) -> IssueIndex:
        """An index of the issues before this one, or of as many as the run can afford."""

    def forget(self, number: int) -> None: ...

    @property
    def searched(self) -> tuple[int, int] | None:
        """How many issues were searched, of how many."""


class FileArchive:
    def __init__(self, issues: Sequence[Issue]) -> None:
        self._issues = issues  # oldest first
        self.index = IssueIndex()

    def covering(self, issue: Issue) -> IssueIndex:
        earlier = bisect_left(self._issues, issue.order, key=lambda other: other.order)
        self.index.add(self._issues[len(self.index) : earlier])
        return self.index

    def forget(self, number: int) -> None:
        """A file is history: nothing in it goes away."""

    @property
    def searched(self) -> tuple[int, int] | None:
        return (len(self.index), len(self.index)) if len(self.index) else None


def changed_since(progress: Progress) -> datetime | None:
    return progress.newest and progress.newest - OVERLAP


class GitHubArchive:
    """It reads what changed since the cache was saved, and then older issues."""

    def __init__(
        self,
        github: GitHub,
        cache: Cache,
        project: Project,
        deadline: Deadline,
        pages: int,
        reserve: int,
        show: ShowProgress,
    ) -> None:
        self._github = github
        self._cache = cache
        self._project = project
        self._deadline = deadline
        self._pages_left = pages
        self._reserve = reserve
        self._first_page = github.first_page if cache.belongs_to(github.repository.id, github.now()) else None
        self._total: int | None = None
        self._whole = False
        self._fault: RetryLater | None = None
        self._show = show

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
        if not self._whole and (words := _search_words(issue.title)):
            self._add(self._github.search(words))
        return self.index

    def forget(self, number: int) -> None:
        self.index.remove([number])

    def update(self) -> None:
        """Runs once. A failure is kept, so that no issue is judged against a search that did not happen."""
        if self._total is None and self._fault is None:
            try:
                with self._show("Reading issues") as advance:
                    self._update(advance)
            except RetryLater as error:
                self._fault = RetryLater(f"The search for similar issues failed. {error}")
        if self._fault:
            raise self._fault

    def _update(self, advance: Advance) -> None:
        progress = self._cache.progress

        def affordable() -> bool:
            in_time = self._deadline.within(SWEEP_SHARE_OF_TIME)
            return self._pages_left > 0 and in_time and self._github.has_points(self._reserve)

        def take(page: Page) -> Page:
            self._pages_left -= 1
            self._total = page.total
            self._add(page.listings)
            advance(min(len(self.index), page.total), page.total)
            return page

        since = changed_since(progress)
        page = take(self._first_page or self._github.page(since, None))
        newest = page.newest or progress.newest
        if since is None:
            progress.cursor, progress.complete = page.cursor, page.cursor is None
        else:
            while page.cursor and affordable():
                page = take(self._github.page(since, page.cursor))
            if page.cursor:  # too much changed to catch up with: leave it to a run with more to spend
                if self._first_page is None:
                    self._cache.progress = Progress()
                return
        progress.newest = newest
        while not progress.complete and affordable():
            page = take(self._github.page(None, progress.cursor))
            progress.cursor, progress.complete = page.cursor, page.cursor is None
        self._whole = progress.complete

    def _add(self, listings: Iterable[Listing]) -> None:
        found = [Authorship(listing, self._project) for listing in listings]
        # A duplicate that we closed is no evidence: its original stands for it.
        self.index.remove(each.issue.number for each in found if each.closed_by_us)
        self.index.add(each.as_people_left_it() for each in found if not each.closed_by_us)


def _search_words(title: str) -> list[str]:
    words = dict.fromkeys(word[:30] for word in re.findall(r"[^\W_]{2,}", visible(title).lower()))
    return sorted(words, key=len, reverse=True)[:SEARCH_WORDS]

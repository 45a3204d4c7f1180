"""Brings GitHub's issues into the index: what changed, then older ones, as far as the run can afford."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import datetime, timedelta

from triage.core.clock import Deadline
from triage.core.errors import RetryLater
from triage.core.history import History, Rules
from triage.core.models import Issue
from triage.core.progress import Advance, ShowProgress
from triage.core.snapshots import Snapshot
from triage.core.text import visible
from triage.evidence.issues.index import IssueIndex
from triage.flow.cache import Cache, Progress
from triage.tracker.github.reader import GitHub, Page

SINGLE_RUN_PAGES = 4
SWEEP_PAGES = 150  # 15,000 issues, for 300 of the hour's 1,000 points
SWEEP_SHARE_OF_TIME = 1 / 3
SEARCH_WORDS = 6  # GitHub allows five ORs
OVERLAP = timedelta(minutes=1)  # an update may show up in lists a moment after its time stamp


def changed_since(progress: Progress) -> datetime | None:
    return progress.newest and progress.newest - OVERLAP


class GitHubArchive:
    def __init__(
        self,
        github: GitHub,
        cache: Cache,
        rules: Rules,
        deadline: Deadline,
        pages: int,
        reserve: int,
        show: ShowProgress,
    ) -> None:
        self._github = github
        self._cache = cache
        self._rules = rules
        self._deadline = deadline
        self._pages_left = pages
        self._reserve = reserve
        self._first_page = github.first_page if cache.belongs_to(github.id, github.now()) else None
        self._total: int | None = None
        self._whole = False
        self._fault: RetryLater | None = None
        self._show = show

    @property
    def searched(self) -> tuple[int, int] | None:
        if self._total is None:
            return None
        return self._total if self._whole else min(len(self._cache.index), self._total), self._total

    def covering(self, issue: Issue) -> IssueIndex:
        self.update()
        if not self._whole and (words := _search_words(issue.title)):
            self._add(self._github.search(words))
        return self._cache.index

    def forget(self, number: int) -> None:
        self._cache.index.remove([number])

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
            self._add(page.snapshots)
            advance(min(len(self._cache.index), page.total), page.total)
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

    def _add(self, snapshots: Iterable[Snapshot]) -> None:
        histories = [History(snapshot, self._rules) for snapshot in snapshots]
        # A duplicate that we closed is no evidence: its original stands for it.
        self._cache.index.remove(history.issue.number for history in histories if history.our_link)
        self._cache.index.add(history.as_people_left_it() for history in histories if not history.our_link)


def _search_words(title: str) -> list[str]:
    words = dict.fromkeys(word[:30] for word in re.findall(r"[^\W_]{2,}", visible(title).lower()))
    return sorted(words, key=len, reverse=True)[:SEARCH_WORDS]

"""Makes a tracker file of a repository, without the action's own labels, links and comments."""

from collections.abc import Callable
from datetime import datetime

from triage.github.lookups import FIXES_BATCH
from triage.github.reader import GitHub
from triage.model.issues import Comment, Issue
from triage.model.progress import ShowProgress
from triage.model.timeline import IssuePage
from triage.project.project import Project
from triage.replay.format import TrackerFile
from triage.rules.authorship import Authorship
from triage.rules.comments import read_marker


def download(
    github: GitHub, project: Project, affordable: Callable[[], bool], show: ShowProgress
) -> tuple[TrackerFile, int]:
    """Returns the tracker file, and how many issues the repository has in all.

    It stops reading issues and comments when `affordable` returns false, so the file may lack the oldest.
    """
    issues, total = _read_issues(github, project, affordable, show)
    file = TrackerFile(sorted(issues, key=lambda issue: issue.order))
    file.updated = {issue.number: issue.created_at for issue in file.issues}

    fixed = [issue.number for issue in file.issues if issue.fixed]
    with show("Reading fixes") as advance:
        for done in range(0, len(fixed), FIXES_BATCH):
            advance(done, len(fixed))
            file.fixes |= github.fixes(fixed[done : done + FIXES_BATCH])

    newest_first = sorted((issue.number for issue in issues), reverse=True)
    with show("Reading comments") as advance:
        for done, (number, by_maintainer, thread) in enumerate(github.threads(newest_first)):
            advance(done, len(issues))
            if by_maintainer:
                file.by_maintainers.add(number)
            if comments := tuple(comment for comment in thread if _is_by_person(comment, project)):
                file.comments[number] = comments
            if not affordable():
                break
    return file, total


def _read_issues(
    github: GitHub, project: Project, affordable: Callable[[], bool], show: ShowProgress
) -> tuple[list[Issue], int]:
    """Reads the issues, the most recently updated first. Also returns how many there are in all."""
    issues: dict[int, Issue] = {}
    with show("Reading issues") as advance:

        def read_pages(since: datetime | None) -> IssuePage:
            """Adds the issues updated since then to `issues`, and returns the first page."""
            first_page = page = github.page(since, None)
            while True:
                for listing in page.listings:
                    issues[listing.issue.number] = Authorship(listing, project).as_people_left_it()
                advance(len(issues), page.total)
                if not page.cursor or not affordable():
                    return first_page
                page = github.page(since, page.cursor)

        first_page = read_pages(since=None)
        if first_page.cursor:
            # An issue that was updated meanwhile moved to the front, and may have been skipped.
            read_pages(since=first_page.newest)
    return list(issues.values()), first_page.total


def _is_by_person(comment: Comment, project: Project) -> bool:
    # Under a personal token, only the marker shows that a comment is the action's.
    return not (project.is_automation(comment.author) or read_marker(comment.body))

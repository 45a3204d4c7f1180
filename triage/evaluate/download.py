"""Makes a tracker file of a repository, without the action's own labels and links."""

from collections.abc import Callable
from datetime import datetime

from triage.github.lookups import FIXES_BATCH
from triage.github.reader import GitHub
from triage.model.issues import Issue
from triage.model.progress import Advance, ShowProgress
from triage.model.timeline import IssuePage
from triage.project.project import Project
from triage.replay.format import TrackerFile
from triage.rules.authorship import Authorship
from triage.rules.comments import read_marker


def download(
    github: GitHub, project: Project, affordable: Callable[[], bool], show: ShowProgress
) -> tuple[TrackerFile, int]:
    """Reads the most recently updated issues first. Also says how many the repository has in all."""
    issues: dict[int, Issue] = {}

    def walk(since: datetime | None, advance: Advance) -> IssuePage:
        first = page = github.page(since, None)
        while True:
            found = (Authorship(listing, project).as_people_left_it() for listing in page.listings)
            issues.update((issue.number, issue) for issue in found)
            advance(len(issues), page.total)
            if not page.cursor or not affordable():
                return first
            page = github.page(since, page.cursor)

    with show("Reading issues") as advance:
        first = walk(None, advance)
        if first.cursor:
            walk(first.newest, advance)  # an issue that was updated during the walk moved to its front
    file = TrackerFile(sorted(issues.values(), key=lambda issue: issue.order))
    file.updated = {issue.number: issue.created_at for issue in file.issues}
    fixed = [issue.number for issue in file.issues if issue.fixed]
    with show("Reading fixes") as advance:
        for done in range(0, len(fixed), FIXES_BATCH):
            advance(done, len(fixed))
            file.fixes |= github.fixes(fixed[done : done + FIXES_BATCH])
    with show("Reading comments") as advance:
        for done, (number, inside, thread) in enumerate(github.threads(sorted(issues, reverse=True))):
            advance(done, len(issues))
            file.by_maintainers.update([number] if inside else [])
            # The marker also finds the action's comments under a personal token.
            if said := tuple(
                c for c in thread if not (project.is_automation(c.author) or read_marker(c.body))
            ):
                file.comments[number] = said
            if not affordable():
                break
    return file, first.total

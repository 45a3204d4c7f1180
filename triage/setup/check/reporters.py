"""Warns where only maintainers open issues, since the action does not close their duplicates by default."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from triage.github.reader import GitHub
from triage.model.tracker import Tracker
from triage.project.project import Project
from triage.replay.format import TrackerFile
from triage.setup.check.report import Finding
from triage.setup.github_reads import newest_issues

ISSUES_READ = 50
MIN_ISSUES = 5  # fewer show nothing about who reports here
MAX_LOOKED_UP = 10  # each login takes a request


class IssueAuthor(NamedTuple):
    """Who opened one of the newest issues."""

    login: str
    is_insider: bool  # the issue shows them as belonging to the project


def authors_on_github(github: GitHub) -> list[IssueAuthor]:
    issues, _ = newest_issues(github.transport, ISSUES_READ)
    return [IssueAuthor(each.issue.author, each.issue.author in each.insiders) for each in issues]


def authors_in_file(file: TrackerFile) -> list[IssueAuthor]:
    issues = file.issues[-ISSUES_READ:]
    return [IssueAuthor(issue.author, issue.number in file.by_maintainers) for issue in issues]


def check_reporters(project: Project, authors: Sequence[IssueAuthor], tracker: Tracker) -> Iterator[Finding]:
    """Warns if every person among the authors is a maintainer."""
    people = [author for author in authors if author.login and not project.is_automation(author.login)]
    if len(people) < MIN_ISSUES or not _are_all_maintainers(people, tracker):
        return
    yield Finding(
        "warning",
        "duplicates",
        f"Maintainers opened all of the last {len(people)} issues, and a maintainer's duplicate gets only "
        "a comment, so nothing would ever close. To close those, set `close-maintainers-duplicates: true`.",
    )


def _are_all_maintainers(authors: Sequence[IssueAuthor], tracker: Tracker) -> bool:
    """Looks up the first few, because an issue shows a private member of the organisation as an outsider."""
    is_insider = {author.login: author.is_insider for author in authors}
    outsiders_first = sorted(is_insider, key=lambda login: is_insider[login])  # one of them settles it
    for place, login in enumerate(outsiders_first):
        is_maintainer = tracker.is_maintainer(login) if place < MAX_LOOKED_UP else None
        if is_maintainer is None:
            is_maintainer = is_insider[login]
        if not is_maintainer:
            return False
    return True

"""Checks that somebody reports issues whose duplicates the action may close."""

from collections.abc import Iterator, Sequence

from triage.github.reader import GitHub
from triage.model.tracker import Tracker
from triage.project.project import Project
from triage.replay.format import TrackerFile
from triage.setup.check.report import Finding
from triage.setup.github_reads import newest_issues

RECENT, FEWEST = 50, 5  # issues
MAX_LOOKED_UP = 10

Reporter = tuple[str, bool]  # an issue's author, and whether they are shown as belonging to the project


def reporters_on_github(github: GitHub) -> list[Reporter]:
    issues, _ = newest_issues(github.transport, RECENT)
    return [(each.issue.author, each.issue.author in each.insiders) for each in issues]


def reporters_in_file(file: TrackerFile) -> list[Reporter]:
    return [(issue.author, issue.number in file.by_maintainers) for issue in file.issues[-RECENT:]]


def check_reporters(project: Project, reporters: Sequence[Reporter], tracker: Tracker) -> Iterator[Finding]:
    people = [(login, inside) for login, inside in reporters if login and not project.is_automation(login)]
    if len(people) < FEWEST:
        return
    # What GitHub shows hides private members. The likely outsiders go first, since one settles it.
    for place, (login, inside) in enumerate(sorted(dict(people).items(), key=lambda each: each[1])):
        known = tracker.is_maintainer(login) if place < MAX_LOOKED_UP else None
        if not (inside if known is None else known):
            return
    yield Finding(
        "warning",
        "duplicates",
        f"Maintainers opened all of the last {len(people)} issues, and a maintainer's duplicate is only "
        "pointed out, so nothing would ever close. To close those, set `close-maintainers-duplicates: true`.",
    )

"""Finds the start, also after something has deleted the label that holds it."""

from dataclasses import dataclass
from datetime import datetime

from triage.github.reader import GitHub
from triage.project.project import Project
from triage.rules.authorship import Actor, Authorship
from triage.rules.start import DAY, earlier_start, known_start


@dataclass(frozen=True)
class Start:
    at: datetime
    first_run: bool = False
    recovered: bool = False


def find_start(github: GitHub, project: Project, remembered: datetime | None) -> Start:
    if known := known_start(project):
        return Start(known)
    page = github.first_page or github.page(None, None)
    found = (Authorship(listing, project) for listing in page.listings)
    marks = [mark.at for each in found for mark in each.marks if each.actor(mark) is Actor.THE_ACTION]
    if earlier := min(filter(None, [remembered, earlier_start(project, marks)]), default=None):
        return Start(earlier, recovered=True)
    return Start(github.now() - DAY, first_run=True)

"""Finds the start, also where the mark's description does not hold it."""

from dataclasses import dataclass
from datetime import datetime

from triage.github.reader import GitHub
from triage.project.project import Project
from triage.rules.authorship import Authorship
from triage.rules.start import DAY, start_by_traces, stored_start


@dataclass(frozen=True)
class Start:
    at: datetime
    first_run: bool = False
    recovered: bool = False


def find_start(github: GitHub, project: Project, remembered: datetime | None) -> Start:
    if stored := stored_start(project):
        return Start(stored)
    if remembered:
        return Start(remembered, recovered=True)
    page = github.first_page or github.page(None, None)
    recent = [Authorship(listing, project) for listing in page.listings]
    if traced := start_by_traces(project, recent, github.now()):
        return Start(traced, recovered=True)
    return Start(github.now() - DAY, first_run=True)

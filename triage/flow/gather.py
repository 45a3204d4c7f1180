"""Collects the evidence for one issue."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from triage.core.models import Evidence, Issue, Report
from triage.core.project import Project
from triage.evidence.files.checkout import list_files
from triage.evidence.files.finder import FileFinder
from triage.evidence.issues.embedding import Embedder
from triage.evidence.issues.habits import find_habits
from triage.evidence.issues.similar import find_neighbours
from triage.flow.archive import Archive
from triage.judges.base import Case
from triage.policy.owner import spread_over_owners
from triage.tracker.base import Tracker


def project_files(tracker: Tracker, checkout: Path | None) -> Sequence[str]:
    """The tracker's own list comes first: a checkout may be sparse, or hold build output."""
    paths, whole = tracker.tree()
    return paths if whole or checkout is None else sorted({*paths, *list_files(checkout)})


@dataclass(frozen=True)
class Gatherer:
    tracker: Tracker
    project: Project
    archive: Archive
    embedder: Embedder
    checkout: Path | None
    paths: Sequence[str]  # in place of the tracker's own list
    with_habits: bool

    @cached_property
    def _finder(self) -> FileFinder:
        return FileFinder(self.paths or project_files(self.tracker, self.checkout), self.checkout)

    def gather(self, issue: Issue, without: Container[int]) -> Case:
        index, now, embedder = self.archive.covering(issue), self.tracker.now(issue), self.embedder
        # Files first: they wait for GitHub twice, which gives the SDK's import the processor.
        files = self._finder.likely_files(issue, index, embedder, now, self.tracker.fixes)
        neighbours = find_neighbours(index, embedder, issue, now)
        similar = tuple(other for other in neighbours.similar if other.issue.number not in without)
        shown = (issue, *(other.issue for other in similar))
        type_of = self.project.labels.type_of
        return Case(
            issue,
            Evidence(similar, spread_over_owners(files, self.project.codeowners)),
            {each.number: index.own_words(each) for each in shown},
            find_habits(index, embedder, issue, neighbours.alike, type_of) if self.with_habits else None,
        )

    def report(self, other: Issue) -> Report:
        return Report(other, self.archive.index.own_words(other))

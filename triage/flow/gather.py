"""Collects the evidence for one issue."""

from collections.abc import Container, Sequence
from functools import cached_property
from pathlib import Path

from triage.core.codeowners import CodeOwners
from triage.core.models import Evidence, Issue
from triage.evidence.files.checkout import list_files
from triage.evidence.files.finder import FileFinder
from triage.evidence.issues.embedding import Embedder
from triage.evidence.issues.similar import find_neighbours
from triage.judges.base import Case
from triage.policy.owner import spread_over_owners
from triage.tracker.base import Archive, Tracker


def project_files(tracker: Tracker, checkout: Path | None) -> Sequence[str]:
    """The tracker's own list comes first: a checkout may be sparse, or hold build output."""
    paths, whole = tracker.tree()
    return paths if whole or checkout is None else sorted({*paths, *list_files(checkout)})


class Gatherer:
    def __init__(
        self,
        tracker: Tracker,
        archive: Archive,
        embedder: Embedder,
        checkout: Path | None,
        paths: Sequence[str],
    ) -> None:
        self.archive = archive
        self.codeowners = CodeOwners(tracker.repository.codeowners)
        self._tracker = tracker
        self._embedder = embedder
        self._checkout = checkout
        self._paths = paths

    @cached_property
    def _finder(self) -> FileFinder:
        return FileFinder(self._paths or project_files(self._tracker, self._checkout), self._checkout)

    def gather(self, issue: Issue, without: Container[int]) -> Case:
        index, now = self.archive.covering(issue), self._tracker.now(issue)
        # Files first: they wait for GitHub twice, which gives the SDK's import the processor.
        files = self._finder.likely_files(issue, index, self._embedder, now, self._tracker.fixes)
        neighbours = find_neighbours(index, self._embedder, issue, now)
        similar = tuple(other for other in neighbours.similar if other.issue.number not in without)
        return Case(issue, Evidence(similar, spread_over_owners(files, self.codeowners)), neighbours, index)

"""A tracker file, standing in for GitHub. It shows each issue with nothing from that issue's future."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from datetime import datetime

from triage.core.models import Issue
from triage.core.snapshots import Assignable, Fresh, IssueSummary, Label, Snapshot
from triage.tracker.file.format import TrackerFile


def labels_in(file: TrackerFile) -> tuple[Label, ...]:
    return tuple(map(Label, sorted({label for issue in file.issues for label in issue.labels})))


class Replay:
    def __init__(self, file: TrackerFile, tree: Sequence[str], replayed: Collection[int]) -> None:
        self._file = file
        self._issues = {issue.number: issue for issue in file.issues}
        self._tree = tree
        self._replayed = frozenset(replayed)

    def now(self, issue: Issue | None = None) -> datetime:
        return (issue if issue and issue.number in self._replayed else self._file.issues[-1]).created_at

    def survey(self, since: datetime) -> list[IssueSummary]:
        return [
            IssueSummary(issue.number, issue.created_at, updated, issue.is_open, None, issue.labels)
            for issue in self._file.issues
            if (updated := self._file.updated[issue.number]) >= since
        ]

    def read(self, numbers: Sequence[int]) -> dict[int, Snapshot]:
        issues = (self._issues[number] for number in numbers if number in self._issues)
        return {i.number: _snapshot(i.as_it_arrived() if i.number in self._replayed else i) for i in issues}

    def refresh(self, issue: Issue, original: int | None, logins: Sequence[str]) -> Fresh:
        other = self._issues.get(original) if original else None
        return Fresh(
            self.read([issue.number])[issue.number],
            _snapshot(other.as_of(self.now(issue))) if other else None,
            dict.fromkeys(logins, Assignable()),  # a file does not say who can be assigned, or what they hold
        )

    def tree(self) -> tuple[Sequence[str], bool]:
        return self._tree, bool(self._tree)

    def fixes(self, numbers: Sequence[int]) -> dict[int, tuple[str, ...]]:
        return {number: self._file.fixes[number] for number in numbers if number in self._file.fixes}

    def has_write_access(self, login: str) -> bool:
        return False

    def team_members(self, team: str) -> None:
        return None

    def has_points(self, reserve: int) -> bool:
        return True


def _snapshot(issue: Issue) -> Snapshot:
    return Snapshot(
        issue.as_it_arrived(),
        issue.labels,
        closed_at=issue.closed_at,
        close_reason="completed" if issue.fixed else None,
        duplicate_of=issue.duplicate_of,
        fixed=issue.fixed,
    )

"""What the pipeline asks of a place where issues live."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Protocol

from triage.core.models import Issue
from triage.core.snapshots import Fresh, Glance, Repository, Snapshot

if TYPE_CHECKING:
    from triage.evidence.issues.index import IssueIndex


class Tracker(Protocol):
    repository: Repository

    def now(self, issue: Issue | None = None) -> datetime:
        """The present, which for a replayed issue is the moment that it arrived."""

    def survey(self, since: datetime) -> list[Glance]:
        """The issues updated since then, oldest first."""

    def read(self, numbers: Sequence[int]) -> dict[int, Snapshot]:
        """Numbers that are no issue here are left out."""

    def refresh(self, issue: Issue, original: int | None, logins: Sequence[str]) -> Fresh: ...

    def tree(self) -> tuple[Sequence[str], bool]:
        """The project's paths, and whether that is all of them."""

    def fixes(self, numbers: Sequence[int]) -> Mapping[int, Sequence[str]]:
        """The files that the fixes of these issues changed."""

    def is_maintainer(self, login: str) -> bool: ...

    def team_members(self, team: str) -> Sequence[str] | None: ...

    def has_points(self, reserve: int) -> bool:
        """Whether more than `reserve` of the hour's rate limit is left."""


class Archive(Protocol):
    """The tracker's issues as evidence."""

    def covering(self, issue: Issue) -> IssueIndex:
        """An index of the issues before this one, or of as many as the run can afford."""

    def forget(self, number: int) -> None: ...

    @property
    def searched(self) -> tuple[int, int] | None:
        """How many issues were searched, of how many."""

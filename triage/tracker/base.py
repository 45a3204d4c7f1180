"""What the flow asks of a place where issues live."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Protocol

from triage.core.models import Applied, Issue, Plan
from triage.core.snapshots import Fresh, IssueSummary, Snapshot


class Tracker(Protocol):
    def now(self, issue: Issue | None = None) -> datetime:
        """The present, which for a replayed issue is the moment that it arrived."""

    def survey(self, since: datetime) -> list[IssueSummary]:
        """The issues updated since then, oldest first."""

    def read(self, numbers: Sequence[int]) -> dict[int, Snapshot]:
        """Numbers that are no issue here are left out."""

    def refresh(self, issue: Issue, original: int | None, logins: Sequence[str]) -> Fresh: ...

    def tree(self) -> tuple[Sequence[str], bool]:
        """The project's paths, and whether that is all of them."""

    def fixes(self, numbers: Sequence[int]) -> Mapping[int, Sequence[str]]:
        """The files that the fixes of these issues changed."""

    def has_write_access(self, login: str) -> bool | None:
        """None if the tracker will not say."""

    def team_members(self, team: str) -> Sequence[str] | None: ...

    def has_points(self, reserve: int) -> bool:
        """Whether more than `reserve` of the hour's rate limit is left."""


class Writer(Protocol):
    def apply(self, plan: Plan, fresh: Fresh) -> Iterator[Applied]:
        """Makes the writes in order, and yields what each request did. `fresh` is what was decided on."""


class DryRun:
    """A writer that only says what it would write."""

    def apply(self, plan: Plan, fresh: Fresh) -> Iterator[Applied]:
        yield Applied.as_planned(plan)

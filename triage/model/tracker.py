"""What the flow asks of a place where issues live."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Protocol

from triage.model.issues import Commit, Issue
from triage.model.timeline import FullIssue, IssueSummary, RereadIssue


class Tracker(Protocol):
    unreadable: dict[int, str]  # the issues that it has failed to show, and why

    def now(self, issue: Issue | None = None) -> datetime:
        """The present, which for a replayed issue is the moment that it arrived."""

    def survey(self, since: datetime) -> list[IssueSummary]:
        """The issues updated since then, oldest first."""

    def unmarked(self, mark: str, since: datetime, until: datetime) -> list[IssueSummary]:
        """The open issues that were opened in that span and lack the mark."""

    def read(self, numbers: Sequence[int]) -> dict[int, FullIssue]:
        """Numbers that are no issue here are left out."""

    def read_beside(self, issue: Issue, numbers: Sequence[int]) -> Mapping[int, FullIssue]:
        """Other issues, as they stand at `now(issue)`."""

    def refresh(self, issue: Issue, original: int | None, logins: Sequence[str]) -> RereadIssue: ...

    def tree(self) -> tuple[Sequence[str], bool]:
        """The project's paths, and whether that is all of them."""

    def fixes(self, numbers: Sequence[int]) -> Mapping[int, Sequence[str]]:
        """The files that the fixes of these issues changed."""

    def commits(
        self, paths: Sequence[str], newest: int, soon: Sequence[str] = ()
    ) -> Mapping[str, Sequence[Commit]]:
        """The newest commits to each path. Spare room in a request goes to paths wanted `soon`."""

    def is_maintainer(self, login: str) -> bool | None:
        """Whether they have write or triage access. None if the tracker will not say."""

    def team_members(self, team: str) -> Sequence[str] | None: ...

    def has_points(self, reserve: int) -> bool:
        """Whether more than `reserve` of the hour's rate limit is left."""

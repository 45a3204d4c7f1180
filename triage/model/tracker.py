"""What a run asks of a place where issues live: GitHub, or a tracker file."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Protocol

from triage.model.issues import Commit, Issue
from triage.model.timeline import FullIssue, IssueSummary, ListedIssue, RereadIssue


class Tracker(Protocol):
    unreadable: dict[int, str]  # the issues that it has failed to show, and why

    def now(self, issue: Issue | None = None) -> datetime:
        """Returns the present, which for a replayed issue is the moment that it arrived."""

    def survey(self, since: datetime) -> list[IssueSummary]:
        """Lists the issues updated since then, oldest first."""

    def unmarked(self, mark: str, since: datetime, until: datetime) -> list[IssueSummary]:
        """Lists the open issues that were opened in that span and lack the mark."""

    def open_with(self, labels: Sequence[str]) -> list[IssueSummary]:
        """Lists the open issues with any of these labels, oldest first."""

    def recently_marked(self, mark: str, since: datetime) -> list[ListedIssue]:
        """Lists the marked issues that were updated since then, with who labelled, commented and reopened."""

    def read(self, numbers: Sequence[int]) -> dict[int, FullIssue]:
        """Reads whole issues. Numbers that are no issue here are left out."""

    def read_suspects(self, wanted: Mapping[Issue, Sequence[int]]) -> dict[Issue, list[FullIssue]]:
        """Reads other issues for each of some, as they stand at its `now`."""

    def reread(self, issue: Issue, original: int | None, logins: Sequence[str]) -> RereadIssue:
        """Reads an issue again, with its original and with those of the people who can be assigned."""

    def tree(self) -> tuple[Sequence[str], bool]:
        """Returns the project's paths, and whether that is all of them."""

    def fixes(self, numbers: Sequence[int]) -> Mapping[int, Sequence[str]]:
        """Returns the files that the fixes of these issues changed."""

    def commits(self, paths: Sequence[str], newest: int) -> Mapping[str, Sequence[Commit]]:
        """Returns the newest commits to each path."""

    def is_maintainer(self, login: str) -> bool | None:
        """Returns whether they have write or triage access. None if the tracker will not say."""

    def team_members(self, team: str) -> Sequence[str] | None:
        """Returns a team's logins. None if the tracker will not say."""

    def has_points(self, reserve: int) -> bool:
        """Returns whether more than `reserve` of the hour's rate limit is left."""

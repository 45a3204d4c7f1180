"""What the flow asks of a place where issues live."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple, Protocol

from triage.core.models import Applied, Commit, Issue, Plan, Withdrawal
from triage.core.snapshots import Fresh, IssueSummary, Snapshot


class Tracker(Protocol):
    unreadable: dict[int, str]  # the issues that it has failed to show, and why

    def now(self, issue: Issue | None = None) -> datetime:
        """The present, which for a replayed issue is the moment that it arrived."""

    def survey(self, since: datetime) -> list[IssueSummary]:
        """The issues updated since then, oldest first."""

    def unmarked(self, mark: str, since: datetime, until: datetime) -> list[IssueSummary]:
        """The open issues that were opened in that span and lack the mark."""

    def read(self, numbers: Sequence[int]) -> dict[int, Snapshot]:
        """Numbers that are no issue here are left out."""

    def read_beside(self, issue: Issue, numbers: Sequence[int]) -> Mapping[int, Snapshot]:
        """Other issues, as they stand at `now(issue)`."""

    def refresh(self, issue: Issue, original: int | None, logins: Sequence[str]) -> Fresh: ...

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


class Written(NamedTuple):
    applied: Applied
    afterwards: Snapshot | None = None  # the issue, where the reply showed it


class Writer(Protocol):
    def apply(self, plan: Plan, fresh: Fresh) -> Iterator[Written]:
        """Makes the writes in order, and yields what each request did. `fresh` is what was decided on."""

    def withdraw(self, withdrawal: Withdrawal, fresh: Fresh) -> None: ...


class DryRun:
    """A writer that only says what it would write."""

    def apply(self, plan: Plan, fresh: Fresh) -> Iterator[Written]:
        had = fresh.snapshot.labels if fresh.snapshot else ()
        mark = [plan.mark] if plan.mark and plan.mark not in had else []
        yield Written(
            Applied(
                (*plan.add_labels, *plan.last_labels, *mark),
                plan.remove_labels,
                plan.native_type or None,
                plan.native_priority,
                plan.assignee,
                comment_id="unwritten" if plan.comment else None,
                closed=plan.close_as_duplicate_of is not None,
                reopened=plan.reopen,
                marked=plan.mark is not None,
            )
        )

    def withdraw(self, withdrawal: Withdrawal, fresh: Fresh) -> None:
        """Nothing was written."""

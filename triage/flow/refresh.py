"""Reads what a decision needs, just before it is made."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from triage.core.errors import SkipIssue
from triage.core.history import History
from triage.core.models import Applied, Assessment, Issue
from triage.core.project import Project
from triage.core.snapshots import Fresh, Snapshot
from triage.policy.situation import Situation, could_close, whose_standing_matters
from triage.tracker.base import Tracker

HOUR = timedelta(hours=1)


def history_of(
    snapshot: Snapshot, project: Project, tracker: Tracker, assessment: Assessment | None = None
) -> History:
    """What GitHub shows beside a name is only the fallback: it hides private members, and counts readers."""
    history = History(snapshot, project)
    access = {
        login: tracker.has_write_access(login)
        for login in sorted(whose_standing_matters(history, assessment))
    }
    maintainers = frozenset(
        login for login, has in access.items() if (login in snapshot.insiders if has is None else has)
    )
    return History(snapshot, project, maintainers) if maintainers else history


@dataclass(frozen=True)
class Refresher:
    tracker: Tracker
    project: Project
    start: datetime
    dry_run: bool
    replay: bool = False  # a close changes nothing: later issues meet the tracker as it really was
    closed: dict[int, datetime] = field(default_factory=dict)  # in this run
    _unwritten_load: Counter[str] = field(default_factory=Counter)

    def refresh(self, due: History, assessment: Assessment) -> tuple[Situation, Fresh]:
        compared, said = assessment.comparison, due.bot_comment
        number = compared.original.issue.number if compared else said.original if said else None
        fresh = self.tracker.refresh(due.issue, number, assessment.owners.logins if assessment.owners else ())
        if fresh.snapshot is None:
            raise SkipIssue("it was deleted or transferred")
        history = history_of(fresh.snapshot, self.project, self.tracker, assessment)
        original = History(fresh.original, self.project) if fresh.original else None
        load = {login: person.held + self._unwritten_load[login] for login, person in fresh.people.items()}
        closes = self._recent_closes(due.issue) if could_close(history, original, assessment) else 0
        return Situation(history, self.start, original, load, closes), fresh

    def remember(self, issue: Issue, applied: Applied) -> None:
        """Later issues must meet what this run did, and a dry run's work is nowhere else."""
        if applied.assignee and self.dry_run:
            self._unwritten_load[applied.assignee] += 1
        if applied.closed and not self.replay:
            self.closed[issue.number] = self.tracker.now(issue)

    def _recent_closes(self, issue: Issue) -> int:
        """Counted from the tracker, so that parallel runs share one cap."""
        if self.replay:
            return 0
        since = self.tracker.now(issue) - HOUR
        reasons = (*self.project.repository.our_close_reasons, "reopened")
        found = self.tracker.read([s.number for s in self.tracker.survey(since) if s.close_reason in reasons])
        closes = {number: History(snapshot, self.project).we_closed_at for number, snapshot in found.items()}
        return sum(1 for at in (closes | self.closed).values() if at and at > since)

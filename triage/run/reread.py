"""Reads what a decision needs, just before it is made."""

from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta

from triage.model.clock import Clock
from triage.model.errors import LabelsArchived, SkipIssue
from triage.model.issues import Issue
from triage.model.timeline import OUR_CLOSE_REASONS, Assignable, FullIssue, RereadIssue
from triage.model.tracker import Tracker
from triage.project.project import Project
from triage.rules.assessment import Assessment
from triage.rules.decision_input import DecisionInput, could_close, whose_standing_matters
from triage.rules.history import History
from triage.rules.races import pause_before_writing
from triage.rules.states import Scope
from triage.rules.writes import Applied

HOUR = timedelta(hours=1)
PAUSES = 2


def history_of(
    snapshot: FullIssue,
    project: Project,
    tracker: Tracker,
    scope: Scope,
    assessment: Assessment | None = None,
) -> History:
    """Looks up who is a maintainer, where that matters. What GitHub shows beside a name is the fallback."""
    history = History(snapshot, project)
    found = {
        login: tracker.is_maintainer(login) for login in whose_standing_matters(history, scope, assessment)
    }
    maintainers = frozenset(
        login for login, known in found.items() if known or (known is None and login in snapshot.insiders)
    )
    return History(snapshot, project, maintainers) if maintainers else history


class Refresher:
    """`clock` is None in a dry run, which has no writes to pause for.

    In a `replay` a close changes nothing: later issues meet the tracker as it really was.
    """

    def __init__(
        self, tracker: Tracker, project: Project, scope: Scope, clock: Clock | None, replay: bool = False
    ) -> None:
        self.tracker = tracker
        self.project = project
        self.scope = scope
        self.closed: dict[int, datetime] = {}  # in this run
        self._clock = clock
        self._replay = replay
        self._unwritten_assignees: dict[int, str] = {}
        self._unwritten_load: Counter[str] = Counter()

    def refresh(self, due: History, assessment: Assessment) -> tuple[DecisionInput, RereadIssue]:
        number = due.original_for(assessment.comparison)
        for pauses in range(PAUSES + 1):
            fresh = self.tracker.refresh(
                due.issue, number, assessment.owners.logins if assessment.owners else ()
            )
            if fresh.snapshot is None:
                raise SkipIssue("it was deleted or transferred")
            history = history_of(fresh.snapshot, self.project, self.tracker, self.scope, assessment)
            if (
                not self._clock
                or pauses == PAUSES
                or not (pause := pause_before_writing(history, self._clock.now()))
            ):
                break
            self._clock.sleep(pause)
        if fresh.original and (holder := self._unwritten_assignees.get(fresh.original.issue.number)):
            fresh = RereadIssue(
                fresh.snapshot,
                replace(fresh.original, assignees=(holder,)),
                {holder: Assignable(), **fresh.people},
            )
        original = History(fresh.original, self.project) if fresh.original else None
        load = {login: person.held + self._unwritten_load[login] for login, person in fresh.people.items()}
        closes = self._recent_closes(due.issue) if could_close(history, original, assessment) else 0
        return DecisionInput(history, self.scope, original, load, closes), fresh

    def remember(self, issue: Issue, applied: Applied) -> None:
        """Later issues must meet what this run did, and a dry run's work is nowhere else."""
        if applied.assignee and not self._clock:
            self._unwritten_load[applied.assignee] += 1
            self._unwritten_assignees |= {} if self._replay else {issue.number: applied.assignee}
        if applied.closed and not self._replay:
            self.closed[issue.number] = self.tracker.now(issue)

    def without_archived(self, facts: DecisionInput, archived: LabelsArchived) -> DecisionInput:
        """Later issues are decided without these labels too."""
        self.project, before = self.project.with_labels(archived=archived.names), facts.history
        left = tuple(name for name in before.snapshot.labels if name not in archived.removed)
        history = History(replace(before.snapshot, labels=left), self.project, before.maintainers)
        return replace(facts, history=history)

    def _recent_closes(self, issue: Issue) -> int:
        """Counted from the tracker, so that parallel runs share one cap."""
        if self._replay:
            return 0
        since = self.tracker.now(issue) - HOUR
        reasons = (*OUR_CLOSE_REASONS, "reopened")
        found = self.tracker.read(
            [s.number for s in self.tracker.survey(since) if s.close_reason in reasons and s.added_to]
        )
        closes = {number: History(snapshot, self.project).we_closed_at for number, snapshot in found.items()}
        return sum(1 for at in (closes | self.closed).values() if at and at > since)

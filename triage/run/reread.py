"""The reread phase: reads what a decision needs, just before it is made."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import NamedTuple

from triage.model.clock import Clock
from triage.model.errors import SkipIssue
from triage.model.issues import Issue
from triage.model.timeline import OUR_CLOSE_REASONS, Assignable, FullIssue, RereadIssue
from triage.model.tracker import Tracker
from triage.project.project import Project
from triage.rules.assessment import Assessment
from triage.rules.closing import Fact
from triage.rules.decision_input import DecisionInput, logins_to_look_up
from triage.rules.history import History
from triage.rules.races import pause_before_writing
from triage.rules.states import Scope
from triage.rules.writes import WriteTotals

HOUR = timedelta(hours=1)
MAX_PAUSES = 2


class Mode(Enum):
    LIVE = auto()
    DRY_RUN = auto()  # later issues must meet what earlier ones would have written
    REPLAY = auto()  # later issues meet the tracker as it really was


class Reading(NamedTuple):
    facts: DecisionInput  # for the decision
    reread: RereadIssue  # with the ids that the writes need


def is_maintainer(login: str, issue: FullIssue, tracker: Tracker) -> bool:
    """Looks up someone's access. If the tracker will not say, what GitHub shows beside the name counts."""
    known = tracker.is_maintainer(login) if login else False
    return login in issue.insiders if known is None else known


def history_of(
    snapshot: FullIssue,
    project: Project,
    tracker: Tracker,
    scope: Scope,
    assessment: Assessment | None = None,
) -> History:
    """Returns the issue's history, with the access of the people on it looked up where that matters."""
    history = History(snapshot, project)
    logins = logins_to_look_up(history, scope, assessment)
    maintainers = frozenset(login for login in logins if is_maintainer(login, snapshot, tracker))
    return History(snapshot, project, maintainers) if maintainers else history


class Rereader:
    """Reads issues again, and adds what this run has done that the tracker does not show."""

    def __init__(self, tracker: Tracker, project: Project, scope: Scope, clock: Clock, mode: Mode) -> None:
        self.scope = scope
        self.closed: dict[int, datetime] = {}  # in this run
        self._tracker = tracker
        self._project = project
        self._clock = clock
        self._mode = mode
        self._unwritten_assignees: dict[int, str] = {}
        self._unwritten_load: Counter[str] = Counter()

    def reread(
        self, issue: Issue, original: int | None, logins: Sequence[str], assessment: Assessment | None = None
    ) -> Reading:
        """Reads an issue, its original and the people who could be assigned, once it is safe to write."""
        pauses = 0
        while True:
            reread = self._tracker.reread(issue, original, logins)
            if reread.snapshot is None:
                raise SkipIssue("it was deleted or transferred")
            history = history_of(reread.snapshot, self._project, self._tracker, self.scope, assessment)
            pause = pause_before_writing(history, self._clock.now()) if self._mode is Mode.LIVE else 0
            if not pause or pauses == MAX_PAUSES:
                break
            self._clock.sleep(pause)
            pauses += 1
        reread = self._with_unwritten_assignee(reread)
        facts = DecisionInput(
            history,
            self.scope,
            original=History(reread.original, self._project) if reread.original else None,
            load={
                login: person.held + self._unwritten_load[login] for login, person in reread.people.items()
            },
        )
        return Reading(facts, reread)

    def with_fact(self, facts: DecisionInput, fact: Fact) -> DecisionInput:
        """Reads one more fact, which a close depends on."""
        history = facts.history
        if fact is Fact.AUTHOR:
            found = is_maintainer(history.issue.author, history.snapshot, self._tracker)
            return replace(facts, author_is_maintainer=found)
        assert fact is Fact.RECENT_CLOSES
        return replace(facts, recent_closes=self._recent_closes(history.issue))

    def note_archived(self, names: frozenset[str]) -> None:
        """Notes that some labels are archived, for this issue and for later ones."""
        self._project = self._project.with_labels(archived=names)

    def remember(self, issue: Issue, written: WriteTotals) -> None:
        """Notes writes that later issues must meet."""
        if written.assignee and self._mode is not Mode.LIVE:
            self._unwritten_load[written.assignee] += 1
        if written.assignee and self._mode is Mode.DRY_RUN:
            self._unwritten_assignees[issue.number] = written.assignee
        if written.closed and self._mode is not Mode.REPLAY:
            self.closed[issue.number] = self._tracker.now(issue)

    def _with_unwritten_assignee(self, reread: RereadIssue) -> RereadIssue:
        assignee = reread.original and self._unwritten_assignees.get(reread.original.issue.number)
        if not (reread.original and assignee):
            return reread
        original = replace(reread.original, assignees=(assignee,))
        return replace(reread, original=original, people={assignee: Assignable(), **reread.people})

    def _recent_closes(self, issue: Issue) -> int:
        """Counts our closes of the last hour from the tracker, so that parallel runs share one cap."""
        if self._mode is Mode.REPLAY:
            return 0
        since = self._tracker.now(issue) - HOUR
        reasons = (*OUR_CLOSE_REASONS, "reopened")
        numbers = [
            each.number
            for each in self._tracker.survey(since)
            if each.close_reason in reasons and each.added_to
        ]
        found = self._tracker.read(numbers)
        closes = {number: History(snapshot, self._project).we_closed_at for number, snapshot in found.items()}
        return sum(1 for at in (closes | self.closed).values() if at and at > since)

"""Holds back the issues that would take an outsider, or the whole day, past the limits on model calls."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property

from triage.model.issues import Issue
from triage.model.timeline import IssueSummary
from triage.model.tracker import Tracker
from triage.project.project import Project
from triage.rules.history import History
from triage.rules.limits import ALERTS_AN_OUTSIDER, LOOKS_AN_OUTSIDER, DailyUse, cause_of_look, daily_use
from triage.rules.start import DAY
from triage.rules.states import Scope

READ_OF_ONE_OUTSIDER = 3 * LOOKS_AN_OUTSIDER  # new issues, in a sweep; some may turn out not to be due
REOPENINGS_A_DAY = 2


class Allowance:
    """What one run may still spend. `held_back` lists the issues that must wait, with whose words they are.

    `just_changed` are the issues that a run for one event sees beside its own.
    """

    def __init__(
        self, tracker: Tracker, project: Project, scope: Scope, most_a_day: int, just_changed: Sequence[Issue]
    ) -> None:
        self.held_back: dict[int, str] = {}
        self._tracker = tracker
        self._project = project
        self._scope = scope
        self._most_a_day = most_a_day
        self._since = tracker.now() - DAY
        self._just_changed = just_changed
        self._causes: dict[int, str] = {}

    @cached_property
    def _used(self) -> DailyUse:
        project = self._project
        marked = self._tracker.recently_marked(project.labels.mark, self._since) if project.mark_label else []
        return daily_use(marked, project, self._scope.start, self._tracker.now())

    def without_floods(self, new: Iterable[IssueSummary]) -> list[IssueSummary]:
        """Returns the new issues that are worth reading today, which is only the first few of an outsider."""
        count, kept = Counter[str](), []
        for summary in new:
            count[summary.author] += 1
            is_many = count[summary.author] > READ_OF_ONE_OUTSIDER and summary.author
            if is_many and not summary.by_insider and self._is_outsider(summary.author):
                self.held_back[summary.number] = summary.author
            else:
                kept.append(summary)
        return kept

    def cause_of(self, history: History) -> str:
        cause = cause_of_look(history.snapshot, self._project, self._scope.start, self._tracker.now())
        return cause or history.issue.author

    def take_look(self, history: History) -> bool:
        """Counts a look at the issue, or holds it back and returns False."""
        cause, looks = self.cause_of(history), self._used.looks
        is_many = looks[cause] >= LOOKS_AN_OUTSIDER or self._outruns_the_count(history)
        if looks.total() >= self._most_a_day or (is_many and self._is_outsider(cause, history)):
            self.held_back[history.issue.number] = cause
            return False
        looks[cause] += 1
        self._causes[history.issue.number] = cause
        return True

    def _outruns_the_count(self, history: History) -> bool:
        """Returns whether events could cause calls that leave no mark in time, so that a sweep must take it.

        Runs for issues that are opened at once do not see each other, and a closed issue gets no mark.
        """
        if history.marked or not self._just_changed:
            return False
        author = history.issue.author
        opened = [
            issue for issue in self._just_changed if issue.author == author and issue.created_at > self._since
        ]
        reopenings = [event for event in history.events("reopened") if event.at > self._since]
        return len(opened) > LOOKS_AN_OUTSIDER or len(reopenings) > REOPENINGS_A_DAY

    def take_alert(self, history: History) -> bool:
        """Counts an alert for an issue that this run has looked at. Returns whether it may go out."""
        cause = self._causes.get(history.issue.number)
        if cause is None:
            return True
        self._used.alerts[cause] += 1
        return self._used.alerts[cause] <= ALERTS_AN_OUTSIDER or not self._is_outsider(cause, history)

    def _is_outsider(self, login: str, history: History | None = None) -> bool:
        """Returns whether they have no part in the project. An app has: a maintainer installed it."""
        is_inside = history is not None and login in history.snapshot.insiders
        return not (is_inside or self._project.is_automation(login) or self._tracker.is_maintainer(login))

"""The steps for one issue: assess, refresh, decide, apply, record."""

from dataclasses import dataclass, replace

from triage.core.errors import RetryLater, SkipIssue, StopRun
from triage.core.history import History
from triage.core.models import Applied, Assessment, Report
from triage.core.outcome import Outcome
from triage.core.waiting import MY_TURN, Waiting
from triage.flow.apply import Applier
from triage.flow.assess import Assessor
from triage.flow.record import record_of
from triage.flow.refresh import Refresher
from triage.judges.meter import Meter
from triage.policy.decide import Decision, decide
from triage.policy.situation import Situation, is_outdated
from triage.policy.states import State, is_taken_up, needs_verdict, state_of


@dataclass(frozen=True)
class Steps:
    assessor: Assessor
    refresher: Refresher
    applier: Applier
    meter: Meter

    def triage(self, due: History) -> Waiting[Outcome]:
        assessment, failures = yield from self._assess(due)
        yield MY_TURN
        situation, fresh = self.refresher.refresh(due, assessment)
        if not failures and is_outdated(assessment, situation, self.refresher.closed):
            assessment, failures = yield from self._assess_again(situation.history, assessment)
            situation, fresh = self.refresher.refresh(due, assessment)
        decision, applied = self.applier.carry_out(situation, fresh, assessment, _decide_if_due)
        if applied.reopened and situation.history.added_at and assessment.verdict:
            decision, applied = self._look_again(due, assessment, decision, applied)
        record = record_of(situation, assessment, decision, applied, self.meter.of(due.issue.number))
        return Outcome(records=(record,), failures=failures)

    def _assess_again(
        self, history: History, earlier: Assessment
    ) -> Waiting[tuple[Assessment, dict[int, str]]]:
        assessment, failures = yield from self._assess(history)
        if assessment.comparison and earlier.report.issue != history.issue:
            assessment = replace(assessment, comparison=replace(assessment.comparison, edited=True))
        return assessment, failures

    def _look_again(
        self, due: History, assessment: Assessment, appeal: Decision, applied: Applied
    ) -> tuple[Decision, Applied]:
        """An appeal that says more about the problem gets its second look at once."""
        situation, fresh = self.refresher.refresh(due, assessment)
        if situation.state is not State.UPDATED:
            return appeal, applied
        look, more = self.applier.carry_out(situation, fresh, assessment, _decide_if_due)
        return replace(look, needs_person=True, reasons={**look.reasons, **appeal.reasons}), applied + more

    def _assess(self, history: History) -> Waiting[tuple[Assessment, dict[int, str]]]:
        """An appeal goes ahead even if the model fails, and the failure is reported beside it."""
        scope, unjudged = self.refresher.scope, Assessment(Report(history.issue))
        state = state_of(history, scope)
        if not needs_verdict(history, state, scope):
            return unjudged, {}
        try:
            return (yield from self.assessor.assess(history, without=self.refresher.closed)), {}
        except (RetryLater, StopRun) as fault:
            if state is not State.APPEALED:
                raise
            return unjudged, {history.issue.number: f"It is reopened, but has no owner. {fault}"}


def _decide_if_due(situation: Situation, assessment: Assessment) -> Decision:
    if not is_taken_up(situation.state, situation.scope):
        raise SkipIssue(situation.state.value)
    return decide(situation, assessment)

"""The steps for one issue: assess, refresh, decide, apply, record."""

from dataclasses import dataclass, replace

from triage.judge.meter import Meter
from triage.model.errors import RetryNextRun, SkipIssue, StopRun
from triage.model.verdicts import IssueText
from triage.rules.assessment import Assessment
from triage.rules.decide import Decision, decide
from triage.rules.decision_input import DecisionInput, is_outdated
from triage.rules.history import History
from triage.rules.states import State, is_taken_up, needs_verdict, state_of
from triage.rules.writes import Applied
from triage.run.assess import Assessor
from triage.run.outcome import Outcome
from triage.run.record import record_of
from triage.run.reread import Refresher
from triage.run.waiting import MY_TURN, Waiting
from triage.run.write import Applier


@dataclass(frozen=True)
class Steps:
    assessor: Assessor
    refresher: Refresher
    applier: Applier
    meter: Meter

    def triage(self, due: History) -> Waiting[Outcome]:
        assessment, failures = yield from self._assess(due)
        yield MY_TURN
        facts, fresh = self.refresher.refresh(due, assessment)
        if not failures and is_outdated(assessment, facts, self.refresher.closed):
            assessment, failures = yield from self._assess_again(facts.history, assessment)
            facts, fresh = self.refresher.refresh(due, assessment)
        decision, applied = self.applier.carry_out(facts, fresh, assessment, _decide_if_due)
        if applied.reopened and facts.history.added_at and assessment.verdict:
            decision, applied = self._look_again(due, assessment, decision, applied)
        record = record_of(facts, assessment, decision, applied, self.meter.of(due.issue.number))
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
        facts, fresh = self.refresher.refresh(due, assessment)
        if facts.state is not State.UPDATED:
            return appeal, applied
        look, more = self.applier.carry_out(facts, fresh, assessment, _decide_if_due)
        return replace(look, needs_person=True, reasons={**look.reasons, **appeal.reasons}), applied + more

    def _assess(self, history: History) -> Waiting[tuple[Assessment, dict[int, str]]]:
        """An appeal goes ahead even if the model fails, and the failure is reported beside it."""
        scope, unjudged = self.refresher.scope, Assessment(IssueText(history.issue))
        state = state_of(history, scope)
        if not needs_verdict(history, state, scope):
            return unjudged, {}
        try:
            return (yield from self.assessor.assess(history, without=self.refresher.closed)), {}
        except (RetryNextRun, StopRun) as fault:
            if state is not State.APPEALED:
                raise
            return unjudged, {history.issue.number: f"It is reopened, but has no owner. {fault}"}


def _decide_if_due(facts: DecisionInput, assessment: Assessment) -> Decision:
    if not is_taken_up(facts.state, facts.scope):
        raise SkipIssue(facts.state.value)
    return decide(facts, assessment)

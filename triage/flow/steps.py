"""The steps for one issue: assess, refresh, decide, apply, record."""

from dataclasses import dataclass

from triage.core.errors import ReadAgain, RetryLater, SkipIssue, StopRun
from triage.core.history import History
from triage.core.models import Applied, Assessment
from triage.core.outcome import Outcome
from triage.core.waiting import MY_TURN, Waiting
from triage.flow.assess import Assessor
from triage.flow.record import record_of
from triage.flow.refresh import Refresher
from triage.judges.meter import Meter
from triage.policy.decide import Decision, decide
from triage.policy.due import needs_verdict, why_not_due
from triage.tracker.base import Writer

READS = 3  # a write that had to wait is decided again


@dataclass(frozen=True)
class Steps:
    assessor: Assessor
    refresher: Refresher
    writer: Writer
    meter: Meter
    named: bool  # issues that were asked for by number get a verdict even if they need none

    def triage(self, due: History) -> Waiting[Outcome]:
        assessment, failures = yield from self._assess(due)
        yield MY_TURN
        if assessment.verdict and assessment.verdict.suspect in self.refresher.closed:
            # Its twin was closed while it was being judged. Look again, to find the twin's original.
            assessment, failures = yield from self._assess(due)
        decision, applied = self.decide_and_apply(due, assessment)
        record = record_of(assessment, decision, applied, self.meter.of(due.issue.number))
        return Outcome(records=(record,), failures=failures)

    def decide_and_apply(self, due: History, assessment: Assessment) -> tuple[Decision, Applied]:
        """Gives the decision that led to the first write, and all that was written."""
        applied, reads = Applied(), 0
        while True:
            situation, fresh = self.refresher.refresh(due, assessment)
            if not (self.named or due.closed_by_us or applied.closed) and (
                reason := why_not_due(situation.history, situation.start)
            ):
                raise SkipIssue(reason)
            decision = decide(situation, assessment)
            if applied == Applied():
                first = decision
            try:
                for written in self.writer.apply(decision.plan, fresh):
                    applied += written
                    self.refresher.remember(due.issue, written)
                return first, applied
            except ReadAgain:
                if (reads := reads + 1) == READS:
                    raise

    def _assess(self, due: History) -> Waiting[tuple[Assessment, dict[int, str]]]:
        """An appeal goes ahead even if the model fails, and the failure is reported beside it."""
        only_the_mark = due.closed_by_us and not due.appealed
        if only_the_mark or not (self.named or needs_verdict(due)):
            return Assessment(due.issue), {}
        try:
            return (yield from self.assessor.assess(due, without=self.refresher.closed)), {}
        except (RetryLater, StopRun) as fault:
            if not due.appealed:
                raise
            return Assessment(due.issue), {due.issue.number: f"It is reopened, but has no owner. {fault}"}

"""Decides and writes. A write that has to wait is decided again, and one that came second is taken back."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from triage.github.writer import Writer
from triage.model.errors import IssueChanged, LabelsArchived, SkipIssue
from triage.model.timeline import RereadIssue
from triage.rules.assessment import Assessment
from triage.rules.decide import Decision
from triage.rules.decision_input import DecisionInput
from triage.rules.history import History
from triage.rules.races import is_overtaken, withdrawal
from triage.rules.writes import Applied, Withdrawal
from triage.run.reread import Refresher

READS = 3

Decide = Callable[[DecisionInput, Assessment], Decision]  # raises SkipIssue if there is nothing to do


@dataclass(frozen=True)
class Applier:
    refresher: Refresher
    writer: Writer

    def carry_out(
        self, facts: DecisionInput, fresh: RereadIssue, assessment: Assessment, decide: Decide
    ) -> tuple[Decision, Applied]:
        """Gives the decision that led to the first write, and all that was written."""
        decision = first = decide(facts, assessment)
        written: list[Applied] = []
        for reads in range(1, READS + 1):
            try:
                return self._write(decision, first, facts.history, fresh, written)
            except IssueChanged as fault:
                if reads == READS:
                    raise
                if isinstance(fault, LabelsArchived):
                    # Not read again, or the request's removals would pass for someone else's.
                    facts = self.refresher.without_archived(facts, fault)
                else:
                    facts, fresh = self.refresher.refresh(facts.history, assessment)
            decision = decide(facts, assessment)
            first = first if any(each != Applied() for each in written) else decision
        raise AssertionError("the last read returns or raises")

    def _write(
        self, decision: Decision, first: Decision, before: History, fresh: RereadIssue, written: list[Applied]
    ) -> tuple[Decision, Applied]:
        applied, after = Applied(), before
        for done, afterwards in self.writer.apply(decision.plan, fresh):
            written.append(done)
            applied += done
            self.refresher.remember(before.issue, done)
            after = History(afterwards, before.project) if afterwards else after
            if afterwards and is_overtaken(before, after, applied):
                break
        second = withdrawal(before, after, applied) if after is not before else Withdrawal()
        if second != Withdrawal():
            self.writer.withdraw(second, fresh)
        if is_overtaken(before, after, applied):
            raise SkipIssue("another run triaged it at the same moment")
        if second.labels or second.native_type or second.native_priority:
            left = tuple(name for name in after.snapshot.labels if name not in second.labels)
            now = History(
                replace(
                    after.snapshot,
                    labels=left,
                    native_type=second.native_type or after.snapshot.native_type,
                    native_priority=second.native_priority or after.snapshot.native_priority,
                ),
                before.project,
            )
            first = replace(
                first,
                type=now.type,
                priority=now.priority,
                alert=first.alert if now.priority == first.priority else None,
            )
        return first, sum(written, Applied()).less(second)

"""The decide and write phases. A write that has to wait is decided again; one that came second is undone."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from triage.github.writer import GitHubWriter
from triage.model.errors import IssueChanged, LabelsArchived, SkipIssue
from triage.model.timeline import RereadIssue
from triage.rules.decide import Decision
from triage.rules.decision_input import DecisionInput
from triage.rules.history import History
from triage.rules.races import Withdrawal, is_overtaken, withdrawal
from triage.rules.writes import Write, totals_of
from triage.run.reread import Reading, Rereader

ATTEMPTS = 3

Decide = Callable[[DecisionInput], Decision]  # raises SkipIssue if there is nothing to do


@dataclass
class Written:
    """What was written on an issue. In a dry run, what would be."""

    decision: Decision  # the one that led to the first write
    writes: list[Write] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)  # what GitHub dropped without an error, in words


@dataclass(frozen=True)
class IssueWriter:
    rereader: Rereader
    github: GitHubWriter | None  # None in a dry run

    def decide_and_write(
        self, reading: Reading, decide: Decide, read_again: Callable[[], Reading]
    ) -> Written:
        facts, reread = reading
        decision = self._decide(facts, decide)
        written = Written(decision)
        attempts = 0
        while True:
            try:
                self._write(decision, facts.history, reread, written)
                return written
            except IssueChanged as fault:
                attempts += 1
                if attempts == ATTEMPTS:
                    raise
                if isinstance(fault, LabelsArchived):
                    # Not read again, or the request's removals would pass for someone else's.
                    facts = self.rereader.without_archived(facts, fault)
                else:
                    facts, reread = read_again()
            decision = self._decide(facts, decide)
            if not written.writes:
                written.decision = decision

    def _decide(self, facts: DecisionInput, decide: Decide) -> Decision:
        """Decides, and reads the costly facts only if a close turns out to depend on them."""
        decision = decide(facts)
        while fact := decision.resolution.fact_to_read:
            facts = self.rereader.with_fact(facts, fact)
            decision = decide(facts)
        return decision

    def _write(self, decision: Decision, before: History, reread: RereadIssue, written: Written) -> None:
        """Sends the decision's writes, and adds to `written` those that stand."""
        if self.github is None:
            written.writes += decision.writes
            self.rereader.remember(before.issue, totals_of(decision.writes))
            return
        done: list[Write] = []
        after = before
        for result in self.github.send(decision.writes, reread, decision.label_if_ignored):
            done += result.done
            written.writes += result.done
            written.ignored += result.ignored
            self.rereader.remember(before.issue, totals_of(result.done))
            if result.after:
                after = History(result.after, before.project)
                if is_overtaken(before, after, totals_of(done)):
                    break
        came_second = withdrawal(before, after, totals_of(done))
        self.github.withdraw(came_second, reread)
        if is_overtaken(before, after, totals_of(done)):
            raise SkipIssue("another run triaged it at the same moment")
        written.writes = came_second.remaining(written.writes)
        written.decision = _after_withdrawal(written.decision, came_second, after)


def _after_withdrawal(decision: Decision, withdrawn: Withdrawal, after: History) -> Decision:
    """Returns the decision with the type and the priority that someone else got in first."""
    if not (withdrawn.labels or withdrawn.native_type or withdrawn.native_priority):
        return decision
    now = History(withdrawn.applied_to(after.snapshot), after.project)
    alert = decision.alert if now.priority == decision.priority else None
    return replace(decision, type=now.type, priority=now.priority, alert=alert)

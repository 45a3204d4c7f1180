"""The decide and write phases. A write that has to wait is decided again; one that came second is undone."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from triage.github.writer import GitHubWriter
from triage.model.errors import IssueChanged, LabelsArchived, SkipIssue
from triage.model.timeline import RereadIssue
from triage.rules.decide import Decision
from triage.rules.decision_input import DecisionInput
from triage.rules.follow_ups import says_more_than
from triage.rules.history import History
from triage.rules.races import Withdrawal, is_overtaken, withdrawal
from triage.rules.writes import Write, totals_of
from triage.run.reread import Reading, Rereader

ATTEMPTS = 3

Decide = Callable[[DecisionInput], Decision]  # raises SkipIssue if there is nothing to do


@dataclass
class Written:
    """What was written on an issue. In a dry run, what would be."""

    decision: Decision
    writes: list[Write] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)  # what GitHub dropped without an error, in words


@dataclass(frozen=True)
class IssueWriter:
    rereader: Rereader
    github: GitHubWriter | None  # None in a dry run

    def decide_and_write(
        self, reading: Reading, decide: Decide, read_again: Callable[[], Reading]
    ) -> Written:
        """Decides and writes. If the issue may have changed before the last write, it starts again."""
        written = Written(self._decide(reading.facts, decide))
        for attempt in range(1, ATTEMPTS + 1):
            try:
                after = self._write(reading.facts.history, reading.reread, written)
                self._stay_due_if_added_to(after, reading.reread, written)
                break
            except IssueChanged as fault:
                if attempt == ATTEMPTS:
                    raise
                if isinstance(fault, LabelsArchived):
                    self.rereader.note_archived(fault.names)
            reading = read_again()
            again = self._decide(reading.facts, decide)
            # The first writes may have put its flag on, so that the alert would pass for an old one.
            written.decision = replace(again, alert=again.alert or written.decision.alert)
        return written

    def _decide(self, facts: DecisionInput, decide: Decide) -> Decision:
        """Decides, and reads the costly facts only if a close turns out to depend on them."""
        decision = decide(facts)
        while fact := decision.fact_to_read:
            facts = self.rereader.with_fact(facts, fact)
            decision = decide(facts)
        return decision

    def _write(self, before: History, reread: RereadIssue, written: Written) -> History:
        """Sends the writes, adds to `written` those that stand, and returns the issue afterwards."""
        decision = written.decision
        if self.github is None:
            written.writes += decision.writes
            self.rereader.remember(before.issue, totals_of(decision.writes))
            return before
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
        return after

    def _stay_due_if_added_to(self, after: History, reread: RereadIssue, written: Written) -> None:
        """Takes the mark off if the reporter has written more than was judged, which it would hide."""
        judged, mark = written.decision.judged, totals_of(written.writes).mark
        if self.github and judged and mark and not mark.is_last_try and says_more_than(after, judged):
            self.github.unmark(mark, reread)
            raise IssueChanged("Its reporter keeps adding to it.")


def _after_withdrawal(decision: Decision, withdrawn: Withdrawal, after: History) -> Decision:
    """Returns the decision with the type and the priority that someone else got in first."""
    if not (withdrawn.labels or withdrawn.native_type or withdrawn.native_priority):
        return decision
    now = History(withdrawn.applied_to(after.snapshot), after.project)
    return replace(decision, type=now.type, priority=now.priority)

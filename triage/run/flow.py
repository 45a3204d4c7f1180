"""The flow for a chunk of issues: gather, judge, compare; then reread, decide, write and record."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from triage.judge.meter import Meter
from triage.model.errors import RetryNextRun, SkipIssue, StopRun
from triage.model.progress import Advance
from triage.model.usage import Usage
from triage.rules.assessment import Assessment
from triage.rules.decide import Decision, decide
from triage.rules.decision_input import DecisionInput, is_outdated
from triage.rules.history import History
from triage.rules.states import State, is_taken_up, needs_verdict, state_of
from triage.run.assess import Assessor
from triage.run.chunk import Chunk, IssueWork, WhyStop, outcome_of, work_in_chunks
from triage.run.outcome import Outcome
from triage.run.record import record_of
from triage.run.reread import Reading
from triage.run.write import IssueWriter, Written


@dataclass(frozen=True)
class Flow:
    assessor: Assessor
    writer: IssueWriter
    meter: Meter

    def triage(self, due: Sequence[History], chunk_size: int, why_stop: WhyStop, advance: Advance) -> Outcome:
        return outcome_of(work_in_chunks(due, chunk_size, self._triage_chunk, why_stop, advance))

    def _triage_chunk(self, chunk: Chunk) -> None:
        self._assess(chunk)
        chunk.each(self._finish)

    def _assess(self, chunk: Chunk) -> None:
        """Gathers, judges and compares the issues on which the model's answer could change something."""
        scope = self.writer.rereader.scope
        judged = chunk.where(lambda work: needs_verdict(work.history, state_of(work.history, scope), scope))
        gatherer = self.assessor.gatherer

        def needs_evidence(work: IssueWork) -> bool:
            return gatherer.for_local_judge or state_of(work.history, scope) is not State.FOLLOWED_UP

        in_full = judged.where(needs_evidence)
        gatherer.gather(in_full, without=self.writer.rereader.closed)
        judged.where(lambda work: not needs_evidence(work)).each(gatherer.gather_words_alone)
        self.assessor.judge_all(judged)
        in_full.each(lambda work: gatherer.search_further(work, without=self.writer.rereader.closed))
        self.assessor.compare_all(in_full)
        for work in judged.works:
            if (
                isinstance(work.fault, RetryNextRun | StopRun)
                and state_of(work.history, scope) is State.APPEALED
            ):
                work.warning, work.fault = f"It is reopened, but has no owner. {work.fault}", None

    def _finish(self, work: IssueWork) -> None:
        """Rereads, decides, writes and records one issue."""
        reading = self._reread_and_catch_up(work)
        history = reading.facts.history
        written = self._decide_and_write(work, reading)
        work.record = record_of(history, work.assessment, written, self.meter.of(work.number))

    def _reread_and_catch_up(self, work: IssueWork) -> Reading:
        """Reads the issue again. If its assessment no longer holds, it is assessed and read once more."""
        reading = self._reread(work)
        if not work.warning and is_outdated(work.assessment, reading.facts, self.writer.rereader.closed):
            self._assess_again(work, reading.facts.history)
            reading = self._reread(work)
        return reading

    def _reread(self, work: IssueWork) -> Reading:
        assessment = work.assessment
        original = work.history.original_for(assessment.comparison)
        logins = assessment.owners.logins if assessment.owners else ()
        return self.writer.rereader.reread(work.history.issue, original, logins, assessment)

    def _decide_and_write(self, work: IssueWork, reading: Reading) -> Written:
        def decide_now(facts: DecisionInput) -> Decision:
            decision = _decide_if_due(facts, work.assessment)
            if decision.alert:  # it goes out even if the writes fail
                planned = Written(decision, list(decision.writes))
                work.alerting = record_of(facts.history, work.assessment, planned, Usage())
            return decision

        return self.writer.decide_and_write(reading, decide_now, lambda: self._reread_and_catch_up(work))

    def _assess_again(self, work: IssueWork, now: History) -> None:
        """Assesses an issue that has changed since it was judged, as a chunk of its own."""
        again = IssueWork(now)
        self._assess(Chunk([again]))
        if again.fault:
            raise again.fault
        assessment = again.assessment
        if assessment.comparison and work.assessment.text.issue != now.issue:
            assessment = replace(assessment, comparison=replace(assessment.comparison, edited=True))
        work.assessment, work.warning = assessment, again.warning


def _decide_if_due(facts: DecisionInput, assessment: Assessment) -> Decision:
    if not is_taken_up(facts.state, facts.scope):
        raise SkipIssue(facts.state.value)
    return decide(facts, assessment)

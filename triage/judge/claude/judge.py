"""Claude as the judge: one typed answer a call, and no tools."""

from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Protocol

from triage.judge.base import Case
from triage.judge.claude import prompt
from triage.judge.claude.answers import MAX_SUSPECTS, Answer, Duplicate, Triage
from triage.judge.claude.faults import BadAnswer, Blocked, Busy
from triage.judge.claude.questions import Question
from triage.model.errors import AskPerson, RetryNextRun, StopRun, TriageError
from triage.model.verdicts import Evidence, IssueText, SecondOpinion, Verdict
from triage.project.project import Project
from triage.run.waiting import Waiting, awaited


class Sender(Protocol):
    def ask(self, question: Question[Answer]) -> Future[Answer]: ...


@dataclass(frozen=True)
class ClaudeJudge:
    sender: Sender
    model: str
    duplicate_model: str
    project: Project
    many: bool  # a lone call would pay for a cache entry that nothing reads

    def judge(self, case: Case) -> Waiting[Verdict]:
        """A firewall may object to another issue's words, so those are left out in turn."""
        for shown in (case, replace(case, excerpts=())):
            with suppress(Blocked):
                return (yield from self._triage(shown))
        try:
            verdict = yield from self._triage(Case(case.report, replace(case.evidence, similar=())))
        except Blocked as fault:
            raise (yield from self._blame(case, fault)) from None
        return replace(verdict, suspects=tuple(s.issue.number for s in case.evidence.similar[:MAX_SUSPECTS]))

    def compare(self, case: Case, suspects: Sequence[IssueText]) -> Waiting[SecondOpinion]:
        attempts = [suspects, *([suspect] for suspect in suspects if len(suspects) > 1)]
        for shown in attempts:
            message = prompt.duplicate_message(case.report, shown)
            question = Question(
                case.report.issue.number,
                self.duplicate_model,
                prompt.duplicate_rules(self.project),
                message,
                Duplicate,
            )
            with suppress(Blocked):
                answer = yield from awaited(self.sender.ask(question))
                return answer.verdict([suspect.issue.number for suspect in shown])
        why = "A gateway refused to pass on the two reports, so they were not compared."
        return SecondOpinion(suspects[0].issue.number, "different", 0, why)

    def is_at_fault(self, case: Case, fault: Exception) -> Waiting[bool]:
        """A harmless issue tells the two apart."""
        if isinstance(fault, BadAnswer | Busy):
            return isinstance(fault, BadAnswer)
        harmless = replace(case.report.issue, title="Typo in the README", body="")
        try:
            yield from self._triage(Case(IssueText(harmless), Evidence()))
        except RetryNextRun:
            return False
        return True

    def _blame(self, case: Case, fault: Blocked) -> Waiting[TriageError]:
        if (yield from self.is_at_fault(case, fault)):
            return AskPerson(f"{fault} It objects to this issue's text.")
        return StopRun(f"{fault} It refuses every request. Check `base-url`, and the gateway's rules.")

    def _triage(self, case: Case) -> Waiting[Verdict]:
        rules, message = prompt.triage_rules(self.project), prompt.triage_message(case)
        question = Question(case.report.issue.number, self.model, rules, message, Triage, self.many)
        return (yield from awaited(self.sender.ask(question))).verdict(case.evidence)

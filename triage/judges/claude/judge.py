"""Claude as the judge: one typed answer a call, and no tools."""

from concurrent.futures import Future
from dataclasses import dataclass
from typing import Protocol

from triage.core.config import Config
from triage.core.models import DuplicateVerdict, Report, Verdict
from triage.core.waiting import Waiting, awaited
from triage.judges.base import Case
from triage.judges.claude import prompt
from triage.judges.claude.answers import Answer, Duplicate, Triage
from triage.judges.claude.questions import Question


class Sender(Protocol):
    def ask(self, question: Question[Answer]) -> Future[Answer]: ...


@dataclass(frozen=True)
class ClaudeJudge:
    sender: Sender
    model: str
    duplicate_model: str
    config: Config
    many: bool  # a lone call would pay for a cache entry that nothing reads

    def judge(self, case: Case) -> Waiting[Verdict]:
        rules, message = prompt.triage_rules(self.config), prompt.triage_message(case)
        question = Question(case.issue.number, self.model, rules, message, Triage, self.many)
        answer = yield from awaited(self.sender.ask(question))
        return answer.verdict(case.evidence)

    def compare(self, case: Case, original: Report) -> Waiting[DuplicateVerdict]:
        rules, message = prompt.duplicate_rules(self.config), prompt.duplicate_message(case, original)
        question = Question(case.issue.number, self.duplicate_model, rules, message, Duplicate)
        answer = yield from awaited(self.sender.ask(question))
        return answer.verdict()

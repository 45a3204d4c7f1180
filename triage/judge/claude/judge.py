"""Claude as the judge: one typed answer a call, and no tools."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from triage.judge.base import Case
from triage.judge.claude import prompt
from triage.judge.claude.answers import MAX_SUSPECTS, Duplicate, Triage
from triage.judge.claude.fallback import opinion_of_either_model
from triage.judge.claude.faults import BadAnswer, Blocked, Busy
from triage.judge.claude.messages import Messages
from triage.judge.claude.questions import Question
from triage.model.errors import AskPerson, RetryNextRun, StopRun
from triage.model.verdicts import Evidence, IssueText, SecondOpinion, Verdict
from triage.project.project import Project


class ClaudeJudge:
    def __init__(
        self, messages: Messages, project: Project, warn: Callable[[str], None], *, cache_prompt: bool
    ) -> None:
        """`cache_prompt` pays only if more than one issue is judged."""
        self.settings = messages.settings
        self.triage_rules = prompt.triage_rules(project)
        self._project = project
        self.duplicate_rules = prompt.duplicate_rules(project)
        self._messages = messages
        self._warn = warn
        self._cache_prompt = cache_prompt

    def ask_all(self, questions: Iterable[Callable[[], None]]) -> None:
        self._messages.ask_all(questions)

    def judge(self, case: Case) -> Verdict:
        # A gateway's firewall may object to another issue's words, so those are left out in turn.
        for shown in (case, replace(case, excerpts=())):
            with suppress(Blocked):
                return self._ask_for_verdict(shown)
        try:
            verdict = self._ask_for_verdict(
                Case(case.text, replace(case.evidence, similar=(), priorities=()))
            )
        except Blocked as fault:
            if self.is_at_fault(case, fault):
                raise AskPerson(f"{fault} It objects to this issue's text.") from None
            advice = "It refuses every request. Check `base-url`, and the gateway's rules."
            raise StopRun(f"{fault} {advice}") from None
        nearest = tuple(similar.issue.number for similar in case.evidence.similar[:MAX_SUSPECTS])
        return replace(verdict, suspects=nearest)

    def compare(self, case: Case, suspects: Sequence[IssueText]) -> SecondOpinion:
        return self.with_either_model(partial(self.ask_for_opinion, case, suspects))

    def with_either_model(self, ask: Callable[[str], SecondOpinion]) -> SecondOpinion:
        return opinion_of_either_model(ask, self._messages, self._warn)

    def ask_for_opinion(self, case: Case, suspects: Sequence[IssueText], model: str) -> SecondOpinion:
        # A firewall may object to one suspect, so each then gets a try of its own.
        attempts = [suspects]
        if len(suspects) > 1:
            attempts += [[suspect] for suspect in suspects]
        for shown in attempts:
            question = Question(
                issue=case.text.issue.number,
                model=model,
                rules=self.duplicate_rules,
                message=prompt.duplicate_message(case.text, shown),
                shape=Duplicate,
            )
            with suppress(Blocked):
                return self._messages.ask(question).verdict([suspect.issue.number for suspect in shown])
        raise AskPerson("A gateway refused to pass on the reports.")

    def is_at_fault(self, case: Case, fault: Exception) -> bool:
        """Returns whether this issue's text causes the failure, by sending a harmless issue instead."""
        if isinstance(fault, BadAnswer | Busy):
            return isinstance(fault, BadAnswer)
        harmless = replace(case.text.issue, title="Typo in the README", body="")
        try:
            self._ask_for_verdict(Case(IssueText(harmless), Evidence()))
        except RetryNextRun:
            return False
        return True

    def _ask_for_verdict(self, case: Case) -> Verdict:
        question = Question(
            issue=case.text.issue.number,
            model=self.settings.model,
            rules=prompt.triage_rules(self._project, case),
            message=prompt.triage_message(case),
            shape=Triage,
            cached=self._cache_prompt,
        )
        return self._messages.ask(question).verdict(case.evidence)

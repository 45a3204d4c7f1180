"""Claude as the judge of a long command: an answer that was paid for is used again."""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from triage.judge.base import Case
from triage.judge.claude.answer_cache import AnswerCache, digest
from triage.judge.claude.judge import ClaudeJudge
from triage.model.errors import AskPerson
from triage.model.verdicts import IssueText, SecondOpinion, Verdict

Judged = TypeVar("Judged", Verdict, SecondOpinion)


class CachingJudge:
    """A verdict holds for as long as the reporter's words, the model and the instructions stay the same.

    The evidence is no part of its key: any change in the tracker reorders the similar issues.
    """

    def __init__(self, claude: ClaudeJudge, answers: AnswerCache, purpose: str) -> None:
        """`purpose` keeps apart the answers of commands that show the same issue with other evidence."""
        self._claude = claude
        self._answers = answers
        self._readers: dict[type, TypeAdapter[Any]] = {
            each: TypeAdapter(each) for each in (Verdict, SecondOpinion)
        }
        settings = claude.settings
        self._asked = [settings.provider, settings.base_url or settings.anthropic_base_url, settings.effort]
        self._first_call = digest(purpose, self._asked, settings.model, claude.triage_rules)

    def has_verdict(self, text: IssueText) -> bool:
        return self._answers.get(digest(self._first_call, _content(text))) is not None

    def judge(self, case: Case) -> Verdict:
        key = digest(self._first_call, _content(case.text))
        return self._kept_or_asked(key, Verdict, lambda: self._claude.judge(case))

    def compare(self, case: Case, suspects: Sequence[IssueText]) -> SecondOpinion:
        def opinion_of(model: str) -> SecondOpinion:
            second_call = digest(self._asked, model, self._claude.duplicate_rules)
            key = digest(second_call, *map(_content, (case.text, *suspects)))
            return self._kept_or_asked(
                key, SecondOpinion, lambda: self._claude.ask_for_opinion(case, suspects, model)
            )

        return self._claude.with_either_model(opinion_of)

    def is_at_fault(self, case: Case, fault: Exception) -> bool:
        return self._claude.is_at_fault(case, fault)

    def ask_all(self, questions: Iterable[Callable[[], None]]) -> None:
        self._claude.ask_all(questions)

    def _kept_or_asked(self, key: str, shape: type[Judged], ask: Callable[[], Judged]) -> Judged:
        """Returns the kept answer, or asks and keeps it. A refusal was paid for too, and is kept as text."""
        kept = json.loads(self._answers.get(key) or "null")
        if isinstance(kept, str):
            raise AskPerson(kept)
        with suppress(ValidationError):  # there is none, or another release kept it in another shape
            answer: Judged = self._readers[shape].validate_python(kept)
            return answer
        try:
            answer = ask()
        except AskPerson as refusal:
            self._answers.put(key, json.dumps(str(refusal)))
            raise
        self._answers.put(key, json.dumps(asdict(answer)))
        return answer


def _content(text: IssueText) -> list[object]:
    issue = text.issue
    comments = [comment.body for comment in text.comments]
    return [issue.number, issue.title, issue.body, issue.is_open, comments, text.merged, text.reopened]

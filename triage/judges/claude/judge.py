"""Claude as the judge: one typed answer a call, and no tools."""

import asyncio
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from triage.core.config import Config
from triage.core.inputs import lowered
from triage.core.models import Issue, IssueType, Opinion, Priority, Usage, Verdict
from triage.judges.base import Case
from triage.judges.claude import prompt
from triage.judges.claude.messages import Messages

MAX_REASON = 400

# Models before 5.6 may return an enum's value in another letter case.
_lowered = BeforeValidator(lowered)
Confidence = Annotated[float, Field(ge=0, le=1)]


# No docstrings here: they would be sent as part of the schema. And no field is called "reasoning",
# because asking for that can draw a refusal.
class Triage(BaseModel):
    evidence: str
    type: Annotated[IssueType, _lowered]
    confidence: Confidence
    production_quote: str
    regression_quote: str
    reproducer_quote: str
    priority: Annotated[Priority, _lowered]
    file: int
    duplicate_of: int
    extra_labels: list[str]


class Duplicate(BaseModel):
    evidence: str
    new_quote: str
    original_quote: str
    same: bool
    confidence: Confidence


class ClaudeJudge:
    def __init__(
        self, messages: Messages, model: str, duplicate_model: str, config: Config, many: bool
    ) -> None:
        self._messages = messages
        self._model = model
        self._duplicate_model = duplicate_model
        self._config = config
        self._cached = many  # a lone call would pay for a cache entry that nothing reads
        self._first_call: asyncio.Future[Triage] | None = None

    async def judge(self, case: Case, usage: Usage) -> Verdict:
        rules, message = prompt.triage_rules(self._config), prompt.triage_message(case)
        # The first call goes alone: it fills the prompt cache, and a bad key then costs one request.
        if self._first_call:
            await asyncio.wait([self._first_call])
        call = asyncio.wrap_future(
            self._messages.ask(self._model, rules, message, Triage, usage, self._cached)
        )
        self._first_call = self._first_call or call
        answer = await call
        files = dict(enumerate((file.path for file in case.evidence.files), 1))
        shown = {similar.issue.number for similar in case.evidence.similar}
        return Verdict(
            answer.type,
            answer.priority,
            answer.confidence,
            answer.evidence[:MAX_REASON],
            (answer.production_quote, answer.regression_quote, answer.reproducer_quote),
            files.get(answer.file),
            answer.duplicate_of if answer.duplicate_of in shown else None,
            tuple(answer.extra_labels),
        )

    async def compare(self, case: Case, original: Issue, usage: Usage) -> Opinion:
        rules, message = prompt.duplicate_rules(self._config), prompt.duplicate_message(case, original)
        answer = await asyncio.wrap_future(
            self._messages.ask(self._duplicate_model, rules, message, Duplicate, usage)
        )
        why = answer.evidence[:MAX_REASON]
        return Opinion(answer.same, answer.confidence, why, answer.new_quote, answer.original_quote)

"""The shapes that Claude answers in, and how a reply is read."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from triage.judge.claude import prices
from triage.judge.claude.faults import BadAnswer
from triage.model.errors import AskPerson
from triage.model.issues import IssueType, Priority
from triage.model.usage import Usage
from triage.model.user_files import lowered
from triage.model.verdicts import Evidence, FollowUp, Relation, SecondOpinion, Verdict

Answer = TypeVar("Answer", bound=BaseModel)

MAX_REASON = 400
MAX_SUSPECTS = 3
MAX_SEARCHES, MAX_SEARCH = 2, 200  # titles, and the characters of each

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
    vulnerability_quote: str = ""
    data_loss_quote: str = ""
    file: int
    suspects: list[int]
    searches: list[str] = []
    extra_labels: list[str]
    replies: list[str]
    follow_up: list[Annotated[FollowUp, _lowered]] = []
    bookkeeping: bool = False

    def verdict(self, evidence: Evidence) -> Verdict:
        """Returns the answer as a verdict. A file or an issue that was not shown counts as none."""
        files = dict(enumerate((file.path for file in evidence.files), 1))
        shown = {similar.issue.number for similar in evidence.similar}
        return Verdict(
            type=self.type,
            priority=self.priority,
            confidence=self.confidence,
            why=self.evidence[:MAX_REASON],
            p0_quotes=(self.production_quote, self.regression_quote, self.reproducer_quote),
            file=files.get(self.file),
            suspects=tuple(number for number in dict.fromkeys(self.suspects) if number in shown)[
                :MAX_SUSPECTS
            ],
            searches=tuple(title[:MAX_SEARCH] for title in self.searches if title.strip())[:MAX_SEARCHES],
            extra_labels=tuple(self.extra_labels),
            replies=tuple(self.replies),
            vulnerability_quote=self.vulnerability_quote,
            data_loss_quote=self.data_loss_quote,
            follow_up=tuple(self.follow_up),
            is_bookkeeping=self.bookkeeping,
        )


class Duplicate(BaseModel):
    evidence: str
    original: int
    relation: Annotated[Relation, _lowered]
    new_quote: str
    original_quote: str
    confidence: Confidence
    disputed: bool
    related: list[int]
    brings_awaited: bool = False

    def verdict(self, shown: Sequence[int]) -> SecondOpinion:
        """Returns the answer as a second opinion. An issue that was not shown counts as none."""
        known = self.original in shown
        return SecondOpinion(
            original=self.original if known else shown[0],
            relation=self.relation if known else "different",
            confidence=self.confidence,
            why=self.evidence[:MAX_REASON],
            new_quote=self.new_quote,
            original_quote=self.original_quote,
            disputed=self.disputed,
            related=tuple(number for number in dict.fromkeys(self.related) if number in shown),
            brings_awaited=self.brings_awaited,
        )


def usage_of(reply: Any, model: str) -> Usage:
    counted = getattr(reply, "usage", None)
    names = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
    spent = Usage(1, *(getattr(counted, name, None) or 0 for name in names))
    return replace(spent, cost=prices.cost(model, spent))


def read_reply(reply: Any, shape: type[Answer]) -> Answer:
    """Returns the reply's answer. The SDK validates nothing: a gateway's HTML page arrives as a string."""
    stop = getattr(reply, "stop_reason", None)
    if stop == "refusal":
        raise AskPerson("The model declined to judge this issue.")
    if stop != "end_turn":
        raise BadAnswer(f"Claude's answer was cut off or malformed (stop reason: {stop}).")
    text = "".join(block.text or "" for block in reply.content or () if block.type == "text")
    try:
        return shape.model_validate_json(text[text.find("{") : text.rfind("}") + 1])  # it may be fenced
    except ValidationError:
        raise BadAnswer("Claude's answer did not fit the schema.") from None

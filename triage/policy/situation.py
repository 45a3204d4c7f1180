"""What a decision is made from, beside the assessment, and which of those facts are worth a request."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from triage.core.history import History
from triage.core.models import Assessment, BotComment


@dataclass(frozen=True)
class Situation:
    """As it was read just before the decision."""

    history: History
    start: datetime
    original: History | None = None
    load: Mapping[str, int] = field(default_factory=dict)  # assignable login -> open issues held
    recent_closes: int = 0  # by the action, in the last hour; counted only if `could_close`


def whose_standing_matters(history: History, assessment: Assessment | None = None) -> set[str]:
    """The logins for which it changes something whether they are maintainers."""
    author, config = history.issue.author, history.project.config
    matters = set() if author in history.appellants else history.appellants
    if history.snapshot.is_open and history.typed_by_form_alone and not history.judged_before:
        matters.add(author)
    if assessment and not config.close_maintainers_duplicates and _confidence_to_close(history, assessment):
        matters.add(author)
    return matters - {""}


def could_close(history: History, original: History | None, assessment: Assessment) -> bool:
    sure = _confidence_to_close(history, assessment) >= history.project.config.thresholds.close
    return sure and original is not None and original.snapshot.is_open and not history.engaged


def _confidence_to_close(history: History, assessment: Assessment) -> float:
    said: BotComment | None = history.bot_comment
    if said:
        return float(said.kind == "closed" and history.snapshot.is_open and not history.marked)
    opinion = assessment.comparison and assessment.comparison.opinion
    return opinion.confidence if opinion and opinion.same else 0.0

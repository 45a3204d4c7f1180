"""What a decision is made from, beside the assessment, and which of those facts are worth a request."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from triage.rules.assessment import Assessment
from triage.rules.authorship import Actor
from triage.rules.history import History
from triage.rules.states import Scope, State, needs_verdict, state_of

MAX_LOOKUPS = 10  # people on one issue


@dataclass(frozen=True)
class DecisionInput:
    """As it was read just before the decision."""

    history: History
    scope: Scope
    original: History | None = None
    load: Mapping[str, int] = field(default_factory=dict)  # assignable login -> open issues held
    recent_closes: int = 0  # by the action, in the last hour; counted only if `could_close`

    @cached_property
    def state(self) -> State:
        return state_of(self.history, self.scope)

    @property
    def predates_the_action(self) -> bool:
        return self.history.issue.created_at < self.scope.start


def whose_standing_matters(history: History, scope: Scope, assessment: Assessment | None = None) -> list[str]:
    """The logins for which it changes something whether they are maintainers."""
    author, config, state = history.issue.author, history.project.config, state_of(history, scope)
    verdict = assessment.verdict if assessment else None
    commenters = [event.actor for event in history.comments_by(Actor.OTHER_PERSON)]
    logins = [event.actor for event in reversed(history.answers_to_close) if event.actor != author]
    if state is State.NEW and history.issue.created_at < scope.start and not scope.named:
        logins += [author, *commenters]
    if state in (State.NEW, State.UPDATED) and Actor.FORM in history.typed_by | history.prioritised_by:
        logins.append(author)
    if assessment and not config.close_maintainers_duplicates and _chance_to_close(history, assessment):
        logins.append(author)
    if assessment and ((verdict and verdict.replies) or (config.related_issues and assessment.comparison)):
        logins += [author, *commenters]
    return [login for login in dict.fromkeys(logins) if login][:MAX_LOOKUPS]


def could_close(history: History, original: History | None, assessment: Assessment) -> bool:
    sure = _chance_to_close(history, assessment) >= history.project.config.thresholds.close
    return sure and original is not None and original.snapshot.is_open and not history.engaged


def _chance_to_close(history: History, assessment: Assessment) -> float:
    if history.marked or not history.snapshot.is_open:
        return 0.0
    return float(history.pointer.kind == "closed") if history.pointer else assessment.duplicate_chance


def is_outdated(assessment: Assessment, facts: DecisionInput, closed_meanwhile: Container[int]) -> bool:
    """Whether to judge it once more: its reporter wrote more, or its original became a closed duplicate."""
    read, history, compared = assessment.report, facts.history, assessment.comparison
    if assessment.refusal or not needs_verdict(history, facts.state, facts.scope):
        return False
    wrote_more = read.issue != history.issue or len(read.comments) < len(history.comments(Actor.REPORTER))
    lost_original = compared is not None and compared.original.issue.number in closed_meanwhile
    return wrote_more or lost_original or not assessment.verdict

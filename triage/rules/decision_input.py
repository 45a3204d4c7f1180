"""What a decision is made from beside the assessment, and whose access is worth looking up for it."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from triage.rules.assessment import Assessment
from triage.rules.attention import need_of
from triage.rules.authorship import Actor
from triage.rules.follow_ups import new_words, says_more_than
from triage.rules.history import History
from triage.rules.owner import may_be_own_task
from triage.rules.states import DUE, Scope, State, needs_verdict, state_of

MAX_LOOKUPS = 10  # people on one issue


@dataclass(frozen=True)
class DecisionInput:
    """The issue and its surroundings, as they were read just before the decision."""

    history: History
    scope: Scope
    original: History | None = None
    load: Mapping[str, int] = field(default_factory=dict)  # open issues held, by assignable login
    # Each of these takes requests, so it is None until a decision asks for it.
    author_is_maintainer: bool | None = None
    recent_closes: int | None = None

    @cached_property
    def state(self) -> State:
        return state_of(self.history, self.scope)

    @property
    def predates_the_action(self) -> bool:
        return self.history.issue.created_at < self.scope.start


def logins_to_look_up(history: History, scope: Scope, assessment: Assessment | None = None) -> list[str]:
    """Returns the people on an issue for whom it changes something whether they are maintainers."""
    author, state = history.issue.author, state_of(history, scope)
    commenters = [event.actor for event in reversed(history.comments_by(Actor.OTHER_PERSON))]
    logins = [event.actor for event in reversed(history.answers_to_close) if event.actor != author]
    if state is State.NEW and history.issue.created_at < scope.start and not scope.named:
        logins += [author, *commenters]
    if state in (State.NEW, State.UPDATED) and Actor.FORM in history.typed_by | history.prioritised_by:
        logins.append(author)
    if assessment:
        may_reply = assessment.verdict and assessment.verdict.replies
        may_list_related = history.project.config.related_issues and assessment.comparison
        if may_reply or may_list_related:
            logins += [author, *commenters]
        if assessment.verdict and assessment.owners and not history.snapshot.assignees:
            kind = history.type or assessment.verdict.type
            if may_be_own_task(history, kind) and not history.is_a_maintainers_own:
                logins.append(author)
    # GitHub shows a private member as an outsider, whose comment would be no response.
    if state in DUE or need_of(history, scope.start):
        logins += [login for login in commenters if login not in history.snapshot.insiders]
    return [login for login in dict.fromkeys(logins) if login][:MAX_LOOKUPS]


def is_outdated(assessment: Assessment, facts: DecisionInput, closed_in_this_run: Container[int]) -> bool:
    """Returns whether to judge it once more: people wrote more, or its original has been closed."""
    history, comparison = facts.history, assessment.comparison
    if assessment.refusal or not needs_verdict(history, facts.state, facts.scope):
        return False
    lost_original = comparison is not None and comparison.original.issue.number in closed_in_this_run
    others_wrote = not set(new_words(history)) <= set(assessment.text.new_words)
    return says_more_than(history, assessment.text) or others_wrote or lost_original or not assessment.verdict

"""An issue's state, which says what a run does with it. It is read from the timeline, and stored nowhere."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import Enum

from triage.model.issues import Comment
from triage.project.config import Config
from triage.project.labels import NEEDS_TRIAGE
from triage.rules import attention, follow_ups
from triage.rules.authorship import Actor
from triage.rules.history import History

EVER = datetime.min.replace(tzinfo=UTC)


class State(Enum):
    """Each value finishes the sentence "It was skipped: ...". `DUE` lists those that call for a write."""

    NEW = "it is new"
    UPDATED = "its reporter has added to it, or it was reopened or transferred"
    FOLLOWED_UP = "people have commented on it"
    ANSWERED = "a maintainer or its reporter has answered"
    APPEALED = "someone has asked to reopen it"
    OBJECTED = "someone has commented on its close"
    DEFERRED = "its close had to wait for the hourly limit"
    UNFINISHED = "it was closed, but not yet labelled"

    TRIAGED = "it was triaged before"
    WAITING = "it waits for its reporter"
    CLOSED_AS_DUPLICATE = "the action closed it, and `/reopen` works only for the reporter or a maintainer"
    CLOSED = "it is closed"
    LOCKED = "it is locked"
    IGNORED = "the config ignores its author or one of its labels"
    BOOKKEEPING = "it is a checklist or a status page, and no report"
    BACKLOG = "it is from before the action was set up, and a maintainer has seen it or nobody has touched it"


# In the order that a sweep takes them, so that a cap never keeps an appeal waiting.
DUE = (
    State.APPEALED,
    State.OBJECTED,
    State.UNFINISHED,
    State.NEW,
    State.UPDATED,
    State.FOLLOWED_UP,
    State.ANSWERED,
    State.DEFERRED,
)


@dataclass(frozen=True)
class Scope:
    """What a run covers."""

    start: datetime
    touched_since: datetime  # an issue from before the start is due only if a person touched it after this
    named: bool = False  # asked for by number, so nothing is ignored and a second look has no limits
    narrowed: bool = False  # by `since`, so that even newer issues are taken only if they changed after it


def state_of(history: History, scope: Scope) -> State:
    if history.snapshot.locked:
        return State.LOCKED
    if history.closed_by_us:
        return _after_our_close(history, scope)
    if not history.snapshot.is_open:
        return State.CLOSED
    if not scope.named and is_ignored(history.issue.author, history.snapshot.labels, history.project.config):
        return State.IGNORED
    if history.marked:
        return _after_triage(history, scope)
    if scope.named:
        return State.NEW
    if _is_an_apps_checklist(history):
        return State.BOOKKEEPING
    if history.issue.created_at < scope.start and not _is_revived(history, scope):
        return State.BACKLOG
    return State.NEW


def words_to_handle(history: History, scope: Scope) -> list[Comment]:
    return follow_ups.unhandled_words(history, EVER if scope.named else scope.touched_since)


def _after_our_close(history: History, scope: Scope) -> State:
    if history.appealed:
        return State.APPEALED
    if words := _words_after_close(history, scope):
        flag = history.project.labels.name(NEEDS_TRIAGE)
        is_unflagged = flag and not (history.has(flag) or history.was_removed(flag))
        if follow_ups.may_read(history, words) or is_unflagged:
            return State.OBJECTED
    if not history.marked:
        return State.UNFINISHED
    return State.ANSWERED if attention.answered_flags(history) else State.CLOSED_AS_DUPLICATE


def _words_after_close(history: History, scope: Scope) -> list[Comment]:
    answers = {(answer.actor, answer.at) for answer in history.answers_to_close}
    return [words for words in words_to_handle(history, scope) if (words.author, words.created_at) in answers]


def _after_triage(history: History, scope: Scope) -> State:
    words, returned_at = words_to_handle(history, scope), history.returned_at
    has_returned = returned_at and returned_at >= scope.touched_since and follow_ups.has_looks_left(history)
    may_read = follow_ups.may_read(history, words) or (scope.named and bool(words))
    if history.is_interrupted or has_returned or (may_read and revises(history, scope)):
        return State.UPDATED
    if may_read and not scope.named:
        return State.FOLLOWED_UP
    if attention.answered_flags(history) or (not may_read and follow_ups.answered_labels(history, None)):
        return State.ANSWERED
    is_lately_deferred = history.deferred_at and history.deferred_at >= scope.touched_since
    if is_lately_deferred and history.awaits_its_close and not scope.named:
        return State.DEFERRED
    return State.WAITING if follow_ups.waiting_labels(history) else State.TRIAGED


def revises(history: History, scope: Scope) -> bool:
    """Returns whether a later look may change the type and the priority that the action gave."""
    words = words_to_handle(history, scope)
    return history.is_interrupted or follow_ups.may_revise(history, words, named=scope.named)


def is_ignored(author: str, labels: Sequence[str], config: Config) -> bool:
    authors = [login.casefold().removesuffix("[bot]") for login in config.ignore.authors]
    has_label = set(map(str.casefold, labels)) & set(map(str.casefold, config.ignore.labels))
    return author.casefold().removesuffix("[bot]") in authors or bool(has_label)


def _is_an_apps_checklist(history: History) -> bool:
    """Returns whether an app reads its boxes, as Renovate does. The model tells an app's other lists."""
    issue = history.issue
    return history.project.is_automation(issue.author) and bool(
        re.search(r"(?m)^ ?- \[[ x]\] <!--", issue.body)
    )


def _is_revived(history: History, scope: Scope) -> bool:
    """Returns whether an old issue has just come back, or was touched and no maintainer has ever seen it."""
    if history.returned_at and history.returned_at >= scope.touched_since:
        return True
    seen = history.seen_by_maintainer or history.snapshot.insiders
    by_hand = Actor.REPORTER in map(history.actor, history.events("assigned", "milestoned"))
    return history.touched_at >= scope.touched_since and not (seen or by_hand)


def is_taken_up(state: State, scope: Scope) -> bool:
    """Returns whether this run works on an issue in that state."""
    return state in DUE or (scope.named and state is not State.LOCKED)


def needs_verdict(history: History, state: State, scope: Scope) -> bool:
    """Returns whether anything that a model could say would change what is written."""
    if state is State.APPEALED:
        return follow_ups.has_looks_left(history)
    if state is State.OBJECTED:
        return follow_ups.may_read(history, _words_after_close(history, scope))
    if history.closed_by_us or state is State.DEFERRED:
        return state is State.UNFINISHED
    if scope.named or state in (State.UPDATED, State.FOLLOWED_UP):
        return True
    return state is State.NEW and not _is_triaged_by_hand(history)


def _is_triaged_by_hand(history: History) -> bool:
    """Returns whether people have already set all that the config asks the action to set."""
    config = history.project.config
    wanted = []
    if config.type:
        wanted.append(history.typed_by)
    if config.prioritises(history.type):
        wanted.append(history.prioritised_by)
    if config.assignment:
        wanted.append({history.set_by("assigned", login) for login in history.snapshot.assignees})
    not_by_hand = {Actor.AUTOMATION, Actor.THE_ACTION}
    if not history.author_is_maintainer:
        not_by_hand.add(Actor.FORM)
    return bool(wanted) and all(actors - not_by_hand for actors in wanted)

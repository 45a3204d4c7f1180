"""An issue's state, which says what a run does with it. It is read from the timeline, and stored nowhere."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum

from triage.project.labels import NEEDS_TRIAGE
from triage.rules.authorship import Actor
from triage.rules.history import History

SECOND_LOOKS = 2
SECOND_LOOK_WITHIN = timedelta(days=14)
_BOOKKEEPING = re.compile(
    r"\b(dashboard|checklist|digest|metrics|tracker|action required"
    r"|(daily|weekly|monthly|status) (report|summary))\b",
    re.IGNORECASE,
)


class State(Enum):
    """Each value finishes the sentence "It was skipped: ...". `DUE` lists those that call for a write."""

    NEW = "it is new"
    UPDATED = "its reporter has added to it"
    ANSWERED = "its reporter has answered"
    APPEALED = "its close was appealed"
    OBJECTED = "someone has commented on its close"
    UNFINISHED = "it was closed, but not yet labelled"

    TRIAGED = "it was triaged before"
    WAITING = "it waits for its reporter"
    CLOSED_AS_DUPLICATE = "the action closed it, and `/reopen` works only for the reporter or a maintainer"
    CLOSED = "it is closed"
    LOCKED = "it is locked"
    IGNORED = "the config ignores its author or one of its labels"
    BOOKKEEPING = "it is an app's bookkeeping"
    BACKLOG = "it is from before the action was set up, and a maintainer has seen it or nobody has touched it"


# In the order that a sweep takes them, so that a cap never keeps an appeal waiting.
DUE = (State.APPEALED, State.OBJECTED, State.UNFINISHED, State.NEW, State.UPDATED, State.ANSWERED)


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
        return _after_our_close(history)
    if not history.snapshot.is_open:
        return State.CLOSED
    if not scope.named and _is_ignored(history):
        return State.IGNORED
    if history.marked:
        return _after_triage(history, scope)
    if scope.named:
        return State.NEW
    if is_bookkeeping(history):
        return State.BOOKKEEPING
    if history.issue.created_at < scope.start and not _is_revived(history, scope):
        return State.BACKLOG
    return State.NEW


def _after_our_close(history: History) -> State:
    if history.appealed:
        return State.APPEALED
    flag = history.project.labels.name(NEEDS_TRIAGE)
    if history.objection and flag and not (history.has(flag) or history.was_removed(flag)):
        return State.OBJECTED
    return State.CLOSED_AS_DUPLICATE if history.marked else State.UNFINISHED


def _after_triage(history: History, scope: Scope) -> State:
    if history.is_interrupted:
        return State.UPDATED
    answers = [
        e.at
        for asked in history.awaited_labels.values()
        for e in history.comments_by(Actor.REPORTER, after=asked)
    ]
    # A look is recorded by putting the mark on again, which a person's removal of it forbids.
    may_look = history.project.config.second_look and not history.was_removed(history.project.labels.mark)
    if may_look and history.marked_at and (scope.named or len(history.marks) <= SECOND_LOOKS):
        added_at = min(filter(None, [history.added_at, *answers]), default=None)
        in_time = added_at and scope.touched_since <= added_at <= history.marked_at + SECOND_LOOK_WITHIN
        if in_time or (added_at and scope.named):
            return State.UPDATED
    if history.answered_labels:
        return State.ANSWERED
    return State.WAITING if history.awaited_labels else State.TRIAGED


def _is_ignored(history: History) -> bool:
    ignore = history.project.config.ignore
    author = history.issue.author.casefold().removesuffix("[bot]")
    authors = (login.casefold().removesuffix("[bot]") for login in ignore.authors)
    return author in authors or any(map(history.has, ignore.labels))


def is_bookkeeping(history: History) -> bool:
    """Returns whether it is a list that an app keeps up to date, and not a crash that an app reports."""
    issue = history.issue
    return history.project.is_automation(issue.author) and (
        bool(_BOOKKEEPING.search(issue.title)) or bool(re.search(r"(?m)^ ?- \[[ x]\] <!--", issue.body))
    )


def _is_revived(history: History, scope: Scope) -> bool:
    """Returns whether a person has lately touched an old issue that no maintainer has ever seen."""
    seen = history.seen_by_maintainer or history.snapshot.insiders
    by_hand = Actor.REPORTER in map(history.actor, history.events("assigned", "milestoned"))
    return history.touched_at >= scope.touched_since and not (seen or by_hand)


def is_taken_up(state: State, scope: Scope) -> bool:
    """Returns whether this run works on an issue in that state."""
    return state in DUE or (scope.named and state is not State.LOCKED)


def needs_verdict(history: History, state: State, scope: Scope) -> bool:
    """Returns whether anything that a model could say would change what is written."""
    config = history.project.config
    if state is State.APPEALED:
        return bool(history.added_at or (config.assignment and not history.snapshot.assignees))
    if history.closed_by_us:
        return state is State.UNFINISHED
    if scope.named or state is State.UPDATED:
        return True
    return state is State.NEW and not _is_triaged_by_hand(history)


def _is_triaged_by_hand(history: History) -> bool:
    """Returns whether people have already set all that the config asks the action to set."""
    config = history.project.config
    wanted = []
    if config.type:
        wanted.append(history.typed_by)
    if config.priority:
        wanted.append(history.prioritised_by)
    if config.assignment:
        wanted.append({history.set_by("assigned", login) for login in history.snapshot.assignees})
    not_by_hand = {Actor.AUTOMATION, Actor.THE_ACTION}
    if not history.author_is_maintainer:
        not_by_hand.add(Actor.FORM)
    return bool(wanted) and all(actors - not_by_hand for actors in wanted)

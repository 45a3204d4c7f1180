"""Who did what to an issue, derived once from its timeline."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property

from triage.core.comments import is_appeal, read_note
from triage.core.config import Config
from triage.core.labels import Vocabulary
from triage.core.models import Issue, IssueType, Note, Priority
from triage.core.snapshots import Event, EventKind, Repository, Snapshot

AT_CREATION = timedelta(seconds=60)  # a template's labels are stamped a moment after the issue
_OUR_KINDS = ("labeled", "unlabeled", "typed", "untyped", "assigned", "closed", "marked_duplicate")


@dataclass(frozen=True)
class Rules:
    """All that the policy knows of the repository."""

    repository: Repository
    config: Config
    labels: Vocabulary
    is_maintainer: Callable[[str], bool]  # asked only when the answer matters


def _is_bot(login: str) -> bool:
    return login.endswith("[bot]")


class History:
    def __init__(self, snapshot: Snapshot, rules: Rules) -> None:
        self.snapshot = snapshot
        self.issue = snapshot.issue
        self.rules = rules
        labels, account = rules.labels, rules.repository.account
        marks = [event for event in self.events("labeled") if labels.is_mark(event.subject)]
        self.marked = bool(marks) or labels.has_mark(self.issue.labels)
        self.marked_at = marks[0].at if marks else None

        # Whoever put the mark on was the action then, even if it has another token now.
        trusted = {account, f"{account}[bot]"} if account else set()
        trusted |= {mark.actor for mark in marks if _is_bot(mark.actor)}
        self._accounts = trusted | {mark.actor for mark in marks if mark.actor}
        self._notes = {
            event: note
            for event in self.events("commented")
            if event.actor in trusted and (note := read_note(event.subject))
        }
        self.note: Note | None = next(iter(self._notes.values()), None)
        self._noted_at = next((event.at for event in self._notes), None)

    def events(self, *kinds: EventKind) -> list[Event]:
        return [event for event in self.snapshot.events if event.kind in kinds]

    def is_ours(self, event: Event) -> bool:
        """A personal token's owner also acts by hand: only writes up to our mark or comment are ours."""
        if event.kind == "commented":
            return event in self._notes
        if event.actor not in self._accounts or event.kind not in _OUR_KINDS:
            return False
        if event.kind in ("closed", "marked_duplicate") and self.note and self.note.kind == "closed":
            return True
        return _is_bot(event.actor) or any(
            end and event.at <= end for end in (self.marked_at, self._noted_at)
        )

    def we_added(self, *kinds: EventKind) -> list[str]:
        return [event.subject for event in self.events(*kinds) if self.is_ours(event)]

    def was_removed(self, label: str) -> bool:
        removals = (
            event for event in self.events("unlabeled") if event.subject.casefold() == label.casefold()
        )
        return any(self.marked or not self.is_ours(event) for event in removals)

    def has(self, label: str) -> bool:
        return label.casefold() in map(str.casefold, self.issue.labels)

    @cached_property
    def type_labels(self) -> list[str]:
        return [label for label in self.issue.labels if self.rules.labels.is_type(label)]

    @property
    def type(self) -> IssueType | None:
        labels, native = self.rules.labels, self.snapshot.native_type
        named = [native and labels.native_as_type(native), *map(labels.as_type, self.type_labels)]
        return next((kind for kind in named if kind), None)

    @property
    def priority(self) -> Priority | None:
        return min(filter(None, map(self.rules.labels.as_priority, self.issue.labels)), default=None)

    @property
    def has_priority(self) -> bool:
        return any(map(self.rules.labels.is_priority, self.issue.labels))

    @cached_property
    def we_typed(self) -> bool:
        return bool(self.we_added("typed")) or any(map(self.rules.labels.is_type, self.we_added("labeled")))

    @cached_property
    def we_labelled(self) -> bool:
        """An earlier run got as far as writing its verdict."""
        return self.we_typed or any(map(self.rules.labels.is_priority, self.we_added("labeled")))

    @property
    def judged_before(self) -> bool:
        return self.we_labelled or self.marked

    def _from_form(self, event: Event) -> bool:
        repository = self.rules.repository
        declared = repository.form_types if event.kind == "typed" else repository.form_labels
        return (
            event.kind in ("labeled", "typed")
            and event.subject.casefold() in declared
            and event.actor == self.issue.author
            and event.at - self.issue.created_at <= AT_CREATION
        )

    def _only_from_form(self, name: str, *kinds: EventKind) -> bool:
        events = [event for event in self.events(*kinds) if event.subject.casefold() == name.casefold()]
        return len(events) == 1 and self._from_form(events[0])

    @cached_property
    def form_labels(self) -> list[str]:
        """Type labels that a template applied and nobody has touched since."""
        return [label for label in self.type_labels if self._only_from_form(label, "labeled", "unlabeled")]

    @cached_property
    def typed_by_form_alone(self) -> bool:
        """Every type that the issue has came from its template. The author may still be a maintainer."""
        native = self.snapshot.native_type
        if native and not (
            self.rules.config.native_types and self._only_from_form(native, "typed", "untyped")
        ):
            return False
        return bool(native or self.type_labels) and self.form_labels == self.type_labels

    @property
    def author_is_maintainer(self) -> bool:
        return self.rules.is_maintainer(self.issue.author)

    @property
    def labelled_duplicate(self) -> bool:
        return any(re.fullmatch(r"(\w+\W+)?duplicate", name, re.IGNORECASE) for name in self.issue.labels)

    @property
    def reopened(self) -> bool:
        return bool(self.events("reopened")) or self.snapshot.close_reason == "reopened"

    @property
    def engaged(self) -> bool:
        """Someone other than the reporter took an interest, or the reporter has objected."""
        author = self.issue.author
        return (
            any(not _is_bot(login) and login != author for login in self.snapshot.reactors)
            or any(login not in self.we_added("assigned") for login in self.snapshot.assignees)
            or any(self._engages(event) for event in self.snapshot.events)
        )

    def _engages(self, event: Event) -> bool:
        if self.is_ours(event) or (_is_bot(event.actor) and event.kind != "linked"):
            return False
        if event.actor != self.issue.author or event.kind == "linked":
            return True
        answers_us = self._noted_at is not None and event.at >= self._noted_at
        return event.kind == "commented" and (answers_us or is_appeal(event.subject))

    @cached_property
    def we_closed_at(self) -> datetime | None:
        closes = self.events("closed")
        ours = closes and self.note and self.note.kind == "closed" and self.is_ours(closes[0])
        return closes[0].at if ours else None

    @property
    def closed_by_us(self) -> bool:
        """Our close still stands."""
        return self.we_closed_at is not None and not self.issue.is_open and not self.reopened

    @property
    def appealed(self) -> bool:
        if not self.closed_by_us or self._noted_at is None:
            return False
        asked = (e for e in self.events("commented") if e.at >= self._noted_at and is_appeal(e.subject))
        return any(
            e.actor and (e.actor == self.issue.author or self.rules.is_maintainer(e.actor)) for e in asked
        )

    def as_people_left_it(self) -> Issue:
        """The issue without our own labels and links, so that the action never learns from itself."""
        last = {event.subject.casefold(): event for event in self.events("labeled")}
        theirs = tuple(
            label
            for label in self.issue.labels
            if not self.rules.labels.is_mark(label)
            # With no event in sight, a label on a marked issue may well be ours.
            and not (self.is_ours(last[label.casefold()]) if label.casefold() in last else self.marked)
        )
        # A link of ours can outlive our close, when a person reopens the issue and closes it as fixed.
        links = self.events("marked_duplicate")
        ours = self.our_link or (
            links and self.is_ours(links[-1]) and self.snapshot.close_reason != "duplicate"
        )
        linked = self.issue.duplicate_of if not ours and not self.issue.is_open else None
        return replace(self.issue, labels=theirs, duplicate_of=linked)

    @property
    def our_link(self) -> bool:
        """It stands closed as a duplicate on our word. Unlike `closed_by_us`, this needs no comments."""
        closes = self.events("closed")
        return (
            not self.issue.is_open
            and self.snapshot.close_reason == "duplicate"
            and bool(closes)
            and self.is_ours(closes[-1])
            and not self.reopened
        )

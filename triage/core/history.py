"""What has happened to an issue, derived once from its timeline."""

from __future__ import annotations

import re
from datetime import timedelta
from functools import cached_property

from triage.core.authorship import Authorship, is_bot
from triage.core.comments import is_appeal
from triage.core.models import IssueType, Priority
from triage.core.project import Project
from triage.core.snapshots import EventKind, Snapshot, TimelineEvent

AT_CREATION = timedelta(seconds=60)  # a template's labels are stamped a moment after the issue


class History(Authorship):
    """`maintainers` holds those of the people on this issue who were looked up and have write access."""

    def __init__(
        self, snapshot: Snapshot, project: Project, maintainers: frozenset[str] = frozenset()
    ) -> None:
        super().__init__(snapshot, project)
        self.snapshot = snapshot
        self.maintainers = maintainers

    def was_removed(self, label: str) -> bool:
        removals = (
            event for event in self.events("unlabeled") if event.subject.casefold() == label.casefold()
        )
        return any(self.marked or not self.is_ours(event) for event in removals)

    def has(self, label: str) -> bool:
        return label.casefold() in map(str.casefold, self.snapshot.labels)

    @cached_property
    def type_labels(self) -> list[str]:
        return [label for label in self.snapshot.labels if self.project.labels.is_type(label)]

    @property
    def type(self) -> IssueType | None:
        labels, native = self.project.labels, self.snapshot.native_type
        named = [native and labels.native_as_type(native), *map(labels.as_type, self.type_labels)]
        return next((kind for kind in named if kind), None)

    @property
    def priority(self) -> Priority | None:
        return min(filter(None, map(self.project.labels.as_priority, self.snapshot.labels)), default=None)

    @property
    def has_priority(self) -> bool:
        return any(map(self.project.labels.is_priority, self.snapshot.labels))

    @cached_property
    def we_typed(self) -> bool:
        return bool(self.we_added("typed")) or any(map(self.project.labels.is_type, self.we_added("labeled")))

    @cached_property
    def we_labelled(self) -> bool:
        """An earlier run got as far as writing its verdict."""
        return self.we_typed or any(map(self.project.labels.is_priority, self.we_added("labeled")))

    @property
    def judged_before(self) -> bool:
        return self.we_labelled or self.marked

    def _from_form(self, event: TimelineEvent) -> bool:
        repository = self.project.repository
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
            self.project.config.native_types and self._only_from_form(native, "typed", "untyped")
        ):
            return False
        return bool(native or self.type_labels) and self.form_labels == self.type_labels

    @property
    def author_is_maintainer(self) -> bool:
        return self.issue.author in self.maintainers

    @property
    def labelled_duplicate(self) -> bool:
        return any(re.fullmatch(r"(\w+\W+)?duplicate", name, re.IGNORECASE) for name in self.snapshot.labels)

    @property
    def engaged(self) -> bool:
        """Someone other than the reporter took an interest, or the reporter has objected."""
        author = self.issue.author
        return (
            any(not is_bot(login) and login != author for login in self.snapshot.reactors)
            or any(login not in self.we_added("assigned") for login in self.snapshot.assignees)
            or any(self._engages(event) for event in self.snapshot.events)
        )

    def _engages(self, event: TimelineEvent) -> bool:
        if self.is_ours(event) or (is_bot(event.actor) and event.kind != "linked"):
            return False
        if event.actor != self.issue.author or event.kind == "linked":
            return True
        answers_us = self._noted_at is not None and event.at >= self._noted_at
        return event.kind == "commented" and (answers_us or is_appeal(event.subject))

    @property
    def appellants(self) -> set[str]:
        """Who has answered our close with `/reopen`."""
        if not self.closed_by_us or self._noted_at is None:
            return set()
        asked = (e for e in self.events("commented") if e.at >= self._noted_at and is_appeal(e.subject))
        return {event.actor for event in asked if event.actor}

    @property
    def appealed(self) -> bool:
        return bool(self.appellants & {self.issue.author, *self.maintainers})

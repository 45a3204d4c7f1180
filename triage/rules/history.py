"""What has happened to an issue, derived once from its whole timeline."""

import re
from datetime import datetime
from functools import cached_property

from triage.model.issues import Comment, IssueType, Priority
from triage.model.logins import is_app
from triage.model.timeline import EventKind, FullIssue, TimelineEvent
from triage.model.verdicts import Comparison
from triage.project.labels import LOW_CONFIDENCE
from triage.project.project import Project
from triage.project.waiting_labels import waits_for_reporter
from triage.rules.authorship import AT_CREATION, NEXT_REQUEST, PEOPLE, STAMP_LAG, Actor, Authorship
from triage.rules.comments import BotComment
from triage.text.markdown import asks_to_reopen

_RESPONSES: tuple[EventKind, ...] = ("labeled", "unlabeled", "typed", "prioritised", "assigned", "milestoned")
_NOT_INTEREST = (Actor.FORM, Actor.AUTOMATION, Actor.THE_ACTION)


class History(Authorship):
    """Answers the rules' questions about one issue."""

    def __init__(
        self, snapshot: FullIssue, project: Project, maintainers: frozenset[str] = frozenset()
    ) -> None:
        super().__init__(snapshot, project, maintainers)
        self.snapshot = snapshot

    def after(self, event: TimelineEvent | None) -> tuple[TimelineEvent, ...]:
        """Returns the events after this one, or all. It goes by place, as stamps are only to the second."""
        events = self.snapshot.events
        return events[events.index(event) + 1 :] if event else events

    def comments_by(self, *actors: Actor, after: TimelineEvent | None = None) -> list[TimelineEvent]:
        return [e for e in self.after(after) if e.kind == "commented" and self.actor(e) in actors]

    def edited_since(self, moment: datetime) -> bool:
        """Returns whether its body or its title was edited since then."""
        edits = [self.snapshot.edited_at, *(event.at for event in self.events("renamed"))]
        return any(at and at >= moment for at in edits)

    def original_for(self, compared: Comparison | None) -> int | None:
        """Returns the issue that it may repeat: by the second opinion, or by an earlier comment of ours."""
        if compared:
            return compared.original.issue.number
        return self.pointer.original if self.pointer else None

    # Labels

    def has(self, label: str) -> bool:
        return self.snapshot.has_label(label)

    def labelled_at(self, label: str) -> datetime:
        """Returns when the label last went on, or when the issue was opened if the timeline does not say."""
        times = (event.at for event in self.events("labeled") if event.subject.casefold() == label.casefold())
        return max(times, default=self.issue.created_at)

    def was_removed(self, label: str) -> bool:
        """Returns whether someone other than the action ever removed this label."""
        removals = (e for e in self.events("unlabeled") if e.subject.casefold() == label.casefold())
        return any(self.is_veto(removal) or self.actor(removal) in PEOPLE for removal in removals)

    def is_veto(self, removal: TimelineEvent) -> bool:
        """Returns whether a removal is someone else's, and cannot be from a request that half failed."""
        if removal.actor not in self.accounts:
            return True
        before_triage = self.marked_at is None or removal.at <= self.marked_at
        in_a_later_triage = any(abs(removal.at - unmark.at) <= NEXT_REQUEST for unmark in self.own_unmarks)
        return not (before_triage or in_a_later_triage or self.actor(removal) is Actor.THE_ACTION)

    @property
    def surely_triaged_by_us(self) -> bool:
        """Whether the labels beside the mark cannot be those that a token's owner ticked along with it."""
        if not self.marks or is_app(self.marks[0].actor):
            return True
        first = self.marks[0]
        roles = {self.project.labels.role(event.subject) for event in self._sent_with(first)}
        has_commented = any(comment.at <= first.at for comment in self.bot_comments)
        return has_commented or LOW_CONFIDENCE in roles

    @cached_property
    def type_labels(self) -> list[str]:
        return list(filter(self.project.labels.is_type, self.snapshot.labels))

    @cached_property
    def priority_labels(self) -> list[str]:
        return list(filter(self.project.labels.is_priority, self.snapshot.labels))

    @property
    def type(self) -> IssueType | None:
        labels, native = self.project.labels, self.snapshot.native_type
        named = [native and labels.native_as_type(native), *map(labels.as_type, self.type_labels)]
        named += map(labels.broad_type, self.type_labels)
        return "spam" if "spam" in named else next((kind for kind in named if kind), None)

    @property
    def priority(self) -> Priority | None:
        labels, native = self.project.labels, self.snapshot.native_priority
        levels = [
            native and labels.native_as_priority(native),
            *map(labels.as_priority, self.priority_labels),
        ]
        return min((level for level in levels if level), default=None)

    @cached_property
    def typed_by(self) -> set[Actor | None]:
        """Who set each of the types that it has."""
        return self._who_set(self.type_labels, "typed", self.snapshot.native_type)

    @cached_property
    def prioritised_by(self) -> set[Actor | None]:
        """Who set each of the priorities that it has."""
        return self._who_set(self.priority_labels, "prioritised", self.snapshot.native_priority)

    def _who_set(self, labels: list[str], field_set: EventKind, value: str | None) -> set[Actor | None]:
        actors = {self.set_by("labeled", name) for name in labels}
        if value:
            actors.add(self.set_by(field_set, value))
        return actors

    @property
    def labelled_duplicate(self) -> bool:
        return any(re.fullmatch(r"(\w+\W+)?duplicate", name, re.IGNORECASE) for name in self.snapshot.labels)

    # People

    @property
    def author_is_maintainer(self) -> bool:
        return self.issue.author in self.maintainers

    @property
    def is_a_maintainers_own(self) -> bool:
        return self.issue.author in self._insiders

    @cached_property
    def _insiders(self) -> frozenset[str]:
        """Those who were found to be maintainers, or are shown as belonging to the project."""
        return self.maintainers | self.snapshot.insiders

    @cached_property
    def responses(self) -> list[TimelineEvent]:
        """What maintainers have done here: commented, relabelled or assigned."""
        comments = [event for event in self.comments_by(*PEOPLE) if event.actor in self._insiders]
        changes = [event for event in self.events(*_RESPONSES) if self.actor(event) in PEOPLE]
        return comments + [
            change
            for change in changes
            if not (self._may_be_our_flag(change) or self._may_be_a_forms(change))
        ]

    def _may_be_a_forms(self, event: TimelineEvent) -> bool:
        """Returns whether it came with an outsider's issue, as from a form that has since been changed."""
        is_at_creation = event.at - self.issue.created_at <= AT_CREATION
        return is_at_creation and event.actor == self.issue.author and not self.is_a_maintainers_own

    def _may_be_our_flag(self, event: TimelineEvent) -> bool:
        """Returns whether the action may have done this with no mark, under a personal token."""
        if event.actor not in self.accounts:
            return False
        if event.kind == "labeled":
            return self.project.labels.is_needs_triage(event.subject)
        return event.kind == "unlabeled" and event.subject in self.project.config.waiting_labels

    def has_response_since(self, moment: datetime) -> bool:
        return any(response.at >= moment for response in self.responses)

    @property
    def reporters_texts(self) -> list[str]:
        """The title, the body and the reporter's comments."""
        comments = [event.subject for event in self.comments_by(Actor.REPORTER)]
        return [self.issue.title, self.issue.body, *comments]

    @property
    def touched_at(self) -> datetime:
        """When a person last did anything to it."""
        times = [event.at for event in self.snapshot.events if self.actor(event) in PEOPLE]
        times += [edit.at for edit in self.snapshot.revisions if not self.project.is_automation(edit.editor)]
        return max([self.issue.created_at, *times])

    @property
    def seen_by_maintainer(self) -> bool:
        return self.author_is_maintainer or Actor.MAINTAINER in map(self.actor, self.snapshot.events)

    @property
    def engaged(self) -> bool:
        """Whether someone other than the reporter took an interest, or the reporter has objected."""
        snapshot, author = self.snapshot, self.issue.author
        answers = self.comments_by(Actor.REPORTER, after=self.pointed_in) if self.pointed_in else ()
        return (
            any(login != author and not self.project.is_automation(login) for login in snapshot.reactors)
            or any(self.set_by("assigned", login) not in _NOT_INTEREST for login in snapshot.assignees)
            or bool(answers or self.events("linked"))
            or any(self.actor(event) in (Actor.MAINTAINER, Actor.OTHER_PERSON) for event in snapshot.events)
            or any(asks_to_reopen(comment.subject) for comment in self.comments_by(Actor.REPORTER))
        )

    def comments(self, *actors: Actor) -> tuple[Comment, ...]:
        """Returns these actors' comments, less those that a maintainer has hidden."""
        shown = (event for event in self.comments_by(*actors) if not event.hidden)
        return tuple(
            Comment(event.actor, event.at, event.subject, event.actor in self._insiders) for event in shown
        )

    @property
    def merged_titles(self) -> tuple[str, ...]:
        """The titles of the issues that people, and not the action, closed in its favour."""
        links = (e for e in self.events("marked_duplicate") if e.subject and e.actor not in self.accounts)
        return tuple(dict.fromkeys(e.subject for e in links if self.actor(e) in PEOPLE and not e.undone))

    @property
    def reopened_titles(self) -> tuple[str, ...]:
        """The titles of the issues that were closed in its favour, and have been reopened."""
        return tuple(
            dict.fromkeys(e.subject for e in self.events("marked_duplicate") if e.subject and e.undone)
        )

    @property
    def waits_for_reporter(self) -> bool:
        return self.snapshot.is_open and waits_for_reporter(self.snapshot.labels, self.project.config)

    # The action's comments, and the answers to them

    @cached_property
    def pointed_in(self) -> TimelineEvent | None:
        """The event of our latest comment that names an original."""
        pointers = [event for event, comment in self.bot_comments.items() if comment.original]
        # From before a transfer, its number is that of another repository's issue.
        is_from_here = pointers and pointers[-1].at >= (self.transferred_at or pointers[-1].at)
        return pointers[-1] if is_from_here else None

    @property
    def pointer(self) -> BotComment | None:
        """Our latest comment that names an original."""
        return self.bot_comments[self.pointed_in] if self.pointed_in else None

    @property
    def deferred_at(self) -> datetime | None:
        """When the action was sure that it is a duplicate, and only the hourly limit kept it open."""
        times = [event.at for event, comment in self.bot_comments.items() if comment.note == "deferred"]
        arrived_at = self.transferred_at or self.issue.created_at
        return next((at for at in times if at >= arrived_at), None)

    @property
    def awaits_its_close(self) -> bool:
        """Whether the hourly limit put its close off, and nobody has touched the issue since."""
        if not self.deferred_at:
            return False
        return not (self.engaged or self.reopened or self.edited_since(self.deferred_at))

    @cached_property
    def unfinished_comment(self) -> BotComment | None:
        """A comment of ours that no mark or close follows, because its run was killed."""
        if self.we_closed_at:
            return None
        later = self.after(self.marks[-1] if self.marks else None)
        return next((comment for event, comment in self.bot_comments.items() if event in later), None)

    @cached_property
    def answers_to_close(self) -> list[TimelineEvent]:
        """People's comments since the action closed it."""
        if not (self.closed_by_us and self.pointed_in):
            return []
        return self.comments_by(*PEOPLE, after=self.pointed_in)

    @property
    def appealed(self) -> bool:
        """Whether the reporter or a maintainer has answered our close with `/reopen`."""
        allowed = (e for e in self.answers_to_close if e.actor and self.actor(e) is not Actor.OTHER_PERSON)
        return any(asks_to_reopen(answer.subject) for answer in allowed)

    # Later looks

    def is_unread(self, written_at: datetime) -> bool:
        """Returns whether words came too late for the last triage, whose mark may be stamped after them."""
        if not self.marks:
            return True
        if len(self.marks) > 1:  # a later triage has read what it was started by
            added = (at for at in self.prompted_at if self.marks[-2].at < at <= self.marks[-1].at)
            if written_at == min(added, default=None):
                return False
        return self.is_after(written_at, self.marks[-1].at)

    @staticmethod
    def is_after(moment: datetime, stamp: datetime) -> bool:
        """Returns whether a moment may lie after the change that GitHub stamped so, perhaps late."""
        return moment >= stamp - STAMP_LAG

    @property
    def transferred_at(self) -> datetime | None:
        return max((event.at for event in self.events("transferred")), default=None)

    @property
    def returned_at(self) -> datetime | None:
        """When it was reopened or transferred here, if no triage has followed."""
        events = self.events("reopened", "transferred")
        with_a_mark = {event for mark in self.marks for event in self._sent_with(mark)}
        return max((e.at for e in events if self.is_unread(e.at) and e not in with_a_mark), default=None)

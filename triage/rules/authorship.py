"""Who did it: each change in a timeline gets one actor. When in doubt, a write is not the action's."""

from dataclasses import replace
from datetime import datetime, timedelta
from enum import Enum, auto
from functools import cached_property

from triage.model.issues import Issue
from triage.model.logins import is_app
from triage.model.timeline import EventKind, ListedIssue, TimelineEvent
from triage.project.project import Project
from triage.rules.comments import BotComment, read_marker

AT_CREATION = timedelta(seconds=60)  # a form's labels are stamped a moment after the issue
# A run's writes follow each other within this. It holds its first write back until as long has passed since
# anyone else wrote under its account, so that the two cannot be confused.
RUN_GAP = timedelta(seconds=4)
_OPEN_TO_ALL = ("commented", "linked")  # all else takes triage access, on someone else's issue


class Actor(Enum):
    MAINTAINER = auto()
    REPORTER = auto()
    OTHER_PERSON = auto()
    FORM = auto()
    AUTOMATION = auto()
    THE_ACTION = auto()


PEOPLE = (Actor.MAINTAINER, Actor.REPORTER, Actor.OTHER_PERSON)


class Authorship:
    """Says who made each change on an issue.

    `maintainers` holds those of the people on it who were looked up and have write access.
    """

    def __init__(
        self, listing: ListedIssue, project: Project, maintainers: frozenset[str] = frozenset()
    ) -> None:
        self._listing = listing
        self.issue = listing.issue
        self.project = project
        self.maintainers = maintainers
        self.marks = [event for event in self.events("labeled") if project.labels.is_mark(event.subject)]
        self.marked = bool(self.marks) or project.labels.has_mark(listing.labels)
        self.marked_at = self.marks[0].at if self.marks else None
        # An app that put the mark on was the action then, even if it has another token now.
        account = project.repository.account
        self.accounts = {account, f"{account}[bot]"} if account else set()
        self.accounts |= {mark.actor for mark in self.marks if is_app(mark.actor)}
        self.bot_comments: dict[TimelineEvent, BotComment] = {
            event: comment
            for event in self.events("commented")
            if event.actor in self.accounts and (comment := read_marker(event.subject))
        }

    def events(self, *kinds: EventKind) -> list[TimelineEvent]:
        return [event for event in self._listing.events if event.kind in kinds]

    def actor(self, event: TimelineEvent) -> Actor:
        if event in self._ours:
            return Actor.THE_ACTION
        if self._is_form_stamp(event):
            return Actor.FORM
        if self.project.is_automation(event.actor):
            return Actor.AUTOMATION
        if event.actor == self.issue.author:
            return Actor.REPORTER
        if event.actor in self.maintainers or event.kind not in _OPEN_TO_ALL:
            return Actor.MAINTAINER
        return Actor.OTHER_PERSON

    def set_by(self, kind: EventKind, subject: str) -> Actor | None:
        """Who last added this label, type, priority or assignee. None if the timeline does not show it."""
        wanted = subject.casefold()
        added = [event for event in self.events(kind) if event.subject.casefold() == wanted]
        return self.actor(added[-1]) if added else None

    def we_added(self, *kinds: EventKind) -> list[str]:
        return [event.subject for event in self.events(*kinds) if event in self._ours]

    def _is_form_stamp(self, event: TimelineEvent) -> bool:
        return (
            (event.kind, event.subject.casefold()) in self.project.form_events
            and event.actor == self.issue.author
            and event.at - self.issue.created_at <= AT_CREATION
        )

    @cached_property
    def _ours(self) -> set[TimelineEvent]:
        """Writes by our account that we could have made, in a run that ended in our mark or comment."""
        ours: set[TimelineEvent] = set()
        run: list[TimelineEvent] = []
        announced_close = False
        for event in self._listing.events:
            if event.actor not in self.accounts:
                continue
            if run and (event.at - run[-1].at > RUN_GAP or event.actor != run[-1].actor):
                run = []
            comment = self.bot_comments.get(event)
            if comment or event in self.marks:
                ours.update([event, *self._could_have_made(run)])
                run, announced_close = [], comment is not None and comment.kind == "closed"
            elif announced_close and event.kind in ("closed", "marked_duplicate"):
                ours.add(event)  # however late: a killed run's close is made by the next
            else:
                run.append(event)
        return ours

    def _could_have_made(self, run: list[TimelineEvent]) -> list[TimelineEvent]:
        """Returns the events that a run could have made. It adds one type, priority and assignee at most."""
        labels, config = self.project.labels, self.project.config
        kinds = {"assigned", "closed", "marked_duplicate"}
        if config.native_types:
            kinds |= {"typed", "untyped"}
        if config.native_priority:
            kinds.add("prioritised")
        made: dict[object, TimelineEvent] = {}
        for event in run:
            name = event.subject
            if event.kind in kinds:
                made[event.kind] = event
            elif event.kind == "labeled" and (labels.as_type(name) or labels.as_priority(name)):
                made["type" if labels.as_type(name) else "priority"] = event
            elif event.kind in ("labeled", "unlabeled") and (
                labels.role(name) or labels.is_type(name) or name.casefold() in self.project.configured_labels
            ):
                made[event] = event
        return list(made.values())

    @property
    def reopened(self) -> bool:
        return bool(self.events("reopened")) or self._listing.close_reason == "reopened"

    @property
    def we_closed_at(self) -> datetime | None:
        return next((close.at for close in self.events("closed") if close in self._ours), None)

    @property
    def closed_by_us(self) -> bool:
        """Whether the action closed it, and that close still stands."""
        return self.we_closed_at is not None and not self._listing.is_open and not self.reopened

    def as_people_left_it(self) -> Issue:
        """The issue as evidence: without the action's own work, or a form's guess that nobody checked."""
        listing, labels = self._listing, self.project.labels
        checked = listing.fixed or Actor.MAINTAINER in map(self.actor, listing.events)

        def counts(kind: EventKind, name: str) -> bool:
            actor = self.set_by(kind, name)
            if actor is Actor.FORM:
                return checked or not (kind == "typed" or labels.is_type(name) or labels.is_priority(name))
            # With no event in sight, a label on a marked issue may well be ours.
            return not (labels.is_mark(name) or actor is Actor.THE_ACTION or (actor is None and self.marked))

        theirs = [name for name in listing.labels if counts("labeled", name)]
        native = listing.native_type
        if native and counts("typed", native) and native.casefold() not in map(str.casefold, theirs):
            theirs.append(native)
        # A link of ours can outlive our close, when a person reopens the issue and closes it as fixed.
        links = self.events("marked_duplicate")
        ours = self.closed_by_us or (
            links and links[-1] in self._ours and listing.close_reason != "duplicate"
        )
        return replace(
            self.issue,
            labels=tuple(theirs),
            closed_at=listing.closed_at,
            duplicate_of=None if ours or listing.is_open else listing.duplicate_of,
            fixed=listing.fixed,
        )

"""Who did it: each change in a timeline gets one actor. When in doubt, a write is not the action's.

Other workflows share the action's account, and so does the owner of a personal token. A comment and a close
are known by the comment's marker. All else goes in one request with the mark, and so lies beside its event.
"""

from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta
from enum import Enum, auto
from functools import cached_property

from triage.model.issues import Issue
from triage.model.logins import is_app
from triage.model.timeline import EventKind, FullIssue, ListedIssue, TimelineEvent
from triage.project.project import Project
from triage.rules.comments import BotComment, read_marker

AT_CREATION = timedelta(seconds=60)  # a form's labels are stamped a moment after the issue
# GitHub stamps the events of one request up to this far apart, and lists them in any order.
STAMP_LAG = timedelta(seconds=5)
NEXT_REQUEST = timedelta(minutes=2)  # a run's next request follows within this, also after a rate limit
_NEXT_SWEEP = timedelta(days=7)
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
        self.all_marks = self._mark_events("labeled")
        self.accounts = self._find_accounts()
        self.bot_comments: dict[TimelineEvent, BotComment] = {
            event: comment
            for event in self.events("commented")
            if event.actor in self.accounts and (comment := read_marker(event.subject))
        }
        self.marks = [mark for mark in self.all_marks if not self._was_taken_back(mark)]
        self.marked = bool(self.marks) or project.labels.has_mark(listing.labels)
        self.marked_at = self.marks[0].at if self.marks else None

    def _mark_events(self, kind: EventKind) -> list[TimelineEvent]:
        return [event for event in self.events(kind) if self.project.labels.is_mark(event.subject)]

    def _find_accounts(self) -> set[str]:
        """Returns the token's account, and any other under which the action has worked on this issue."""
        current = self.project.repository.account
        accounts = {current, f"{current}[bot]"} if current else set()
        marked = {mark.actor for mark in self.all_marks}
        closed = {close.actor for close in self.events("closed")} - {self.issue.author}
        with_marker = {event.actor for event in self.events("commented") if read_marker(event.subject)}
        return (accounts | set(filter(is_app, marked)) | (with_marker & (marked | closed))) - {""}

    @cached_property
    def own_unmarks(self) -> list[TimelineEvent]:
        """The action's removals of the mark: before a later triage, or after a request that partly failed."""
        removals = (event for event in self._mark_events("unlabeled") if event.actor in self.accounts)
        return [removal for removal in removals if is_app(removal.actor) or self._had_cause(removal)]

    def _had_cause(self, removal: TimelineEvent) -> bool:
        """Returns whether a run had a reason to take the mark off. If not, the token's owner did it."""
        if any(abs(removal.at - mark.at) <= NEXT_REQUEST for mark in self.all_marks):
            return True
        last_look = max((mark.at for mark in self.all_marks if mark.at < removal.at), default=removal.at)
        earliest = max(last_look - STAMP_LAG, removal.at - _NEXT_SWEEP)
        return any(earliest <= at <= removal.at for at in self.prompted_at)

    @cached_property
    def prompted_at(self) -> tuple[datetime, ...]:
        """When people did what can call for a later look: comments, edits, reopening and transfers."""
        edits = self._listing.revisions[1:] if isinstance(self._listing, FullIssue) else ()
        events = [
            event
            for event in self.events("commented", "reopened", "transferred")
            if event.actor == self.issue.author
            or not (event.actor in self.accounts or self.project.is_automation(event.actor))
        ]
        return (*(edit.at for edit in edits), *(event.at for event in events))

    @cached_property
    def is_interrupted(self) -> bool:
        """Whether a run took the mark off, and did not get to put it on again."""
        removals = self._mark_events("unlabeled")
        is_off = not self.project.labels.has_mark(self._listing.labels)
        # Deleting the label also takes it off, but leaves more additions than removals.
        return is_off and 0 < len(self.all_marks) <= len(removals) and removals[-1] in self.own_unmarks

    def _was_taken_back(self, mark: TimelineEvent) -> bool:
        """Returns whether the issue lacks the mark because the request that added it partly failed."""
        return self.is_interrupted and any(
            abs(removal.at - mark.at) <= NEXT_REQUEST for removal in self.own_unmarks
        )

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
        closes = self._announced_closes()
        ours = {*self.bot_comments, *self.own_unmarks, *closes}
        for mark in self.all_marks:
            if mark.actor in self.accounts:
                ours.update([mark, *self._sent_with(mark)])
        reopening = next(iter(self.events("reopened")), None)
        if closes and reopening and is_app(reopening.actor) and reopening.actor in self.accounts:
            ours.update(self._sent_with(reopening))  # on appeal, perhaps with no mark
        return ours

    def _announced_closes(self) -> list[TimelineEvent]:
        """Returns the closes that a comment of ours announced, however late: a later run may make them."""
        found = []
        for announcement, comment in self.bot_comments.items():
            # A mark with no close before it shows that the action gave the close up.
            given_up_at = min((mark.at for mark in self.marks if mark.at >= announcement.at), default=None)
            for kind in ("closed", "marked_duplicate") if comment.kind == "closed" else ():
                later = (event for event in self.events(kind) if event.at >= announcement.at)
                first = next(later, None)
                is_late = first and given_up_at and first.at > given_up_at + STAMP_LAG
                if first and first.actor in self.accounts and not is_late:
                    found.append(first)
        return found

    def _sent_with(self, mark: TimelineEvent) -> list[TimelineEvent]:
        """Returns the events beside a mark that its request can have made.

        A request sets one type, one priority and one assignee. Of two, it is not known which is ours.
        """
        beside = {
            event: slot
            for event in self._listing.events
            if event.actor == mark.actor
            and abs(event.at - mark.at) <= STAMP_LAG
            and (slot := self.slot(event))
        }
        counts = Counter(beside.values())
        return [event for event, slot in beside.items() if counts[slot] == 1]

    def slot(self, event: TimelineEvent) -> str | None:
        """Returns which part of a triage an event would be, or None if the action never does that."""
        labels, config, name = self.project.labels, self.project.config, event.subject
        if event.kind == "labeled" and labels.as_type(name):
            return "type label"
        if event.kind == "labeled" and labels.as_priority(name):
            return "priority label"
        if event.kind in ("labeled", "unlabeled"):
            is_known = labels.role(name) or labels.is_type(name)
            return (
                f"{event.kind} {name}"
                if is_known or name.casefold() in self.project.configured_labels
                else None
            )
        is_written = {
            "assigned": True,
            "unassigned": bool(self.events("transferred")),
            "reopened": bool(self.bot_comments),
            "typed": labels.native_types,
            "untyped": labels.native_types,
            "prioritised": config.native_priority,
            # Lists of issues show no comments, so there a close is known only by lying beside the mark.
            "closed": self._listing.close_reason == "duplicate" or not isinstance(self._listing, FullIssue),
            "marked_duplicate": True,
        }
        return event.kind if is_written.get(event.kind) else None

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
        links, closes = self.events("marked_duplicate"), self.events("closed")
        ours = (
            self.closed_by_us
            or (closes and closes[-1].actor in self.accounts and is_app(closes[-1].actor))
            or (links and links[-1] in self._ours and listing.close_reason != "duplicate")
        )
        return replace(
            self.issue,
            labels=tuple(theirs),
            closed_at=listing.closed_at,
            duplicate_of=None if ours or listing.is_open else listing.duplicate_of,
            fixed=listing.fixed,
        )

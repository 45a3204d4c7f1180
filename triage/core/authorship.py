"""Which of the changes to an issue were the action's own."""

from dataclasses import replace
from datetime import datetime
from functools import cached_property

from triage.core.comments import read_marker
from triage.core.models import BotComment, Issue
from triage.core.project import Project
from triage.core.snapshots import EventKind, Listing, TimelineEvent

_OUR_KINDS = ("labeled", "unlabeled", "typed", "untyped", "assigned", "closed", "marked_duplicate")


def is_bot(login: str) -> bool:
    return login.endswith("[bot]")


class Authorship:
    def __init__(self, listing: Listing, project: Project) -> None:
        self._listing = listing
        self.issue = listing.issue
        self.project = project
        labels, account = project.labels, project.repository.account
        marks = [event for event in self.events("labeled") if labels.is_mark(event.subject)]
        self.marked = bool(marks) or labels.has_mark(listing.labels)
        self.marked_at = marks[0].at if marks else None

        # Whoever put the mark on was the action then, even if it has another token now.
        trusted = {account, f"{account}[bot]"} if account else set()
        trusted |= {mark.actor for mark in marks if is_bot(mark.actor)}
        self._accounts = trusted | {mark.actor for mark in marks if mark.actor}
        self._notes = {
            event: note
            for event in self.events("commented")
            if event.actor in trusted and (note := read_marker(event.subject))
        }
        self.bot_comment: BotComment | None = next(iter(self._notes.values()), None)
        self._noted_at = next((event.at for event in self._notes), None)

    def events(self, *kinds: EventKind) -> list[TimelineEvent]:
        return [event for event in self._listing.events if event.kind in kinds]

    def is_ours(self, event: TimelineEvent) -> bool:
        """A personal token's owner also acts by hand: only writes up to our mark or comment are ours."""
        if event.kind == "commented":
            return event in self._notes
        if event.actor not in self._accounts or event.kind not in _OUR_KINDS:
            return False
        if event.kind in ("closed", "marked_duplicate") and self._announced_close:
            return True
        return is_bot(event.actor) or any(end and event.at <= end for end in (self.marked_at, self._noted_at))

    def we_added(self, *kinds: EventKind) -> list[str]:
        return [event.subject for event in self.events(*kinds) if self.is_ours(event)]

    @property
    def _announced_close(self) -> bool:
        return self.bot_comment is not None and self.bot_comment.kind == "closed"

    @property
    def reopened(self) -> bool:
        return bool(self.events("reopened")) or self._listing.close_reason == "reopened"

    @cached_property
    def we_closed_at(self) -> datetime | None:
        """Our close follows our comment and comes before our mark. A listing shows only the mark."""
        for close in self.events("closed")[:1]:
            if self.is_ours(close) and (
                self._announced_close or (self.marked_at and close.at <= self.marked_at)
            ):
                return close.at
        return None

    @property
    def closed_by_us(self) -> bool:
        """Our close still stands."""
        return self.we_closed_at is not None and not self._listing.is_open and not self.reopened

    def as_people_left_it(self) -> Issue:
        """The issue without our own labels and links, so that the action never learns from itself."""
        listing = self._listing
        last = {event.subject.casefold(): event for event in self.events("labeled")}
        theirs = tuple(
            label
            for label in listing.labels
            if not self.project.labels.is_mark(label)
            # With no event in sight, a label on a marked issue may well be ours.
            and not (self.is_ours(last[label.casefold()]) if label.casefold() in last else self.marked)
        )
        # A link of ours can outlive our close, when a person reopens the issue and closes it as fixed.
        links = self.events("marked_duplicate")
        ours = self.closed_by_us or (
            links and self.is_ours(links[-1]) and listing.close_reason != "duplicate"
        )
        linked = listing.duplicate_of if not ours and not listing.is_open else None
        return replace(
            self.issue, labels=theirs, closed_at=listing.closed_at, duplicate_of=linked, fixed=listing.fixed
        )

"""The state of one repository, and what people and tokens can do to it."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count

from tests.standins.quirks import Quirks
from triage.model.clock import Clock

BOT = "github-actions[bot]"
PERMISSIONS = {"contents": "read", "issues": "write", "pull-requests": "read"}


class FakeClock(Clock):
    def __init__(self, time=datetime(2027, 1, 5, 8, 3, tzinfo=UTC)):
        self.time = time

    def now(self):
        return self.time

    def sleep(self, seconds):
        self.time += timedelta(seconds=seconds)

    def advance(self, **length):
        self.time += timedelta(**length)


@dataclass
class Token:
    login: str = BOT
    permissions: dict = field(default_factory=PERMISSIONS.copy)
    private_repositories: set = field(default_factory=set)  # the other ones that it may see


@dataclass
class StoredIssue:
    number: int
    title: str
    body: str
    author: str | None
    created_at: datetime
    updated_at: datetime
    closed_at: datetime | None = None
    edited_at: datetime | None = None
    state_reason: str | None = None
    duplicate_of: int | None = None
    type: str | None = None
    priority: str | None = None  # in the Priority field
    locked: bool = False
    broken: bool = False  # GitHub reports an error whenever its timeline is asked for
    revisions: list = field(default_factory=list)  # time, editor and body, oldest first
    labels: list = field(default_factory=list)
    assignees: list = field(default_factory=list)
    reactors: list = field(default_factory=list)
    fixed_files: tuple = ()
    timeline: list = field(default_factory=list)

    @property
    def is_open(self):
        return self.closed_at is None

    @property
    def comments(self):
        return [event["body"] for event in self.timeline if event["kind"] == "IssueComment"]


class World:
    def __init__(self, clock=None, name="acme/widgets"):
        self.clock = clock or Clock()
        self.name = name
        self.id = "R_1"
        self.quirks = Quirks()
        self.issues = {}
        self.pulls = {}  # number -> title; they share the issues' numbers and show up in search
        self.labels = {}  # case-folded name -> details
        self.files = {}
        self.types = []
        self.priorities = []  # the options of the organisation's Priority field
        self.teams = {}
        self.inherited_files = {}  # in the organisation's .github repository
        self.other_repositories = {}  # case-folded OWNER/NAME -> its files
        self.private_repositories = set()  # among those
        self.commits = []  # time, login and paths, oldest first
        self.released_at = None
        self.archived = set()  # label names
        self.archived_as = "refused"  # GitHub does not say how an add fails: or "ignored", or "unlisted"
        self.triagers = set()
        self.writers = {"maintainer"}
        self.assignable = {"maintainer"}
        self.private_members = set()  # writers whom GitHub shows as outsiders
        self.silently_ignored = set()  # listed as assignable, yet never assigned
        self.tokens = {"ghs_made_up_token": Token()}
        self.version = 0  # changes with every write, so that sorted lists can be kept
        self._last_number = 0
        self._ids = count(1)

    def now(self):
        return self.clock.now().replace(microsecond=0)

    def record(self, issue, kind, actor, at=None, **details):
        self.version += 1
        issue.updated_at = max(issue.updated_at, at or self.now())
        at = at or (self.now() if kind == "IssueComment" else self.quirks.stamp(self.now()))
        issue.timeline.append({"kind": kind, "actor": actor, "at": at, **details})

    def shown_timeline(self, issue):
        """With lag, events show late, and come after the comments of the same second."""
        if not self.quirks.lag:
            return issue.timeline
        shown = [event for event in issue.timeline if event["at"] <= self.now()]
        return sorted(shown, key=lambda event: (event["at"], event["kind"] != "IssueComment"))

    def rename_label(self, old, new):
        self.labels[new.casefold()] = self.labels.pop(old.casefold()) | {"name": new}
        for issue in self.issues.values():
            issue.labels = [new if label == old else label for label in issue.labels]
            for event in issue.timeline:
                if event.get("label") == old:
                    event["label"] = new

    def create_label(self, name, colour="ededed", description=None, at=None):
        details = {"name": name, "color": colour, "description": description, "at": at or self.now()}
        if name.casefold() in self.labels:
            return self.labels[name.casefold()]
        return self.labels.setdefault(name.casefold(), details | {"id": f"LA_{next(self._ids)}"})

    def delete_label(self, name, keep_events=None):
        """As a label-sync job does. GitHub does not say whether timelines keep the label's events."""
        del self.labels[name.casefold()]
        if keep_events is None:
            keep_events = self.quirks.keeps_deleted_labels
        for issue in self.issues.values():
            issue.labels = [label for label in issue.labels if label != name]
            issue.timeline = [event for event in issue.timeline if keep_events or event.get("label") != name]

    def commit(self, login, *paths, **ago):
        self.commits.append((self.now() - timedelta(**ago), login, paths))
        self.commits.sort()

    def open(self, title, body="", author="", labels=(), type=None, number=None, at=None, **ago):
        """`labels` and `type` are applied as a form does it. `ago` is such as days=3.

        Unless an author is given, only the first few share one, so that many issues are no flood.
        """
        at = at or self.now() - timedelta(**ago)
        number = number or self._last_number + 1
        if author == "":
            author = "reporter" if number < 10 else f"reporter-{number}"
        self._last_number = max(self._last_number, number)
        issue = self.issues[number] = StoredIssue(number, title, body, author, at, at)
        self.version += 1
        self.label(issue, *labels, by=author, at=at)
        if type:
            self.set_type(issue, type, by=author, at=at)
        return issue

    def open_pull(self, title):
        self._last_number += 1
        self.pulls[self._last_number] = title
        return self._last_number

    def label(self, issue, *names, by="maintainer", at=None):
        named = {label["name"]: label for label in (self.create_label(name, at=at) for name in names)}
        new = [label for name, label in named.items() if name not in issue.labels]
        issue.labels += [label["name"] for label in new]
        for label in self.quirks.in_event_order(new):
            self.record(issue, "LabeledEvent", by, at, label=label["name"])

    def unlabel(self, issue, name, by="maintainer"):
        if name in issue.labels:
            issue.labels.remove(name)
            self.record(issue, "UnlabeledEvent", by, label=name)

    def set_type(self, issue, name, by="maintainer", at=None):
        kind = (
            "IssueTypeRemovedEvent"
            if not name
            else "IssueTypeChangedEvent"
            if issue.type
            else "IssueTypeAddedEvent"
        )
        self.record(issue, kind, by, at, type=name or issue.type)
        issue.type = name

    def set_priority(self, issue, option, by="maintainer"):
        kind = "Removed" if not option else "Changed" if issue.priority else "Added"
        self.record(issue, f"IssueField{kind}Event", by, value=option)
        issue.priority = option

    def assign(self, issue, login, by="maintainer", at=None):
        if login in self.assignable - self.silently_ignored and login not in issue.assignees:
            issue.assignees.append(login)
            self.record(issue, "AssignedEvent", by, at, assignee=login)

    def unassign(self, issue, login, by="maintainer"):
        issue.assignees.remove(login)
        self.record(issue, "UnassignedEvent", by, assignee=login)

    def comment(self, issue, body, by="maintainer", at=None):
        self.record(issue, "IssueComment", by, at, body=body, id=f"IC_{issue.number}_{next(self._ids)}")

    def close(self, issue, reason="COMPLETED", by="maintainer", duplicate_of=None, fixed_files=(), at=None):
        if issue.is_open:
            issue.closed_at, issue.fixed_files = at or self.now(), tuple(fixed_files)
            issue.state_reason, issue.duplicate_of = "DUPLICATE" if duplicate_of else reason, duplicate_of
            self.record(issue, "ClosedEvent", by, at, by_pull=bool(fixed_files))
            if duplicate_of:
                self.record(
                    issue, "MarkedAsDuplicateEvent", by, at, canonical=duplicate_of, duplicate=issue.number
                )
                if duplicate_of in self.issues:  # the original's timeline shows it too
                    self.issues[duplicate_of].timeline.append(issue.timeline[-1])

    def reopen(self, issue, by="maintainer"):
        if not issue.is_open:
            issue.closed_at, issue.state_reason, issue.duplicate_of = None, "REOPENED", None
            self.record(issue, "ReopenedEvent", by)

    def edit(self, issue, body=None, title=None, by=None):
        if title:
            issue.title = title
            self.record(issue, "RenamedTitleEvent", issue.author)
        if body:
            issue.revisions = issue.revisions or [(issue.created_at, issue.author, issue.body)]
            issue.revisions.append((self.now(), by or issue.author, body))
            issue.body, issue.edited_at, issue.updated_at = body, self.now(), self.now()
            self.version += 1

    def delete(self, issue):
        """A transfer looks the same from here: the number and the node id stop resolving."""
        del self.issues[issue.number]
        self.version += 1

    def load(self, tracker, shift=timedelta(0), unlabelled_after=None):
        """Adds a tracker file's issues, moved in time by `shift`. Later ones come as they arrived."""
        for item in tracker.issues:
            issue = self.open(
                item.title, item.body, item.author, number=item.number, at=item.created_at + shift
            )
            if unlabelled_after and issue.created_at > unlabelled_after:
                continue
            self.label(issue, *item.labels, at=issue.created_at)
            for said in tracker.comments.get(item.number, ()):
                if said.created_at + shift <= self.now():
                    self.writers |= {said.author} if said.by_maintainer else set()
                    self.comment(issue, said.body, said.author, said.created_at + shift)
            if item.closed_at and item.closed_at + shift <= self.now():
                fix = tracker.fixes.get(item.number, ())
                self.close(issue, duplicate_of=item.duplicate_of, fixed_files=fix, at=item.closed_at + shift)

    def set_codeowners(self, text):
        """Everyone whom it names gets write access."""
        self.files[".github/CODEOWNERS"] = text
        logins = {word[1:] for word in text.split() if word.startswith("@") and "/" not in word}
        self.assignable |= logins
        self.writers |= logins

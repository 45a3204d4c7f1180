"""A tracker file, standing in for GitHub. It shows each issue with nothing from that issue's future."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from triage.model.issues import Commit, Issue
from triage.model.repository import Label
from triage.model.timeline import Assignable, FullIssue, IssueSummary, ListedIssue, RereadIssue, TimelineEvent
from triage.replay.format import TrackerFile

_RECENT = 2000  # issues over which a label's use is counted


def labels_in(file: TrackerFile) -> tuple[Label, ...]:
    uses = Counter(label for issue in file.issues[-_RECENT:] for label in issue.labels)
    names = sorted({label for issue in file.issues for label in issue.labels})
    return tuple(Label(name, uses=uses[name]) for name in names)


class Replay:
    """The `Tracker` for a file. The `replayed` issues are shown as they arrived."""

    def __init__(self, file: TrackerFile, tree: Sequence[str], replayed: Collection[int]) -> None:
        self.unreadable: dict[int, str] = {}
        self._file = file
        self._issues = {issue.number: issue for issue in file.issues}
        self._tree = tree
        self._replayed = frozenset(replayed)
        self._merged: defaultdict[int | None, list[Issue]] = defaultdict(list)
        for issue in file.issues:
            self._merged[issue.duplicate_of].append(issue)

    def now(self, issue: Issue | None = None) -> datetime:
        return (issue if issue and issue.number in self._replayed else self._file.issues[-1]).created_at

    def survey(self, since: datetime) -> list[IssueSummary]:
        return [
            IssueSummary(issue.number, issue.created_at, updated, issue.is_open, None, issue.labels)
            for issue in self._file.issues
            if (updated := self._file.updated[issue.number]) >= since
        ]

    def unmarked(self, mark: str, since: datetime, until: datetime) -> list[IssueSummary]:
        return []  # a file starts a day before its newest issue

    def open_with(self, labels: Sequence[str]) -> list[IssueSummary]:
        return []  # a file holds none of the action's own labels

    def recently_marked(self, mark: str, since: datetime) -> list[ListedIssue]:
        return []

    def read(self, numbers: Sequence[int]) -> dict[int, FullIssue]:
        found = {}
        for issue in self._known(numbers):
            if issue.number in self._replayed:
                found[issue.number] = self._snapshot(issue.as_it_arrived(), until=issue.created_at)
            else:
                found[issue.number] = self._snapshot(issue, until=None)
        return found

    def read_suspects(self, wanted: Mapping[Issue, Sequence[int]]) -> dict[Issue, list[FullIssue]]:
        return {
            issue: [self._as_seen_by(issue, other) for other in self._known(numbers)]
            for issue, numbers in wanted.items()
        }

    def reread(self, issue: Issue, original: int | None, logins: Sequence[str]) -> RereadIssue:
        other = self._issues.get(original) if original else None
        return RereadIssue(
            snapshot=self.read([issue.number])[issue.number],
            original=self._as_seen_by(issue, other) if other else None,
            people=dict.fromkeys(logins, Assignable()),  # a file does not say who can be assigned
        )

    def _known(self, numbers: Sequence[int]) -> list[Issue]:
        return [self._issues[number] for number in numbers if number in self._issues]

    def _as_seen_by(self, issue: Issue, other: Issue) -> FullIssue:
        """Returns another issue as it stood when a replayed one arrived."""
        if issue.number in self._replayed:
            return self._snapshot(other.as_of(issue.created_at), until=issue.created_at)
        return self._snapshot(other, until=None)

    def _snapshot(self, issue: Issue, until: datetime | None) -> FullIssue:
        """Returns the issue with its comments and merges from before `until`."""
        cut = until and until.replace(second=0, microsecond=0)  # comments may be dated to the minute
        comments = () if until == issue.created_at else self._file.comments.get(issue.number, ())
        comments = tuple(comment for comment in comments if not cut or comment.created_at < cut)
        events = [TimelineEvent("commented", c.created_at, c.author, c.body) for c in comments]
        events += [
            TimelineEvent("marked_duplicate", copy.closed_at, "", copy.title)
            for copy in self._merged.get(issue.number, ())
            if copy.closed_at and (not until or copy.closed_at < until)
        ]
        insiders = {comment.author for comment in comments if comment.by_maintainer}
        if issue.number in self._file.by_maintainers:
            insiders.add(issue.author)
        return FullIssue(
            issue.as_it_arrived(),
            issue.labels,
            closed_at=issue.closed_at,
            close_reason="completed" if issue.fixed else None,
            duplicate_of=issue.duplicate_of,
            fixed=issue.fixed,
            events=tuple(sorted(events, key=lambda event: event.at)),
            insiders=frozenset(insiders),
        )

    def tree(self) -> tuple[Sequence[str], bool]:
        return self._tree, bool(self._tree)

    def fixes(self, numbers: Sequence[int]) -> dict[int, tuple[str, ...]]:
        return {number: self._file.fixes[number] for number in numbers if number in self._file.fixes}

    def commits(self, paths: Sequence[str], newest: int) -> Mapping[str, Sequence[Commit]]:
        return {}

    def is_maintainer(self, login: str) -> None:
        return None

    def team_members(self, team: str) -> None:
        return None

    def has_points(self, reserve: int) -> bool:
        return True

"""A tracker file, standing in for GitHub. It shows each issue with nothing from that issue's future."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from triage.model.issues import Commit, Issue
from triage.model.repository import Label
from triage.model.timeline import Assignable, FullIssue, IssueSummary, RereadIssue, TimelineEvent
from triage.replay.format import TrackerFile

_RECENT = 2000  # issues over which a label's use is counted


def labels_in(file: TrackerFile) -> tuple[Label, ...]:
    uses = Counter(label for issue in file.issues[-_RECENT:] for label in issue.labels)
    names = sorted({label for issue in file.issues for label in issue.labels})
    return tuple(Label(name, uses=uses[name]) for name in names)


class Replay:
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

    def read(self, numbers: Sequence[int]) -> dict[int, FullIssue]:
        issues = (self._issues[number] for number in numbers if number in self._issues)
        return {
            i.number: self._snapshot(i.as_it_arrived(), i.created_at)
            if i.number in self._replayed
            else self._snapshot(i, None)
            for i in issues
        }

    def read_beside(self, issue: Issue, numbers: Sequence[int]) -> dict[int, FullIssue]:
        until = issue.created_at if issue.number in self._replayed else None
        others = (self._issues[number] for number in numbers if number in self._issues)
        return {
            other.number: self._snapshot(other.as_of(until) if until else other, until) for other in others
        }

    def refresh(self, issue: Issue, original: int | None, logins: Sequence[str]) -> RereadIssue:
        return RereadIssue(
            self.read([issue.number])[issue.number],
            self.read_beside(issue, [original]).get(original) if original else None,
            dict.fromkeys(logins, Assignable()),  # a file does not say who can be assigned, or what they hold
        )

    def _snapshot(self, issue: Issue, until: datetime | None) -> FullIssue:
        """With the comments and merges from before `until`. Comments may be dated to the minute."""
        cut = until and until.replace(second=0, microsecond=0)
        comments = () if until == issue.created_at else self._file.comments.get(issue.number, ())
        comments = tuple(comment for comment in comments if not cut or comment.created_at < cut)
        events = [TimelineEvent("commented", c.created_at, c.author, c.body) for c in comments]
        events += [
            TimelineEvent("marked_duplicate", copy.closed_at, "", copy.title)
            for copy in self._merged.get(issue.number, ())
            if copy.closed_at and (not until or copy.closed_at < until)
        ]
        insiders = {comment.author for comment in comments if comment.by_maintainer}
        return FullIssue(
            issue.as_it_arrived(),
            issue.labels,
            closed_at=issue.closed_at,
            close_reason="completed" if issue.fixed else None,
            duplicate_of=issue.duplicate_of,
            fixed=issue.fixed,
            events=tuple(sorted(events, key=lambda event: event.at)),
            insiders=frozenset(
                insiders | ({issue.author} if issue.number in self._file.by_maintainers else set())
            ),
        )

    def tree(self) -> tuple[Sequence[str], bool]:
        return self._tree, bool(self._tree)

    def fixes(self, numbers: Sequence[int]) -> dict[int, tuple[str, ...]]:
        return {number: self._file.fixes[number] for number in numbers if number in self._file.fixes}

    def commits(
        self, paths: Sequence[str], newest: int, soon: Sequence[str] = ()
    ) -> Mapping[str, Sequence[Commit]]:
        return {}

    def is_maintainer(self, login: str) -> None:
        return None

    def team_members(self, team: str) -> None:
        return None

    def has_points(self, reserve: int) -> bool:
        return True

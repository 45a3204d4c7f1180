"""Compares a backtest's records with what the maintainers did, as the tracker file shows it."""

from collections.abc import Iterable, Iterator, Sequence

from triage.evaluate.scorer import Review
from triage.model.issues import Issue, IssueType
from triage.project.labels.vocabulary import Vocabulary
from triage.project.project import Project
from triage.replay.format import TrackerFile
from triage.run.outcome import Record
from triage.search.files.tree import is_source
from triage.text.document import Line, issue_link


class Backtest:
    """A finished replay: the tracker file, and the record of each issue that was replayed."""

    def __init__(self, file: TrackerFile, records: Sequence[Record], project: Project, local: bool) -> None:
        self.file = file
        self.project = project
        self.local = local  # whether the local judge decided, in place of Claude
        self._issues = {issue.number: issue for issue in file.issues}
        self._records = {record.number: record for record in records}
        self.replayed = [(self._issues[record.number], record) for record in records]

    def record(self, review: Review) -> Record:
        return self._records[review.issue.number]

    def link(self, number: int) -> Line:
        """Returns a link to an issue, with its title if the file has the issue."""
        issue = self._issues.get(number)
        return [issue_link(self.project.repository, number, issue.title if issue else "")]

    def fixed_sources(self, issue: Issue) -> set[str]:
        """Returns the source files that the issue's fix changed."""
        return set(filter(is_source, self.file.fixes.get(issue.number, ())))


def type_reviews(backtest: Backtest) -> Iterator[Review]:
    """Reviews the type of each issue that both the maintainers and the judge gave one."""
    labels = backtest.project.labels
    their_types = {issue.number: _type_of(issue, labels) for issue, _ in backtest.replayed}
    they_use_support = "support" in their_types.values()
    for issue, record in backtest.replayed:
        ours, theirs = record.type or record.judged_type, their_types[issue.number]
        if not (ours and theirs):
            continue
        if _share_a_label(ours, theirs, labels):
            ours = theirs
        elif ours == "support" and not they_use_support:
            ours = "question"  # as most projects call it
        yield Review(issue, "type", (ours,), (theirs,), wrong=ours != theirs)


def _type_of(issue: Issue, labels: Vocabulary) -> IssueType | None:
    """Returns the one type that the issue's labels name, or else the one that its finer types belong to."""
    if any(labels.type_of([name]) for name in issue.labels):
        return labels.type_of(issue.labels)
    broad_types = set(map(labels.broad_type, issue.labels)) - {None}
    return broad_types.pop() if len(broad_types) == 1 else None


def _share_a_label(ours: str, theirs: str, labels: Vocabulary) -> bool:
    """Returns whether two types, or two priorities, are written as the same label."""
    return bool(labels.name(ours)) and labels.name(ours) == labels.name(theirs)


def priority_reviews(backtest: Backtest) -> Iterator[Review]:
    """Reviews the priority of each issue that both the maintainers and the judge gave one."""
    labels = backtest.project.labels
    for issue, record in backtest.replayed:
        ours = record.priority or record.judged_priority
        theirs = min(filter(None, map(labels.as_priority, issue.labels)), default=None)
        if not (ours and theirs):
            continue
        if _share_a_label(ours, theirs, labels):
            ours = theirs
        yield Review(issue, "priority", (ours,), (theirs,), wrong=ours != theirs)


def extra_label_reviews(backtest: Backtest) -> Iterator[Review]:
    """Reviews the extra labels of each issue that the judge read and that has any label at all."""
    spellings = {name.casefold(): name for name in backtest.project.labels.extra}

    def extra_among(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted({spellings[key] for key in map(str.casefold, names) if key in spellings}))

    for issue, record in backtest.replayed:
        # Nobody has looked at an issue with no label, so it can prove no label wrong.
        if issue.labels and record.judged_type:
            ours, theirs = extra_among(record.labels_added), extra_among(issue.labels)
            yield Review(issue, "extra labels", ours, theirs, wrong=ours != theirs)


def owner_reviews(backtest: Backtest) -> Iterator[Review]:
    """Compares the owners of the judge's file with those of the fix. One in common makes it right."""
    owners_of = backtest.project.codeowners.owners
    for issue, record in backtest.replayed:
        if paths := backtest.fixed_sources(issue):
            ours = set(owners_of(record.file))
            theirs = {owner for path in paths for owner in owners_of(path)}
            wrong = ours.isdisjoint(theirs) if ours else None
            yield Review(issue, "owner", tuple(sorted(ours)), tuple(sorted(theirs)), wrong=wrong)

"""The local judge: a type from the repository's own labelled issues, with no key and no model call."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from triage.evidence.embedding import Embedder
from triage.evidence.index import IssueIndex
from triage.evidence.similar import Neighbours
from triage.models import Issue, IssueType, Priority


def guess_type(
    issue: Issue,
    neighbours: Neighbours,
    index: IssueIndex,
    embedder: Embedder,
    type_of: Callable[[Sequence[str]], IssueType | None],
) -> tuple[IssueType, float]:
    votes: dict[IssueType, float] = {"bug": 0.1}
    for each in neighbours.alike:
        if kind := type_of(each.issue.labels):
            votes[kind] = votes.get(kind, 0) + each.score**2
    best = max(votes, key=lambda kind: votes[kind])
    return best, votes[best] / (sum(votes.values()) + 0.5)


def guess_priority(issue: Issue, type: IssueType) -> Priority:
    return "p2" if type in ("bug", "feature") else "p3"

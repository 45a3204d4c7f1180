"""Searches for the titles that the model expects an original to have."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace
from datetime import datetime

from triage.model.issues import Issue
from triage.model.verdicts import Similar
from triage.search.issues.embedding import Embedder
from triage.search.issues.index import IssueIndex
from triage.search.issues.similar import find_neighbours

_DEPTH = 40  # hits of each search, many of which the model has seen


def title_queries(issue: Issue, titles: Sequence[str]) -> list[Issue]:
    """Returns each title as an issue without a body, in the place of the one in hand."""
    return [replace(issue, title=title, body="", author="") for title in titles]


def find_by_titles(
    index: IssueIndex,
    embedder: Embedder,
    issue: Issue,
    titles: Sequence[str],
    now: datetime,
    without: Container[int],
) -> list[Similar]:
    """Returns the earlier issues that each title and all together find, the best first."""
    votes: Counter[int] = Counter()
    found: dict[int, Similar] = {}
    for query in title_queries(issue, list(dict.fromkeys([*titles, ". ".join(titles)]))):
        hits = find_neighbours(index, embedder, query, now, _DEPTH).similar
        for rank, hit in enumerate(hits):
            number = hit.issue.number
            if number not in without:
                votes[number] += 1000 // (rank + 2)
                found[number] = max(hit, found.get(number, hit), key=lambda each: each.score)
    return [found[number] for number, _ in votes.most_common()]

"""The issues that were fixed after an open one was reported. The usual search sees only earlier issues."""

from dataclasses import replace
from datetime import datetime

import numpy as np

from triage.core.models import Issue, Similar
from triage.evidence.issues.embedding import Embedder
from triage.evidence.issues.index import IssueIndex
from triage.evidence.issues.likeness import meaning, overlap, profile, profiles
from triage.evidence.issues.postings import column
from triage.evidence.issues.search import best, search

_READ = 20  # candidates that are compared by meaning


def later_fixes(
    index: IssueIndex, embedder: Embedder, issue: Issue, now: datetime, limit: int
) -> list[Similar]:
    """The most alike first, scored as the usual search scores. `now` is after every issue in the index."""
    wanted = (column(index, "fixed") > 0) & (column(index, "closed") > issue.created_at.timestamp())
    if not wanted.any():
        return []
    matches = search(index, replace(issue, created_at=now))
    slots = best(index, (matches.text + matches.opening / 2) * wanted, _READ)
    if not len(slots):
        return []
    query, others = profile(index, embedder, issue), profiles(index, embedder, slots)
    words = np.minimum(1, 2 * overlap(query.phrases, [other.phrases for other in others]))
    scores = (words + np.clip(meaning(query, others, words), 0, 1)) / 2
    chosen = np.argsort(-scores, kind="stable")[:limit]
    return [Similar(index.at(int(slots[at])), float(scores[at])) for at in chosen]

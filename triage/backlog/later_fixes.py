"""The issues that were fixed after an open one was reported. The usual search sees only earlier issues."""

from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from triage.model.issues import Issue
from triage.model.verdicts import Similar
from triage.search.issues.embedding import Embedder
from triage.search.issues.index import IssueIndex
from triage.search.issues.likeness import Profile, meaning, overlap, profiles
from triage.search.issues.postings import column
from triage.search.issues.search import best, search

_READ = 20  # candidates that are compared by meaning


@dataclass(frozen=True)
class LaterFixes:
    index: IssueIndex
    now: datetime  # after every issue in the index
    floor: float = 0  # the share of terms that a candidate must match. Each that does is embedded

    def find(self, issue: Issue, query: Profile, embedder: Embedder, limit: int) -> list[Similar]:
        """Returns the most alike first, scored as the usual search scores."""
        index = self.index
        wanted = (column(index, "fixed") > 0) & (column(index, "closed") > issue.created_at.timestamp())
        if not wanted.any():
            return []
        matches = search(index, replace(issue, created_at=self.now))
        shares = matches.text + matches.opening / 2
        slots = best(index, shares * (wanted & (shares >= self.floor)), _READ)
        if not len(slots):
            return []
        others = profiles(index, embedder, slots)
        words = np.minimum(1, 2 * overlap(query.phrases, [other.phrases for other in others]))
        scores = (words + np.clip(meaning(query, others, words), 0, 1)) / 2
        chosen = np.argsort(-scores, kind="stable")[:limit]
        return [Similar(index.at(int(slots[at])), float(scores[at])) for at in chosen]

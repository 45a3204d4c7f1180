"""The files that a fix of an issue would most likely change."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from pathlib import Path

from triage.evidence.embedding import Embedder
from triage.evidence.index import IssueIndex
from triage.evidence.mentions import FileMention, find_mentions
from triage.evidence.similar import fixed_neighbours
from triage.evidence.text import terms
from triage.evidence.tree import SourceTree
from triage.models import Issue, LikelyFile


class FileFinder:
    def __init__(self, tree: Sequence[str], checkout: Path | None = None) -> None:
        self._tree = SourceTree(tree)
        self._by_term: dict[str, list[int]] = defaultdict(list)
        for file, topic in enumerate(self._tree.topics):
            for term in set(terms(topic)):
                self._by_term[term].append(file)

    def likely_files(
        self,
        issue: Issue,
        index: IssueIndex,
        embedder: Embedder,
        now: datetime,
        fixes: Callable[[Sequence[int]], Mapping[int, Sequence[str]]],
        limit: int = 30,
    ) -> list[LikelyFile]:
        tree = self._tree
        if not tree.paths:
            return []
        reasons: dict[int, Counter[str]] = defaultdict(Counter)
        mentions = find_mentions(f"{issue.title}\n{index.own_words(issue)}")
        for weight, found in (3, mentions.frames), (2, mentions.files):
            for mention in found:
                if isinstance(mention, FileMention):
                    for file, share in tree.files_at(mention).items():
                        reasons[file]["named in the issue"] += int(1000 * weight * share)
        for term in set(terms(issue.title)):
            for file in (files := self._by_term.get(term, [])):
                reasons[file]["its path has words of the issue"] += int(500 / math.sqrt(len(files)))
        alike = fixed_neighbours(index, embedder, issue, now, 30)
        changed = fixes([each.issue.number for each in alike]) if alike else {}
        for each in alike:
            paths = changed.get(each.issue.number, ())
            for path in paths:
                if path in tree.position:
                    vote = int(1000 * each.score**3 / math.sqrt(len(paths)))
                    reasons[tree.position[path]][f"changed by the fix of #{each.issue.number}"] += vote
        best = sorted(reasons.items(), key=lambda item: (-item[1].total(), item[0]))[:limit]
        return [
            LikelyFile(tree.paths[file], why.total() / (why.total() + 1000), why.most_common(1)[0][0])
            for file, why in best
        ]

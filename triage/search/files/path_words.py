"""Search over the words in paths."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise

import numpy as np

from triage.model.issues import Issue
from triage.search.files.tree import SourceTree, meaningful
from triage.search.issues.index import IssueIndex
from triage.search.issues.postings import Floats, Postings, Slots
from triage.search.issues.search import search
from triage.search.terms import terms

_WORD = re.compile(r"[A-Z]?[a-z]+\d*|[A-Z]+(?![a-z])\d*|[^\W_]+")
_LIBRARY = re.compile(r"\blib(?=[a-z]{3})(?!rar)")  # people call libfoo foo


def path_terms(text: str) -> list[str]:
    """One term for each word, in order, however the words are joined."""
    return terms(" ".join(_WORD.findall(_LIBRARY.sub("", text))))


def rarities(index: IssueIndex, issue: Issue, words: Iterable[str]) -> dict[str, float]:
    """From 1 for a word that no earlier issue has to 0 for one in all of them, like the project's name."""
    keys, earlier = list(words), search(index, issue).earlier
    scale = math.log(int(earlier.sum()) + 2)
    found = zip(keys, Postings(index, keys, earlier).frequencies.tolist(), strict=True)
    return {key: 1 - math.log(issues + 1) / scale for key, issues in found}


class _Field:
    """The terms of one part of each path. Many files share a part, so each is analysed once."""

    def __init__(self, parts: Iterable[str]) -> None:
        distinct: dict[str, int] = {}
        self._part = np.array([distinct.setdefault(part, len(distinct)) for part in parts], dtype=np.intp)
        self.having: dict[str, list[int]] = defaultdict(list)
        for at, part in enumerate(distinct):
            for term in dict.fromkeys(path_terms(part)):
                self.having[term].append(at)
        self._files = np.bincount(self._part)
        term_of = np.repeat(np.arange(len(self.having)), [len(parts) for parts in self.having.values()])
        part_of = np.array([at for parts in self.having.values() for at in parts], dtype=np.intp)
        idf = np.log((len(self._part) + 1) / (np.bincount(term_of, self._files[part_of]) + 0.5))
        self._idf = dict(zip(self.having, idf.tolist(), strict=True))
        self.length = np.bincount(part_of, idf[term_of], len(distinct))[self._part]

    def scores(self, query: Mapping[str, float]) -> Floats:
        known = [term for term in query if term in self.having]
        parts = np.array([at for term in known for at in self.having[term]], dtype=np.intp)
        weights = np.repeat([query[t] * self._idf[t] for t in known], [len(self.having[t]) for t in known])
        return np.bincount(parts, weights, len(self._files)).astype(float)[self._part]


class PathWords:
    def __init__(self, tree: SourceTree) -> None:
        self._tree = tree
        self._names = _Field(tree.topics)
        self._folders = _Field("/".join(meaningful(folder)) for folder in tree.folders)
        self._scale = math.log(len(tree.paths) + 2)
        self._pairs: dict[int, frozenset[tuple[str, str]]] = {}

    def knows(self, term: str) -> bool:
        return term in self._names.having or term in self._folders.having

    def scores(self, query: Mapping[str, float]) -> Floats:
        """TF-IDF over folders and name, as a share of the best."""
        length = np.sqrt(self._names.length + self._folders.length / 2 + 3)
        scores: Floats = (self._names.scores(query) + self._folders.scores(query) / 2) / length
        return scores / (scores.max() or 1)

    def name_share(self, words: Iterable[str]) -> Floats:
        """How much of each file's name is among `words`."""
        return self._names.scores(dict.fromkeys(words, 1)) / np.maximum(self._names.length, 1e-9)

    def whole_name(self, words: Iterable[str]) -> Floats:
        """How distinctive each file's name is, if all of it is among `words`."""
        return np.where(self.name_share(words) > 0.99, self._names.length / self._scale, 0)

    def phrases(self, words: list[str], files: Slots) -> Floats:
        """Two words in a row that are also in a row in a path. One that many of `files` have counts less."""
        pairs = set(pairwise(words))
        shared = [sorted(self._pairs_of(file) & pairs) for file in files.tolist()]
        count = Counter(pair for each in shared for pair in each)
        return np.array([sum(1 / count[pair] ** 0.5 for pair in each) for each in shared], dtype=float)

    def _pairs_of(self, file: int) -> frozenset[tuple[str, str]]:
        if file not in self._pairs:
            tail = (*meaningful(self._tree.folders[file])[-2:], self._tree.stems[file])
            self._pairs[file] = frozenset(pairwise(path_terms("/".join(tail))))
        return self._pairs[file]

"""Scores files by the words that their paths share with an issue."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise

import numpy as np

from triage.model.issues import Issue
from triage.search.files.tree import SourceTree, meaningful_folders
from triage.search.issues.index import IssueIndex
from triage.search.issues.postings import Floats, Postings, Slots
from triage.search.issues.search import search
from triage.search.terms import terms

_WORD = re.compile(r"[A-Z]?[a-z]+\d*|[A-Z]+(?![a-z])\d*|[^\W_]+")
_LIBRARY = re.compile(r"\blib(?=[a-z]{3})(?!rar)")  # people call libfoo foo


def path_terms(text: str) -> list[str]:
    """Returns one term for each word, in order, however the words are joined."""
    return terms(" ".join(_WORD.findall(_LIBRARY.sub("", text))))


def rarities(index: IssueIndex, issue: Issue, words: Iterable[str]) -> dict[str, float]:
    """Returns each word's rarity: 1 if no earlier issue has it, near 0 if all do, like the project's name."""
    keys, earlier = list(words), search(index, issue).earlier
    scale = math.log(int(earlier.sum()) + 2)
    found = zip(keys, Postings(index, keys, earlier).frequencies.tolist(), strict=True)
    return {key: 1 - math.log(issues + 1) / scale for key, issues in found}


class _PathPartIndex:
    """The terms in one part of each path, its name or its folder. A shared part is analysed once."""

    def __init__(self, parts: Iterable[str]) -> None:
        distinct: dict[str, int] = {}
        # By file, the position of its part among the distinct ones.
        self._part = np.array([distinct.setdefault(part, len(distinct)) for part in parts], dtype=np.intp)
        self.parts_with: dict[str, list[int]] = defaultdict(list)
        for at, part in enumerate(distinct):
            for term in dict.fromkeys(path_terms(part)):
                self.parts_with[term].append(at)
        self._files = np.bincount(self._part)
        term_of = np.repeat(
            np.arange(len(self.parts_with)), [len(parts) for parts in self.parts_with.values()]
        )
        part_of = np.array([at for parts in self.parts_with.values() for at in parts], dtype=np.intp)
        idf = np.log((len(self._part) + 1) / (np.bincount(term_of, self._files[part_of]) + 0.5))
        self._idf = dict(zip(self.parts_with, idf.tolist(), strict=True))
        # By file, the summed rarity of its terms.
        self.length = np.bincount(part_of, idf[term_of], len(distinct))[self._part]

    def scores(self, query: Mapping[str, float]) -> Floats:
        """Returns, by file, the sum of the query's weights for its terms, each times the term's rarity."""
        known = [term for term in query if term in self.parts_with]
        parts = np.array([at for term in known for at in self.parts_with[term]], dtype=np.intp)
        weights = np.repeat(
            [query[t] * self._idf[t] for t in known], [len(self.parts_with[t]) for t in known]
        )
        return np.bincount(parts, weights, len(self._files)).astype(float)[self._part]


class PathWords:
    """An index of the words in a tree's paths. Its scores are arrays by file."""

    def __init__(self, tree: SourceTree) -> None:
        self._tree = tree
        self._names = _PathPartIndex(tree.topics)
        self._folders = _PathPartIndex("/".join(meaningful_folders(folder)) for folder in tree.folders)
        self._scale = math.log(len(tree.paths) + 2)
        self._pairs: dict[int, frozenset[tuple[str, str]]] = {}

    def knows(self, term: str) -> bool:
        return term in self._names.parts_with or term in self._folders.parts_with

    def scores(self, query: Mapping[str, float]) -> Floats:
        """Returns TF-IDF over folders and name, as a share of the best."""
        length = np.sqrt(self._names.length + self._folders.length / 2 + 3)
        scores: Floats = (self._names.scores(query) + self._folders.scores(query) / 2) / length
        return scores / (scores.max() or 1)

    def name_share(self, words: Iterable[str]) -> Floats:
        """Returns how much of each file's name is among `words`."""
        return self._names.scores(dict.fromkeys(words, 1)) / np.maximum(self._names.length, 1e-9)

    def whole_name(self, words: Iterable[str]) -> Floats:
        """Returns how distinctive each file's name is, or 0 unless all of it is among `words`."""
        return np.where(self.name_share(words) > 0.99, self._names.length / self._scale, 0)

    def phrases(self, words: list[str], files: Slots) -> Floats:
        """Scores `files` by the pairs of neighbouring `words` in their paths. A common pair counts less."""
        pairs = set(pairwise(words))
        shared = [sorted(self._pairs_of(file) & pairs) for file in files.tolist()]
        count = Counter(pair for each in shared for pair in each)
        return np.array([sum(1 / count[pair] ** 0.5 for pair in each) for each in shared], dtype=float)

    def _pairs_of(self, file: int) -> frozenset[tuple[str, str]]:
        if file not in self._pairs:
            tail = (*meaningful_folders(self._tree.folders[file])[-2:], self._tree.stems[file])
            self._pairs[file] = frozenset(pairwise(path_terms("/".join(tail))))
        return self._pairs[file]

"""Ranks the files that a fix of an issue would most likely change."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path

import numpy as np

from triage.model.issues import Issue
from triage.model.verdicts import LikelyFile
from triage.search.files.signals import MAX_FIXES, FileCandidates, FileSignals, Fixes
from triage.search.files.tree import SourceTree
from triage.search.issues.embedding import Embedder
from triage.search.issues.index import IssueIndex
from triage.search.issues.postings import Floats
from triage.search.issues.similar import fixed_neighbour_numbers

WEIGHTS_FILE = Path(__file__).with_name("weights.json")  # written by benchmarks/fit_files.py
# Not refitted: a checkout already holds the fixes of past issues, which would flatter it.
CONTENT_WEIGHTS = {"contents": 2.2}

_AREA_WEIGHT = 0.3  # several likely files in one area make each other likelier
_ENOUGH_FIXES = 20
# The reason that is shown for a file, by the signals behind it. A mention always wins.
_MENTIONED = {"frame": "in a stack trace", "path": "named in the issue"}
_REASONS = {
    ("page",): "its page is linked in the issue",
    ("symbol", "namesake"): "its name is in the issue",
    ("words", "whole_name", "quoted_name", "phrases"): "its path has words of the issue",
    ("votes", "same_subject"): "changed by the fix of #{}",
    ("contents",): "its contents have words of the issue",
}


class FileFinder:
    """Ranks the files of one tree. A checkout, if there is one, is read at the first issue."""

    def __init__(self, tree: Sequence[str], checkout: Path | None = None) -> None:
        self._tree = SourceTree(tree)
        self._signals = FileSignals(self._tree, checkout)
        self._weights: dict[str, float] = json.loads(WEIGHTS_FILE.read_bytes()) | CONTENT_WEIGHTS

    def fixes_wanted(self, issue: Issue, index: IssueIndex, now: datetime) -> list[int]:
        """Returns the numbers that `likely_files` would pass to `fixes`, without embedding anything."""
        return fixed_neighbour_numbers(index, issue, now, MAX_FIXES) if self._tree.paths else []

    def likely_files(
        self,
        issue: Issue,
        index: IssueIndex,
        embedder: Embedder,
        now: datetime,
        fixes: Fixes,
        limit: int = 30,
    ) -> list[LikelyFile]:
        """Returns the files, best first. Calls `fixes` at most once, for issues that were fixed by `now`."""
        if not self._tree.paths:
            return []
        found = self._signals.measure(issue, index, embedder, now, fixes)
        if not len(found.files):
            return []
        scores, reasons = chances(found, self._weights), _reasons(found, self._weights)
        return [
            LikelyFile(self._tree.paths[found.files[at]], float(scores[at]), reasons[at])
            for at in np.argsort(-scores, kind="stable")[:limit]
        ]


def chances(found: FileCandidates, weights: Mapping[str, float]) -> Floats:
    """Returns each candidate's chance. What they leave of 1 is the chance that the fix lies elsewhere."""
    scores = _weighed(found, weights, list(found.signals))
    odds = np.exp(scores - scores.max())
    scores += _AREA_WEIGHT * np.log(np.bincount(found.areas, odds)[found.areas] / odds.sum())
    if found.precedents < _ENOUGH_FIXES:
        # The weights were fitted on long histories. Without one, what the reporter points at comes first.
        pointed = np.maximum(1.001 * found.signals["frame"], found.signals["path"])
        if pointed.any():
            first = pointed == pointed.max()
            scores[first] += max(0, scores.max() - scores[first].max() + 0.5)
    total = np.logaddexp.reduce(scores, initial=weights["elsewhere"])
    shares: Floats = np.exp(scores - total)
    return shares


def _weighed(found: FileCandidates, weights: Mapping[str, float], names: Sequence[str]) -> Floats:
    scores: Floats = np.dot([weights[name] for name in names], [found.signals[name] for name in names])
    return scores


def _reasons(found: FileCandidates, weights: Mapping[str, float]) -> list[str]:
    """Returns why each candidate is listed: that it was mentioned, or else its weightiest evidence."""
    texts = [*_MENTIONED.values(), *_REASONS.values()]
    strengths = [np.where(found.signals[name] > 0, np.inf, 0) for name in _MENTIONED]
    strengths += [_weighed(found, weights, names) for names in _REASONS]
    chosen = zip(np.argmax(strengths, axis=0).tolist(), found.fixed_by.tolist(), strict=True)
    return [texts[kind].format(number) for kind, number in chosen]

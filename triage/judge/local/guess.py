"""Guesses a type from the wording and the repository's habits, and a priority from a few words.

`benchmarks/fit_types.py` fits the weights, so that the confidence is a probability.
"""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from triage.judge.local.wording import nearness, wording_features
from triage.model.issues import Issue, IssueType, Priority
from triage.search.issues.embedding import Embedder
from triage.search.issues.habits import KINDS, USUAL_SHARES, Habits
from triage.search.issues.postings import Floats
from triage.search.issues.ranking import weighted_sum
from triage.text.cleaning import clean, visible

WEIGHTS_FILE = Path(__file__).with_name("types.json")
WEIGHTS: dict[str, dict[str, float]] = json.loads(WEIGHTS_FILE.read_text())

_SURE = 0.7
_CAUTION = 0.85  # weights fitted on some trackers are overconfident on others
_SEVERE = re.compile(
    r"\b(?:crash|panic|segfault|segmentation fault|data loss|corrupt|deadlock|hangs?\b|regression|vulnerab)"
    r"|崩溃|クラッシュ|падает"
)


@dataclass(frozen=True, slots=True)
class TypeFeatures:
    """The features that decide a type. Each array has one value for each of `KINDS`."""

    wording: dict[str, Floats]
    habits: dict[str, Floats]
    labelled: Floats  # how many earlier issues have the type


def guess_type(issue: Issue, habits: Habits, embedder: Embedder) -> tuple[IssueType, float]:
    """Returns the likeliest type, with its probability."""
    near, votes = nearness(embedder, habits.profile), habits.votes
    like_spam = near["spam"] - max(value for kind, value in near.items() if kind != "spam")
    spam = max(0.3 + 1.5 * like_spam, votes["spam"] / (sum(votes.values()) + 0.2))
    if spam > 0.55:
        return "spam", min(spam, 0.95)
    kind, confidence = weigh(type_features(issue, habits, near), WEIGHTS)
    if kind == "question" and near["support"] + votes["support"] > near["question"] + votes["question"]:
        return "support", confidence
    return kind, confidence


def type_features(issue: Issue, habits: Habits, near: dict[IssueType, float]) -> TypeFeatures:
    wording = wording_features(visible(issue.title), habits.opening, near)
    return TypeFeatures(wording=wording, habits=habits.features, labelled=habits.labelled)


def weigh(clues: TypeFeatures, weights: dict[str, dict[str, float]]) -> tuple[IssueType, float]:
    """Returns the likeliest of `KINDS`. The more issues are labelled, the less the wording alone decides."""
    by_wording = weighted_sum(
        clues.wording | {"recent": np.log(USUAL_SHARES)}, weights["wording"], len(KINDS)
    )
    by_both = weighted_sum(clues.wording | clues.habits, weights["both"], len(KINDS))
    experience = float(clues.labelled.sum() / (clues.labelled.sum() + 20))

    # Habits say nothing about a type that the repository does not label.
    kind, confidence = _likeliest(by_wording)
    if confidence > _SURE and not clues.labelled[KINDS.index(kind)]:
        return kind, confidence * (1 - experience / 3)
    return _likeliest((1 - experience) * by_wording + experience * _CAUTION * by_both)


def guess_priority(issue: Issue, type: IssueType) -> Priority:
    """Returns p1 for a bug that sounds severe, p2 for other bugs and for features, and else p3."""
    if type == "bug" and _SEVERE.search(f"{visible(issue.title)}\n{clean(issue.body)[:2000]}".lower()):
        return "p1"
    return "p2" if type in ("bug", "feature") else "p3"


def _likeliest(scores: Floats) -> tuple[IssueType, float]:
    """Returns the type with the highest score, and its softmax probability."""
    return KINDS[int(scores.argmax())], float(1 / np.exp(scores - scores.max()).sum())

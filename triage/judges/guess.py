"""The local judge's guesses: a type from the wording and the repository's habits, and a plain priority.

`benchmarks/fit_types.py` fits the weights, so that the confidence is a probability.
"""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from triage.evidence.embedding import Embedder
from triage.evidence.index import IssueIndex
from triage.evidence.likeness import profile
from triage.evidence.ranking import weighted_sum
from triage.evidence.search import Floats
from triage.evidence.similar import Neighbours
from triage.evidence.text import clean, prose, visible
from triage.judges.habits import KINDS, USUAL_SHARES, Habits, TypeOf
from triage.judges.wording import nearness, wording_features
from triage.models import Issue, IssueType, Priority

WEIGHTS_FILE = Path(__file__).with_name("types.json")
WEIGHTS: dict[str, dict[str, float]] = json.loads(WEIGHTS_FILE.read_text())

_SURE = 0.7
_CAUTION = 0.85  # weights fitted on some trackers are overconfident on others
_SEVERE = re.compile(
    r"\b(?:crash|panic|segfault|segmentation fault|data loss|corrupt|deadlock|hangs?\b|regression|vulnerab)"
    r"|崩溃|クラッシュ|падает"
)


@dataclass(frozen=True, slots=True)
class Clues:
    """Arrays with one value for each of `KINDS`."""

    wording: dict[str, Floats]
    habits: dict[str, Floats]
    labelled: Floats  # how many earlier issues have the type


def guess_type(
    issue: Issue, neighbours: Neighbours, index: IssueIndex, embedder: Embedder, type_of: TypeOf
) -> tuple[IssueType, float]:
    near = nearness(embedder, profile(index, embedder, issue))
    votes: dict[IssueType | None, float] = dict.fromkeys(("question", "support", "spam"), 0)
    for each in neighbours.alike:
        label = type_of(each.issue.labels)
        votes[label] = votes.get(label, 0) + each.score**4

    like_spam = near["spam"] - max(value for kind, value in near.items() if kind != "spam")
    spam = max(0.3 + 1.5 * like_spam, votes["spam"] / (sum(votes.values()) + 0.2))
    if spam > 0.55:
        return "spam", min(spam, 0.95)
    kind, confidence = weigh(gather_clues(issue, neighbours, index, embedder, type_of), WEIGHTS)
    if kind == "question" and near["support"] + votes["support"] > near["question"] + votes["question"]:
        return "support", confidence
    return kind, confidence


def gather_clues(
    issue: Issue, neighbours: Neighbours, index: IssueIndex, embedder: Embedder, type_of: TypeOf
) -> Clues:
    habits = Habits(index, issue, type_of)
    near = nearness(embedder, profile(index, embedder, issue))
    wording = wording_features(visible(issue.title), prose(index.own_words(issue))[:1000], near)
    return Clues(wording, habits.features(neighbours.alike), habits.counts)


def weigh(clues: Clues, weights: dict[str, dict[str, float]]) -> tuple[IssueType, float]:
    """The likeliest of `KINDS`. The more issues are labelled, the less the wording alone decides."""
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
    if type == "bug" and _SEVERE.search(f"{visible(issue.title)}\n{clean(issue.body)[:2000]}".lower()):
        return "p1"
    return "p2" if type in ("bug", "feature") else "p3"


def _likeliest(scores: Floats) -> tuple[IssueType, float]:
    return KINDS[int(scores.argmax())], float(1 / np.exp(scores - scores.max()).sum())

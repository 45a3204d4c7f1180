"""Earlier issues that are like a new one."""

from __future__ import annotations

import math
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from triage.evidence.embedding import Embedder
from triage.evidence.index import IssueIndex
from triage.evidence.search import text_scores
from triage.evidence.text import visible
from triage.models import Issue, Similar


@dataclass(frozen=True, slots=True)
class Neighbours:
    similar: tuple[Similar, ...] = ()  # the ten best duplicate candidates
    alike: tuple[Similar, ...] = ()  # a wider pool, by likeness alone


def _alike(index, embedder, issue, now, scores, limit):  # type: ignore[no-untyped-def]
    found = []
    for slot in np.argsort(-scores, kind="stable")[:limit]:
        if scores[slot] > 0:
            other = index.at(slot).as_of(now)
            cosine = float(embedder.embed(visible(issue.title)) @ embedder.embed(visible(other.title)))
            found.append(Similar(other, (float(scores[slot] / scores.max()) + max(0, min(1, cosine))) / 2))
    return sorted(found, key=lambda each: -each.score)


def find_neighbours(index: IssueIndex, embedder: Embedder, issue: Issue, now: datetime) -> Neighbours:
    alike = _alike(index, embedder, issue, now, text_scores(index, issue, now), 50)
    similar: dict[int, Similar] = {}
    for each in sorted(alike, key=lambda each: -math.log(each.score) - 0.2 * each.issue.is_open):
        original = index.get(each.issue.duplicate_of or 0)
        other = original.as_of(now) if original and original.order < issue.order else each.issue
        similar.setdefault(other.number, Similar(other, each.score))
    return Neighbours(tuple(similar.values())[:10], tuple(alike))


def fixed_neighbours(
    index: IssueIndex, embedder: Embedder, issue: Issue, now: datetime, limit: int
) -> list[Similar]:
    """The most alike earlier issues that a change had fixed by `now`."""
    fixed = (np.array(index.columns["fixed"]) > 0) & (np.array(index.columns["closed"]) <= now.timestamp())
    return _alike(index, embedder, issue, now, text_scores(index, issue, now) * fixed, limit)

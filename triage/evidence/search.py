"""Term search over the tracker as it stood when an issue arrived."""

from __future__ import annotations

from collections import Counter
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from triage.evidence.index import IN_TITLE, INDEXED_CHARACTERS, MAX_COUNT, SLOT_SHIFT, IssueIndex
from triage.evidence.text import terms, visible
from triage.models import Issue


def text_scores(index: IssueIndex, issue: Issue, now: datetime) -> NDArray[np.float64]:
    created, number, length = (np.array(index.columns[name]) for name in ("created", "number", "length"))
    time = issue.created_at.timestamp()
    earlier = (created < time) | ((created == time) & (number < issue.number))
    scores = np.zeros(len(created))
    if not earlier.any():
        return scores
    counts = Counter(terms(index.own_words(issue)[:INDEXED_CHARACTERS]) + 3 * terms(visible(issue.title)))
    raw = [index.postings(term) for term in counts]
    entries = np.frombuffer(b"".join(raw), np.uint32)
    term = np.repeat(np.arange(len(raw)), [len(each) // 4 for each in raw])
    keep = earlier[entries >> SLOT_SHIFT]
    entries, term = entries[keep], term[keep]
    slot = entries >> SLOT_SHIFT
    idf = np.log((earlier.sum() + 1) / (np.bincount(term, minlength=len(raw)) + 0.5))
    weight = (1 + np.log(list(counts.values()))) * idf**2
    tf = (entries & MAX_COUNT) + 3.0 * (entries & IN_TITLE > 0)
    norm = 0.3 + 0.9 * length / max(length[earlier].mean(), 1)
    return scores + np.bincount(slot, weight[term] * tf / (tf + norm[slot]), len(created))

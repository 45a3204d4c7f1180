"""What the repository's own labelled issues say about a new issue's type. Counted, never trained."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from triage.model.issues import Issue, IssueType
from triage.model.verdicts import Similar
from triage.search.issues.embedding import Embedder
from triage.search.issues.index import IssueIndex, author_key
from triage.search.issues.likeness import Profile, profile
from triage.search.issues.postings import Floats, Postings, Slots, column
from triage.search.issues.search import search
from triage.search.issues.templates import form_key
from triage.search.terms import terms
from triage.text.cleaning import prose, visible

TypeOf = Callable[[Sequence[str]], IssueType | None]

# Few trackers tell support from questions, or keep their spam, so these four are what can be learnt.
KINDS: tuple[IssueType, ...] = ("bug", "feature", "docs", "question")
USUAL_SHARES = np.array([0.4, 0.3, 0.08, 0.22])
_CODES: dict[IssueType | None, int] = {"bug": 0, "feature": 1, "docs": 2, "question": 3, "support": 3}
_UNLABELLED = len(KINDS)


@dataclass(frozen=True, slots=True)
class Habits:
    """All that the local judge knows of an issue. Arrays have one value for each of `KINDS`."""

    opening: str  # the first of the reporter's own sentences
    profile: Profile
    features: dict[str, Floats]  # log odds
    labelled: Floats  # how many earlier issues have the type
    votes: dict[IssueType | None, float]  # the types of the most alike issues


def find_habits(
    index: IssueIndex, embedder: Embedder, issue: Issue, alike: Sequence[Similar], type_of: TypeOf
) -> Habits:
    votes: dict[IssueType | None, float] = dict.fromkeys(("question", "support", "spam"), 0)
    for each in alike:
        kind = type_of(each.issue.labels)
        votes[kind] = votes.get(kind, 0) + each.score**4
    earlier, opening = _Labelled(index, issue, type_of), prose(index.own_words(issue))[:1000]
    return Habits(opening, profile(index, embedder, issue), earlier.features(alike), earlier.counts, votes)


class _Labelled:
    """The labelled issues before `issue`. Every array has one value for each of `KINDS`."""

    def __init__(self, index: IssueIndex, issue: Issue, type_of: TypeOf) -> None:
        self._index, self._issue = index, issue
        self._earlier = search(index, issue).earlier
        self._codes = np.where(self._earlier, _codes(index, type_of), _UNLABELLED)
        labelled = np.flatnonzero(self._codes != _UNLABELLED)
        self._labelled = labelled[np.argsort(column(index, "created")[labelled], kind="stable")]
        self.counts = self._count(self._labelled)
        self._recent = _smoothed(self._count(self._labelled[-150:]), USUAL_SHARES, 20)

    def features(self, alike: Sequence[Similar]) -> dict[str, Floats]:
        """Log odds. All but the first are zero where the repository gives no evidence."""
        index, issue = self._index, self._issue
        slots = np.array([index.slots[each.issue.number] for each in alike], np.intp)
        votes = self._count(slots, np.array([each.score**4 for each in alike]))
        # Counts of words mean little until there are thousands of issues.
        experience = np.log1p(self.counts.sum()) / 8
        title, opening = visible(issue.title), prose(index.own_words(issue))[:600]
        return {
            "recent": np.log(self._recent),
            "same_form": self._among("form", form_key(issue), 100),
            "same_author": self._among("author", author_key(issue), 30) * bool(issue.author),
            "alike": _lift(votes, _smoothed(self.counts, USUAL_SHARES, 4), 0.5),
            "title_terms": experience * self._by_terms(title, in_title=True),
            "body_terms": experience * self._by_terms(opening, in_title=False),
        }

    def _count(self, slots: Slots, weights: Floats | None = None) -> Floats:
        return np.bincount(self._codes[slots], weights, _UNLABELLED + 1)[:_UNLABELLED].astype(float)

    def _among(self, name: str, value: int, last: int) -> Floats:
        same = self._labelled[column(self._index, name)[self._labelled] == value]
        return _lift(self._count(same[-last:]), self._recent, 4)

    def _by_terms(self, text: str, *, in_title: bool) -> Floats:
        """Naive Bayes, damped because the terms of one text are far from independent."""
        keys = list(dict.fromkeys(terms(text)))
        lengths = column(self._index, "title_length" if in_title else "length")
        usual = _smoothed(self._count(self._labelled, lengths[self._labelled]), USUAL_SHARES, 80)
        counts = Postings(self._index, keys, self._earlier).count_by(self._codes, _UNLABELLED + 1, in_title)
        lifts: Floats = _lift(counts[:, :_UNLABELLED].astype(float), usual, 10).sum(axis=0)
        return lifts / float(np.sqrt(len(keys) + 1))


# An open index only adds to its sets of labels, so their codes hold for as long as `type_of` is the same.
_KNOWN_CODES: WeakKeyDictionary[IssueIndex, tuple[TypeOf, Slots]] = WeakKeyDictionary()


def _codes(index: IssueIndex, type_of: TypeOf) -> Slots:
    """Each slot's type, as a position in `KINDS`. `type_of` is asked once for each set of labels."""
    known = _KNOWN_CODES.get(index)
    codes = known[1] if known and known[0] == type_of else np.empty(0, np.intp)
    if len(codes) < len(index.label_sets):
        new = list(index.label_sets)[len(codes) :]
        codes = np.append(codes, [_CODES.get(type_of(labels), _UNLABELLED) for labels in new])
        _KNOWN_CODES[index] = type_of, codes
    return codes[column(index, "labels").astype(np.intp)]


def _smoothed(counts: Floats, usual: Floats, strength: float) -> Floats:
    shares: Floats = (counts + strength * usual) / (counts.sum(axis=-1, keepdims=True) + strength)
    return shares


def _lift(counts: Floats, usual: Floats, strength: float) -> Floats:
    return np.log(_smoothed(counts, usual, strength) / usual)

"""Counts what the repository's own labelled issues say about a new issue's type. Nothing is trained."""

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
    """Returns how the repository has labelled earlier issues that resemble this one."""
    votes: dict[IssueType | None, float] = dict.fromkeys(("question", "support", "spam"), 0)
    for each in alike:
        kind = type_of(each.issue.labels)
        votes[kind] = votes.get(kind, 0) + each.score**4
    earlier = _EarlierTypes(index, issue, type_of)
    return Habits(
        opening=prose(index.own_words(issue))[:1000],
        profile=profile(index, embedder, issue),
        features=earlier.features(alike),
        labelled=earlier.counts,
        votes=votes,
    )


class _EarlierTypes:
    """The types of the labelled issues before `issue`. Results have one value for each of `KINDS`."""

    def __init__(self, index: IssueIndex, issue: Issue, type_of: TypeOf) -> None:
        self._index, self._issue = index, issue
        self._earlier = search(index, issue).earlier
        self._codes = np.where(self._earlier, _codes(index, type_of), _UNLABELLED)
        labelled = np.flatnonzero(self._codes != _UNLABELLED)
        self._labelled = labelled[np.argsort(column(index, "created")[labelled], kind="stable")]
        self.counts = self._count(self._labelled)
        self._recent = _smoothed(self._count(self._labelled[-150:]), USUAL_SHARES, strength=20)

    def features(self, alike: Sequence[Similar]) -> dict[str, Floats]:
        """Returns log odds. All but the first are zero where the repository gives no evidence."""
        index, issue = self._index, self._issue
        slots = np.array([index.slots[each.issue.number] for each in alike], np.intp)
        votes = self._count(slots, np.array([each.score**4 for each in alike]))
        # Counts of words mean little until there are thousands of issues.
        experience = np.log1p(self.counts.sum()) / 8
        title, opening = visible(issue.title), prose(index.own_words(issue))[:600]
        same_author = np.zeros(len(KINDS))
        if issue.author:
            same_author = self._with_same("author", author_key(issue), last=30)
        return {
            "recent": np.log(self._recent),
            "same_form": self._with_same("form", form_key(issue), last=100),
            "same_author": same_author,
            "alike": _log_ratio(votes, _smoothed(self.counts, USUAL_SHARES, strength=4), strength=0.5),
            "title_terms": experience * self._by_terms(title, in_title=True),
            "body_terms": experience * self._by_terms(opening, in_title=False),
        }

    def _count(self, slots: Slots, weights: Floats | None = None) -> Floats:
        return np.bincount(self._codes[slots], weights, _UNLABELLED + 1)[:_UNLABELLED].astype(float)

    def _with_same(self, name: str, value: int, last: int) -> Floats:
        """Returns the evidence from the `last` issues that have this `value` in the column `name`."""
        same = self._labelled[column(self._index, name)[self._labelled] == value]
        return _log_ratio(self._count(same[-last:]), self._recent, strength=4)

    def _by_terms(self, text: str, *, in_title: bool) -> Floats:
        """Returns naive Bayes evidence, damped because the terms of one text are far from independent."""
        keys = list(dict.fromkeys(terms(text)))
        lengths = column(self._index, "title_length" if in_title else "length")
        usual = _smoothed(self._count(self._labelled, lengths[self._labelled]), USUAL_SHARES, strength=80)
        postings = Postings(self._index, keys, self._earlier)
        counts = postings.count_by(self._codes, _UNLABELLED + 1, only_titles=in_title)
        ratios: Floats = _log_ratio(counts[:, :_UNLABELLED].astype(float), usual, strength=10).sum(axis=0)
        return ratios / float(np.sqrt(len(keys) + 1))


# An open index only adds to its sets of labels, so their codes hold for as long as `type_of` is the same.
_KNOWN_CODES: WeakKeyDictionary[IssueIndex, tuple[TypeOf, Slots]] = WeakKeyDictionary()


def _codes(index: IssueIndex, type_of: TypeOf) -> Slots:
    """Returns each slot's type, as a position in `KINDS`. `type_of` is asked once for each set of labels."""
    known = _KNOWN_CODES.get(index)
    codes = known[1] if known and known[0] == type_of else np.empty(0, np.intp)
    if len(codes) < len(index.label_sets):
        new = list(index.label_sets)[len(codes) :]
        codes = np.append(codes, [_CODES.get(type_of(labels), _UNLABELLED) for labels in new])
        _KNOWN_CODES[index] = type_of, codes
    return codes[column(index, "labels").astype(np.intp)]


def _smoothed(counts: Floats, usual: Floats, strength: float) -> Floats:
    """Returns the counts as shares, after adding `strength` imagined issues with the `usual` shares."""
    shares: Floats = (counts + strength * usual) / (counts.sum(axis=-1, keepdims=True) + strength)
    return shares


def _log_ratio(counts: Floats, usual: Floats, strength: float) -> Floats:
    """Returns the logarithm of how much more common than usual each type is in `counts`."""
    return np.log(_smoothed(counts, usual, strength) / usual)

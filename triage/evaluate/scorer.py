"""Counts how often people agreed with the action's decisions, for both `audit` and `backtest`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from triage.model.issues import Issue

# "left open" is the decision not to close as a duplicate. A "pointer" is a comment naming an earlier issue.
DecisionKind = Literal[
    "type", "priority", "extra labels", "team label", "owner", "close", "left open", "pointer"
]


@dataclass(frozen=True, slots=True)
class Review:
    """One decision on one issue: what the action chose (`ours`), and what people chose (`theirs`)."""

    issue: Issue
    kind: DecisionKind
    ours: tuple[str, ...]
    theirs: tuple[str, ...]
    # Not simply `ours != theirs`, since two names can mean the same. None if it cannot be told.
    wrong: bool | None
    by_form: bool = False  # `ours` is the issue form's choice, which the action let stand


@dataclass(frozen=True)
class LabelScore:
    """On how many issues one label was chosen by the action, by people, and by both."""

    ours: int
    theirs: int
    both: int


class Score:
    """The counts over some reviews. A review that is neither right nor wrong is not in `total`."""

    def __init__(self, reviews: Iterable[Review]) -> None:
        self.reviews = list(reviews)
        self.misses = [review for review in self.reviews if review.wrong]
        self.wrong = len(self.misses)
        self.total = len([review for review in self.reviews if review.wrong is not None])
        self.right = self.total - self.wrong

    def where(self, condition: Callable[[Review], bool]) -> Score:
        return Score(filter(condition, self.reviews))

    def of_kind(self, kind: DecisionKind) -> Score:
        return self.where(lambda review: review.kind == kind)

    def by_label(self) -> dict[str, LabelScore]:
        """Returns the counts for each label that either side chose, sorted by name."""
        ours: Counter[str] = Counter()
        theirs: Counter[str] = Counter()
        both: Counter[str] = Counter()
        for review in self.reviews:
            ours.update(set(review.ours))
            theirs.update(set(review.theirs))
            both.update(set(review.ours) & set(review.theirs))
        return {name: LabelScore(ours[name], theirs[name], both[name]) for name in sorted(ours | theirs)}

    def confusion(self) -> Counter[tuple[str, str]]:
        """Returns how often each pair occurs of people's choice and the action's, in that order."""
        return Counter(
            (theirs, ours) for review in self.reviews for theirs in review.theirs for ours in review.ours
        )

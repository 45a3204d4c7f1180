"""What an audit or a backtest found, in the terms that the two share, and the config changes that follow."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self


class Tally(NamedTuple):
    """How often people disagreed with the action."""

    wrong: int = 0
    total: int = 0

    @classmethod
    def of(cls, wrong: Iterable[bool]) -> Self:
        cases = list(wrong)
        return cls(sum(cases), len(cases))

    @property
    def right(self) -> int:
        return self.total - self.wrong


class LabelScore(NamedTuple):
    agreed: int = 0
    only_ours: int = 0
    only_theirs: int = 0

    @property
    def ours(self) -> int:
        return self.agreed + self.only_ours

    @property
    def theirs(self) -> int:
        return self.agreed + self.only_theirs

    @property
    def tally(self) -> Tally:
        return Tally(self.only_ours, self.ours)


def label_scores(cases: Iterable[tuple[Collection[str], Collection[str]]]) -> dict[str, LabelScore]:
    """From each issue's labels as the action chose them, and as people did."""
    counts = Counter(
        (name, name in ours, name in theirs) for ours, theirs in cases for name in {*ours, *theirs}
    )
    return {
        name: LabelScore(counts[name, True, True], counts[name, True, False], counts[name, False, True])
        for name, _, _ in sorted(counts)
    }


@dataclass(frozen=True)
class Findings:
    types: Tally = field(default_factory=Tally)
    priorities: Tally = field(default_factory=Tally)
    support: Tally = field(default_factory=Tally)  # wrong: people called it a question
    only_questions: int = 0  # labelled so by maintainers who never use a label for support
    sure_types: Mapping[float, Tally] = field(default_factory=dict)  # by threshold
    closes: Mapping[float, Tally] = field(default_factory=dict)  # by threshold
    pointers: Tally = field(default_factory=Tally)
    extra_labels: Mapping[str, Tally] = field(default_factory=dict)
    assignees: Mapping[str, Tally] = field(default_factory=dict)


Ground = Literal[
    "types",
    "priorities",
    "support",
    "only questions",
    "sure types",
    "wrong closes",
    "right closes",
    "wrong pointers",
    "right pointers",
    "extra label",
    "assignee",
]


@dataclass(frozen=True)
class Reason:
    ground: Ground
    tally: Tally
    subject: str = ""  # a label, a login or a threshold


@dataclass(frozen=True)
class Suggestion:
    key: str  # at the config's top level
    value: object  # all of it, with what the config says now and should keep
    reasons: tuple[Reason, ...]

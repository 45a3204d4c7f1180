"""How a backtest's records compare with what the maintainers did."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from triage.evaluate.findings import LabelScore, Tally
from triage.run.outcome import Record


class Miss(NamedTuple):
    record: Record
    theirs: str
    ours: str


@dataclass(frozen=True)
class ClassScore:
    """Of types, or of priorities."""

    confusion: Counter[tuple[str, str]]  # the maintainers' choice, and the judge's
    sure: Mapping[float, Tally]  # by threshold
    misses: Sequence[Miss]  # the worst first

    @property
    def tally(self) -> Tally:
        return Tally(len(self.misses), self.confusion.total())

    def of(self, name: str) -> LabelScore:
        agreed = self.confusion[name, name]
        ours = sum(count for (_, said), count in self.confusion.items() if said == name)
        theirs = sum(count for (truth, _), count in self.confusion.items() if truth == name)
        return LabelScore(agreed, ours - agreed, theirs - agreed)


@dataclass(frozen=True)
class ExtraScore:
    issues: int  # those that maintainers labelled at all
    labels: Mapping[str, LabelScore]
    misses: Sequence[Miss]


class Fate(Enum):
    """How far a known duplicate got, in the order of the steps."""

    NO_EARLIER = auto()
    NOT_SIMILAR = auto()
    NOT_JUDGED = auto()
    NOT_SUSPECTED = auto()
    OTHER_PREFERRED = auto()
    TURNED_DOWN = auto()
    UNDER_SUGGEST = auto()
    RULED_OUT = auto()
    KEPT_OPEN = auto()
    UNDER_CLOSE = auto()
    FOUND = auto()


class Original(NamedTuple):
    number: int
    title: str  # empty if the file lacks the issue


class KnownDuplicate(NamedTuple):
    record: Record
    original: Original
    place: int | None  # of the original among the similar issues, from 0
    fate: Fate
    conditions: tuple[str, ...]  # those that kept it open


@dataclass(frozen=True)
class DuplicateScore:
    known: Sequence[KnownDuplicate]
    closes: Mapping[float, Tally]  # by threshold
    wrong_closes: Sequence[tuple[Record, Original]]  # at the configured threshold, the surest first


@dataclass(frozen=True)
class OwnerScore:
    places: Sequence[int | None]  # for each fixed issue, that of the first changed file among the likely ones
    owned: int
    named: Tally
    misses: Sequence[Miss]  # the latest first


@dataclass(frozen=True)
class Scores:
    types: ClassScore
    priorities: ClassScore
    extra: ExtraScore
    duplicates: DuplicateScore
    owners: OwnerScore | None  # None without fixes, or without the repository's paths

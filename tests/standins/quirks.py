"""The ways in which GitHub may behave where its documentation is silent. A seed picks among them."""

import random
from dataclasses import dataclass, field
from datetime import timedelta

LABEL_ORDERS = ("oldest first", "as sent", "by name", "newest first")


@dataclass
class Quirks:
    """The defaults are what real timelines show most often, with no lag and no failure."""

    label_order: str = "oldest first"  # of one request's events
    lag: int = 0  # the most seconds by which an event is stamped, and shown, after its change
    delay: int = 0  # the most seconds that a write takes
    failure_rate: float = 0  # of each part of a write; the other parts still run
    shows_readded_labels: bool = True  # a label that one request removes and adds leaves two events
    keeps_deleted_labels: bool = True  # their events stay in timelines
    refuses_hybrid_search: bool = False
    labels_filter_means_all: bool = False  # and not any
    null_since_matches_nothing: bool = False
    heaviest_query: int | None = None  # one that reads more issues or commits than this times out
    dice: random.Random = field(default_factory=lambda: random.Random(0))

    @classmethod
    def unkind(cls, seed):
        dice = random.Random(seed)
        return cls(
            label_order=dice.choice(LABEL_ORDERS),
            lag=dice.choice((1, 2, 4)),
            delay=dice.choice((0, 3, 8)),
            failure_rate=dice.choice((0.02, 0.05)),
            shows_readded_labels=dice.random() < 0.5,
            keeps_deleted_labels=dice.random() < 0.5,
            refuses_hybrid_search=dice.random() < 0.5,
            labels_filter_means_all=dice.random() < 0.5,
            null_since_matches_nothing=dice.random() < 0.5,
            heaviest_query=dice.choice((25, 60, None)),
            dice=dice,
        )

    def in_event_order(self, labels):
        if self.label_order == "as sent":
            return labels
        if self.label_order == "by name":
            return sorted(labels, key=lambda label: label["name"])
        by_age = sorted(labels, key=lambda label: (label["at"], int(label["id"].removeprefix("LA_"))))
        return by_age if self.label_order == "oldest first" else by_age[::-1]

    def stamp(self, at):
        return at + timedelta(seconds=self.dice.randint(0, self.lag))

    def fails(self):
        return self.dice.random() < self.failure_rate

"""What Slack is told."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple


class Item(NamedTuple):
    number: int
    title: str
    original: int | None = None


@dataclass
class Digest:
    counted: list[int] = field(default_factory=list)
    labels: Counter[str] = field(default_factory=Counter)
    urgent: list[Item] = field(default_factory=list)
    unsure: list[Item] = field(default_factory=list)
    closed: list[Item] = field(default_factory=list)
    reopened: list[Item] = field(default_factory=list)
    waiting: list[Item] = field(default_factory=list)
    newer: int = 0  # triaged by a late run, and counted by the next digest
    audit: str | None = None

    @property
    def has_news(self) -> bool:
        return bool(self.counted or self.urgent or self.reopened or self.newer)

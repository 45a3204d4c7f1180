"""The tokens and the money that model calls take."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Usage:
    calls: int = 0
    input_tokens: int = 0
    cache_write_tokens: int = 0
    cache_read_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0  # US dollars; None when a model's price is unknown

    def __add__(self, other: Usage) -> Usage:
        pairs = ((getattr(self, name), getattr(other, name)) for name in self.__slots__)
        sums: list[Any] = [None if None in pair else sum(pair) for pair in pairs]
        return Usage(*sums)

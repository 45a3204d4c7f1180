"""Picks one of several labels, or families, that mean the same."""

from collections.abc import Callable, Sequence
from typing import TypeVar

_Option = TypeVar("_Option")


def keep_best(options: Sequence[_Option], *criteria: Callable[[_Option], int]) -> list[_Option]:
    """Returns the options that score highest on the first criterion, then on the next. Several may tie."""
    left = list(options)
    for criterion in criteria:
        scores = [criterion(option) for option in left]
        best = max(scores, default=0)
        left = [option for option, score in zip(left, scores, strict=True) if score == best]
    return left


def in_real_use(uses: int, most: int) -> bool:
    """Returns False if the most used label is clearly ahead. A small lead could change from day to day."""
    return most < max(3, 2 * uses)

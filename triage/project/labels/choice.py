"""Picks one of several labels, or families, that mean the same."""

from collections.abc import Callable, Sequence
from typing import TypeVar

_Option = TypeVar("_Option")


def narrow(options: Sequence[_Option], *merits: Callable[[_Option], int]) -> list[_Option]:
    """Keeps those that score highest on the first merit, then on the next. More than one may be left."""
    left = list(options)
    for merit in merits:
        scores = [merit(option) for option in left]
        best = max(scores, default=0)
        left = [option for option, score in zip(left, scores, strict=True) if score == best]
    return left


def in_real_use(uses: int, most: int) -> bool:
    """False where a rival is clearly used more. A small lead would change sides from day to day."""
    return most < max(3, 2 * uses)

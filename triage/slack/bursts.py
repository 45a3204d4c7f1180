"""Finds the problems that were reported many times in one day."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime

from triage.rules.alerts import BURST_WITHIN

BURST_SIZES = (3, 10)


@dataclass(frozen=True)
class Burst:
    first: int
    reports: int


def find_bursts(
    opened: Mapping[int, datetime], originals: Mapping[int, int], news: Collection[int]
) -> list[Burst]:
    """The problems for which one of the `news` was the third or the tenth report in a day.

    `originals` says where the action pointed each copy, in the order that it did.
    """
    copies: dict[int, list[int]] = {}
    for number, first in originals.items():
        for _ in originals:  # a copy may point to another copy
            if first not in originals:
                break
            first = originals[first]
        copies.setdefault(first, []).append(number)
    bursts = []
    for first, numbers in copies.items():
        reports = [(number, opened[number]) for number in (first, *numbers) if number in opened]
        sizes = [
            sum(abs(at - other) < BURST_WITHIN for _, other in reports[: place + 1])
            for place, (_, at) in enumerate(reports)
        ]
        # Only when the count rises to the mark, so that a steady trickle does not alert every day.
        reached = (
            size
            for (n, _), size, before in zip(reports, sizes, [0, *sizes], strict=False)
            if n in news and size > before
        )
        if any(size in BURST_SIZES for size in reached):
            bursts.append(Burst(first, max(sizes)))
    return bursts

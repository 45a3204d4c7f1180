"""Finds the problems that were reported many times in one day."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from triage.rules.alerts import BURST_WITHIN

BURST_SIZES = (3, 10)  # the counts of reports that raise an alert


@dataclass(frozen=True)
class Burst:
    """A problem that was reported many times in a day."""

    first: int  # the issue that the others repeat
    reports: int


def find_bursts(
    opened: Mapping[int, datetime], originals: Mapping[int, int], new_reports: Collection[int]
) -> list[Burst]:
    """Returns the problems for which one of `new_reports` was the third or the tenth report in a day.

    `opened` says when each issue was opened. `originals` gives the original that the action named for each
    copy, in the order in which it did so.
    """
    copies: dict[int, list[int]] = {}
    for number, original in originals.items():
        copies.setdefault(_first_report(original, originals), []).append(number)
    bursts = []
    for first, later in copies.items():
        reports = [number for number in (first, *later) if number in opened]
        counts = _running_counts([opened[number] for number in reports])
        previous = 0
        for number, count in zip(reports, counts, strict=True):
            # The count must have risen, so that a steady trickle does not alert every day.
            if number in new_reports and count in BURST_SIZES and count > previous:
                bursts.append(Burst(first, reports=max(counts)))
                break
            previous = count
    return bursts


def _first_report(number: int, originals: Mapping[int, int]) -> int:
    """Returns the issue at the end of a chain of copies, since a copy may point to another copy."""
    for _ in range(len(originals)):  # bounded, in case they point to each other
        if number not in originals:
            break
        number = originals[number]
    return number


def _running_counts(times: Sequence[datetime]) -> list[int]:
    """Returns, for each report, how many of the reports up to it were opened within a day of it."""
    counts = []
    for place, time in enumerate(times):
        within_a_day = [other for other in times[: place + 1] if abs(time - other) < BURST_WITHIN]
        counts.append(len(within_a_day))
    return counts

"""Gives a level to each number in a family such as `P1` to `P5`, which may count in either direction."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, pairwise

from triage.project.labels.priority_label import LOWEST_LEVEL, PriorityLabel
from triage.project.labels.roles import is_ours
from triage.project.labels.words import key_of

WHOLE_SCALE = 3  # steps; a project with fewer has only part of a scale


def levels_by_number(members: Sequence[PriorityLabel]) -> dict[int | None, int]:
    """Returns each number's level, which for a P4 is past the lowest. Empty if the family makes no sense."""
    numbers = sorted({member.number or 0 for member in members})
    if not numbers or len(numbers) > 10:
        return {}
    named = _most_urgent_levels((member.number, member.named_level) for member in members)
    stated = _most_urgent_levels((member.number, member.stated_level) for member in members)
    order = _most_urgent_first(numbers, stated)
    if not order:  # descriptions are looser than names, so try without them
        stated = named
        order = _most_urgent_first(numbers, stated)
    if not order:
        return {}

    single_digits = numbers[-1] < 10
    repeats_a_level = len(set(stated.values())) < len(stated)
    if single_digits and order[0] == 0 and (not named or repeats_a_level):
        return {number: number for number in numbers}  # it counts as ours does, and no word places it better
    if stated:
        positions = [abs(number - order[0]) for number in order] if single_digits else range(len(order))
        levels = _fill_levels(positions, [stated.get(number) for number in order])
        return dict(zip(order, levels, strict=True))
    if not single_digits:
        return {}
    # The top of a project's scale is p0. The action's own labels keep their numbers, as does a stray `P1`.
    has_our_names = all(key_of(member.label.name).endswith(f"p{member.number}") for member in members)
    is_stray = has_our_names and len(numbers) < WHOLE_SCALE
    keeps_numbers = is_stray or any(is_ours(member.label) for member in members)
    first = 1 if numbers[0] == 1 and not keeps_numbers else 0
    return {number: number - first for number in numbers}


def higher_is_more_urgent(numbers_and_levels: Iterable[tuple[int, int]]) -> bool:
    """Returns whether, on balance, the level falls towards p0 as the number rises."""
    pairs = combinations(set(numbers_and_levels), 2)
    return (
        sum((number_a - number_b) * (level_a - level_b) for (number_a, level_a), (number_b, level_b) in pairs)
        < 0
    )


def _most_urgent_levels(numbers_and_levels: Iterable[tuple[int | None, int | None]]) -> dict[int, int]:
    """Returns the level of each number that has one. Of several, the most urgent counts."""
    levels: dict[int, int] = {}
    for number, level in numbers_and_levels:
        if number is not None and level is not None:
            levels[number] = min(level, levels.get(number, level))
    return levels


def _most_urgent_first(numbers: list[int], levels: Mapping[int, int]) -> list[int] | None:
    """Returns ascending `numbers` in order of urgency, or None if the known levels fit neither direction."""
    # One level alone shows the direction if it is at an end: the highest number is p0, or the lowest is p3.
    end_is_reversed = len(numbers) > 2 and levels in ({numbers[-1]: 0}, {numbers[0]: LOWEST_LEVEL})
    order = numbers[::-1] if end_is_reversed or higher_is_more_urgent(levels.items()) else numbers
    known = [levels[number] for number in order if number in levels]
    return order if all(above <= below for above, below in pairwise(known)) else None


def _fill_levels(positions: Sequence[int], stated: Sequence[int | None]) -> list[int]:
    """Returns a level for each position, most urgent first, by counting on from those that state one."""
    pairs = list(zip(positions, stated, strict=True))
    offset = next(level - position for position, level in pairs if level is not None)
    levels = []
    for position, level in pairs:
        if level is not None:
            offset = level - position
        levels.append(max(0, position + offset))
    # Of two labels with one level, the upper moves to a free level above: `minor` over `nice to have`.
    for at in reversed(range(len(levels) - 1)):
        if levels[at] > 0 and levels[at] >= levels[at + 1] and levels[at] - 1 not in levels:
            levels[at] -= 1
    return levels

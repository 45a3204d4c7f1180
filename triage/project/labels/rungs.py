"""Reads one priority label, and a numbered run of them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from triage.model.issues import PRIORITIES
from triage.model.repository import Label
from triage.project.labels import words
from triage.project.labels.names import NUMBERED, Name, split
from triage.project.labels.roles import ROLES, is_ours
from triage.project.labels.words import LEVEL_WORDS, key_of, words_of

_OUR_DESCRIPTIONS = [ROLES[level].description for level in PRIORITIES]
LOWEST = 3
NUMBER = re.compile(r"([\W_]*[ps]?)(\d+)(?![^\W_])([\W_]*)(.*)", re.IGNORECASE | re.DOTALL)
_NEGATIONS = {"not", "non", "no", "but"}


class PriorityLabel(NamedTuple):
    label: Label
    name: Name
    number: int | None
    said: int | None  # the level that the name's words give
    described: int | None

    @property
    def hint(self) -> int | None:
        return self.described if self.said is None else self.said


def rung(label: Label) -> PriorityLabel | None:
    """None for a label that cannot be a priority."""
    name = split(label.name)
    numbered = NUMBER.fullmatch(name.before + name.value if name.family == NUMBERED else name.value)
    number = int(numbered[2]) if numbered else None
    said = _level(words_of(numbered[4] if numbered else name.value))
    if name.family in ("", NUMBERED) or (name.family == "s" and number is None):  # `S-` also means status
        fits = name.key in LEVEL_WORDS and (LEVEL_WORDS[name.key][1] < 2 or name.key in ("blocker", "major"))
    elif name.family == "s":
        fits = said is not None or name.before.isalpha()
    elif name.family == "p" or name.after:  # `P-` also means platform, and `needs priority` sets none
        fits = number is not None or name.key in LEVEL_WORDS
    else:
        fits = name.family in words.PRIORITY_FAMILIES or name.family in words.SEVERITY_FAMILIES
    if not fits:
        return None
    return PriorityLabel(label, name, number, said, None if is_ours(label) else _described(label.description))


def _described(description: str) -> int | None:
    """Only a description's opening is about the level: "Important, but not urgent"."""
    if description in _OUR_DESCRIPTIONS:
        return _OUR_DESCRIPTIONS.index(description)
    clauses = (words_of(clause)[:3] for clause in re.split(r"[,.;:(]| [-–—] ", description)[:2])
    return next((level for said in clauses if (level := _level(said, plain=True)) is not None), None)


def _level(said: Sequence[str], *, plain: bool = False) -> int | None:
    """In a sentence, only the `plain` words count: "should" and "now" may be about anything."""
    if whole := LEVEL_WORDS.get("".join(word for word in said if word not in words.PRIORITY_FAMILIES)):
        return whole[0]
    levels = {LEVEL_WORDS[w][0] for w in said if w in LEVEL_WORDS and not (plain and LEVEL_WORDS[w][1] > 4)}
    return levels.pop() if len(levels) == 1 and not _NEGATIONS & set(said) else None


def runs_upward(points: Iterable[tuple[int, int]]) -> bool:
    """Whether a higher number is more urgent, given some numbers with their levels."""
    return sum((a - b) * (x - y) for (a, x), (b, y) in combinations(set(points), 2)) < 0


def read_numbers(steps: Sequence[PriorityLabel]) -> dict[int | None, int]:
    """Each number's level, which is past the lowest for a P4. Empty if the scale makes no sense."""
    numbers = sorted({step.number or 0 for step in steps})
    if not numbers or len(numbers) > 10:
        return {}
    # Descriptions are looser than names, so they are dropped if they are out of order.
    by_name = _most_urgent((step.number, step.said) for step in steps)
    for hints in (_most_urgent((step.number, step.hint) for step in steps), by_name):
        at_the_wrong_end = len(numbers) > 2 and hints in ({numbers[-1]: 0}, {numbers[0]: LOWEST})
        upward = runs_upward(hints.items()) or at_the_wrong_end
        order = numbers[::-1] if upward else numbers
        told = [hints[number] for number in order if number in hints]
        if all(above <= below for above, below in pairwise(told)):
            break
    else:
        return {}
    digits = numbers[-1] < 10
    if digits and not upward and numbers[0] == 0 and (not by_name or len(set(told)) < len(told)):
        return {number: number for number in numbers}  # it counts as ours does, and no word places it better
    if not hints:
        # Four steps from 1 are ours from 0, unless they have our very names.
        our_names = all(key_of(step.label.name).endswith(f"p{step.number}") for step in steps)
        shift = numbers[:4] == [1, 2, 3, 4] and not our_names
        return {number: number - shift for number in numbers} if digits else {}
    places = [abs(number - order[0]) for number in order] if digits else range(len(order))
    return dict(zip(order, _fill(dict(zip(places, map(hints.get, order), strict=True))), strict=True))


def _most_urgent(points: Iterable[tuple[int | None, int | None]]) -> dict[int, int]:
    return dict(sorted(((number or 0, level) for number, level in points if level is not None), reverse=True))


def _fill(hints: Mapping[int, int | None]) -> list[int]:
    """Gives a level to each place on a scale, most urgent first, counting from those that have one."""
    offset = next(level - place for place, level in hints.items() if level is not None)
    levels = []
    for place, level in hints.items():
        offset = offset if level is None else level - place
        levels.append(max(0, place + offset))
    # Of two steps with one level, the upper moves to a free level above: `minor` over `nice to have`.
    for place in reversed(range(len(levels) - 1)):
        if 0 < levels[place] >= levels[place + 1] and levels[place] - 1 not in levels:
            levels[place] -= 1
    return levels

"""Reads each family of priorities as a whole. Its words say which way it runs, and where it starts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from triage.core.labels import words
from triage.core.labels.choice import in_real_use, narrow
from triage.core.labels.names import NUMBERED, Name, split
from triage.core.labels.roles import is_ours
from triage.core.labels.words import LEVEL_WORDS, USUAL_LEVELS, words_of
from triage.core.snapshots import Label

_LOWEST = 3
_NUMBER = re.compile(r"([\W_]*[ps]?)(\d+)(?![^\W_])([\W_]*)(.*)", re.IGNORECASE | re.DOTALL)
_NEGATIONS = {"not", "non", "no", "but"}


class Rung(NamedTuple):
    label: Label
    name: Name
    number: int | None
    said: int | None  # the level that the name's words give
    described: int | None


def rung(label: Label) -> Rung | None:
    """None for a label that cannot be a priority."""
    name = split(label.name)
    numbered = _NUMBER.fullmatch(name.before + name.value if name.family == NUMBERED else name.value)
    number = int(numbered[2]) if numbered else None
    said = _level(words_of(numbered[4] if numbered else name.value))
    if name.family in ("", NUMBERED):
        fits = name.key in LEVEL_WORDS and (LEVEL_WORDS[name.key][1] < 2 or name.key in ("blocker", "major"))
    elif name.family == "s":
        fits = number is not None and (said is not None or name.before.isalpha())
    elif name.family == "p" or name.after:  # `P-` also means platform, and `needs priority` sets none
        fits = number is not None or name.key in LEVEL_WORDS
    else:
        fits = name.family in words.PRIORITY_FAMILIES or name.family in words.SEVERITY_FAMILIES
    if not fits:
        return None
    # Only a description's opening is about the level: "Important, but not urgent".
    opening = words_of(re.split(r"[,.;:(]| [-–—] ", label.description.split(":", 1)[-1], maxsplit=1)[0])[:3]
    heading = _level(words_of(label.description.partition(":")[0])[:2], plain=True)
    described = None if is_ours(label) else heading if heading is not None else _level(opening, plain=True)
    return Rung(label, name, number, said, described)


def _level(said: Sequence[str], *, plain: bool = False) -> int | None:
    """In a sentence, only the `plain` words count: "should" and "now" may be about anything."""
    if whole := LEVEL_WORDS.get("".join(word for word in said if word not in words.PRIORITY_FAMILIES)):
        return whole[0]
    levels = {LEVEL_WORDS[w][0] for w in said if w in LEVEL_WORDS and not (plain and LEVEL_WORDS[w][1] > 4)}
    return levels.pop() if len(levels) == 1 and not _NEGATIONS & set(said) else None


def _is_undecided(step: Rung) -> bool:
    return step.said is None and bool(words.WAITING & set(words_of(step.name.value)))


class Scale:
    """One family, with the level of each label that could be read."""

    def __init__(self, rungs: Sequence[Rung]) -> None:
        self.rungs = rungs
        self.family = rungs[0].name.family
        self.is_priority = self.family == "p" or self.family in words.PRIORITY_FAMILIES
        steps = [step for step in rungs if not _is_undecided(step)]
        self.is_set = bool(steps)
        if rungs[0].number is None:
            self._levels = {step: level for step in steps if (level := _hint(step)) is not None}
        else:
            by_number = _read_numbers(steps)
            self._levels = {step: by_number[step.number] for step in steps if step.number in by_number}
        self.unread = [step.label.name for step in steps if step not in self._levels]
        self.span = len({level for level in self._levels.values() if level <= _LOWEST})
        self.uses = sum(step.label.uses or 0 for step in rungs)

    def at(self, level: int) -> list[Label]:
        """A level's labels, the plainest first."""

        def plainness(step: Rung) -> tuple[int, ...]:
            ranks = [
                LEVEL_WORDS[w][1] for w in (step.name.key, *words_of(step.name.value)) if w in LEVEL_WORDS
            ]
            return step.said is None, min(ranks, default=0), len(step.label.name)

        steps = [step for step, found in self._levels.items() if found == level]
        return [step.label for step in sorted(steps, key=lambda step: (plainness(step), step.label.name))]

    def new_name(self, level: int) -> str | None:
        """None where an unread label may be the level's own, or where no number is free for it."""
        if self.unread or not self._levels:
            return None
        near = min(self._levels, key=lambda step: (abs(self._levels[step] - level), step.label.name))
        parts = _NUMBER.fullmatch(near.name.value)
        if near.number is None or not parts:
            return near.name.sibling(USUAL_LEVELS[level])
        slope = -1 if _runs_upward(self._levels.items()) else 1
        number = near.number + slope * (level - self._levels[near])
        if number < 0 or any(step.number == number for step in self.rungs):
            return None
        letter = "".join(filter(str.isalpha, parts[1]))
        word = parts[3] + Name("", "", parts[4]).sibling(USUAL_LEVELS[level]) if near.said is not None else ""
        return near.name._replace(value="").sibling(f"{letter}{number}{word}")


def _hint(step: Rung) -> int | None:
    return step.described if step.said is None else step.said


def _runs_upward(levels: Iterable[tuple[Rung, int]]) -> bool:
    points = {(step.number or 0, level) for step, level in levels}
    return sum((a - b) * (x - y) for (a, x), (b, y) in combinations(points, 2)) < 0


def _read_numbers(steps: Sequence[Rung]) -> dict[int | None, int]:
    """Each number's level, which is past the lowest for a P4. Empty if the scale makes no sense."""
    numbers = sorted({step.number or 0 for step in steps})
    hinted = [(step, level) for step in steps if (level := _hint(step)) is not None]
    if not numbers or len(numbers) > 10:
        return {}
    hints = {step.number or 0: level for step, level in sorted(hinted, key=lambda pair: -pair[1])}
    upward = _runs_upward(hinted) or (len(numbers) > 2 and hints in ({numbers[-1]: 0}, {numbers[0]: _LOWEST}))
    order = numbers[::-1] if upward else numbers
    told = [hints[number] for number in order if number in hints]
    named = [step.said for step in steps if step.said is not None]
    if not upward and numbers[0] == 0 and numbers[-1] < 10 and (not named or len(set(told)) < len(told)):
        return {number: number for number in numbers}  # counts as ours does, and no word places it better
    if not told:
        # Four steps from 1 are ours from 0, unless they have our very names.
        shift = (
            len(numbers) > 3 and numbers[0] == 1 and not all("p" + str(s.number) in _ending(s) for s in steps)
        )
        return {number: number - shift for number in numbers} if numbers[-1] < 10 else {}
    if any(above > below for above, below in pairwise(told)):
        return {}
    levels: list[int] = []
    first = next(place for place, number in enumerate(order) if number in hints)
    for number in order:
        levels.append(hints.get(number, levels[-1] + 1 if levels else max(0, told[0] - first)))
    # Of two steps with one level, the upper moves to a free level above: `minor` over `nice to have`.
    for place in reversed(range(len(levels) - 1)):
        if 0 < levels[place] >= levels[place + 1] and levels[place] - 1 not in levels:
            levels[place] -= 1
    return dict(zip(order, levels, strict=True))


def _ending(step: Rung) -> str:
    return words.key_of(step.label.name)[-2:]


def read_scales(labels: Sequence[Label]) -> list[Scale]:
    """The project's priorities. Severities and bare words serve only where it has no others."""
    groups: dict[tuple[str, bool], list[Rung]] = defaultdict(list)
    for step in filter(None, map(rung, labels)):
        groups[step.name.family, step.number is None].append(step)
    scales = [Scale(group) for group in groups.values()]
    named = [scale for scale in scales if scale.is_priority]
    if any(scale.is_set and not all(is_ours(step.label) for step in scale.rungs) for scale in named):
        return named
    # A bare `high` or `minor` may be a size or a release. A family shows itself by its other steps.
    return named + [
        scale
        for scale in scales
        if not scale.is_priority and scale.span >= (3 if scale.family in ("", NUMBERED) else 2)
    ]


def best_scales(scales: Sequence[Scale]) -> list[Scale]:
    most = max((scale.uses for scale in scales), default=0)
    return narrow(
        scales,
        lambda scale: in_real_use(scale.uses, most),
        lambda scale: scale.span,
        lambda scale: scale.uses,
    )

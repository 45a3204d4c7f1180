"""Reads each family of priorities as a whole. Its words say which way it runs, and where it starts."""

from collections import defaultdict
from collections.abc import Sequence

from triage.model.repository import Label
from triage.project.labels import words
from triage.project.labels.choice import in_real_use, narrow
from triage.project.labels.names import NUMBERED, Name, split
from triage.project.labels.roles import is_ours
from triage.project.labels.rungs import LOWEST, NUMBER, PriorityLabel, read_numbers, rung, runs_upward
from triage.project.labels.words import LEVEL_WORDS, USUAL_LEVELS, words_of

_ALARMS = ("critical", "urgent")


def _is_undecided(step: PriorityLabel) -> bool:
    return step.said is None and bool(words.WAITING & set(words_of(step.name.value)))


class Scale:
    """One family, with the level of each label that could be read. A `spare` one only fills a gap."""

    def __init__(self, rungs: Sequence[PriorityLabel], *, spare: bool = False) -> None:
        self.rungs = rungs
        self.family = rungs[0].name.family
        self.is_priority = self.family == "p" or self.family in words.PRIORITY_FAMILIES
        steps = [step for step in rungs if not _is_undecided(step)]
        self.is_set = bool(steps) and not spare
        self.is_ours = all(is_ours(step.label) for step in rungs)
        if rungs[0].number is None:
            self._levels = {step: level for step in steps if (level := step.hint) is not None}
        else:
            by_number = read_numbers(steps)
            self._levels = {step: by_number[step.number] for step in steps if step.number in by_number}
        self.unread = [step.label.name for step in steps if step not in self._levels]
        self.span = len({level for level in self._levels.values() if level <= LOWEST})
        self.uses = sum(step.label.uses or 0 for step in rungs)

    def at(self, level: int) -> list[Label]:
        """A level's labels, the plainest first."""

        def plainness(step: PriorityLabel) -> tuple[int, ...]:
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
        parts = NUMBER.fullmatch(near.name.value)
        if near.number is None or not parts:
            return near.name.sibling(USUAL_LEVELS[level])
        slope = -1 if runs_upward((step.number or 0, level) for step, level in self._levels.items()) else 1
        number = near.number + slope * (level - self._levels[near])
        if number < 0 or any(step.number == number for step in self.rungs):
            return None
        letter = "".join(filter(str.isalpha, parts[1]))
        word = parts[3] + Name("", "", parts[4]).sibling(USUAL_LEVELS[level]) if near.said is not None else ""
        word += ")" * word.count("(") + "]" * word.count("[")
        return near.name._replace(value="").sibling(f"{letter}{number}{word}")


def read_scales(labels: Sequence[Label]) -> list[Scale]:
    """The project's priorities. Severities and bare words serve only where it has no others."""
    keys = {split(label.name).key for label in labels}
    # Bare, these may be a release's size or a task's.
    misleading = {"major", "minor"} if "patch" in keys else set()
    misleading |= set() if keys & {"high", "low", "minor"} else {"medium"}
    groups: dict[tuple[str, bool], list[PriorityLabel]] = defaultdict(list)
    for step in filter(None, map(rung, labels)):
        if step.name.family or step.name.key not in misleading:
            groups[step.name.family, step.number is None].append(step)
    scales = [Scale(group) for group in groups.values()]
    kept = [scale for scale in scales if scale.is_priority]
    others = [scale for scale in scales if not scale.is_priority]
    if not any(scale.is_set and not scale.is_ours for scale in kept):
        # One bare `high` proves nothing. A family shows itself by its other steps.
        kept += [scale for scale in others if scale.span >= (3 if scale.family in ("", NUMBERED) else 2)]
    if not any(scale.at(0) for scale in kept):
        urgent = [[step for step in scale.rungs if step.name.key in _ALARMS] for scale in others]
        kept += [Scale(steps, spare=True) for steps in urgent if steps]
    return kept


def best_scales(scales: Sequence[Scale]) -> list[Scale]:
    most = max((scale.uses for scale in scales), default=0)
    return narrow(
        scales,
        lambda scale: in_real_use(scale.uses, most),
        lambda scale: scale.span,
        lambda scale: scale.uses,
    )

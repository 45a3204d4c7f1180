"""Groups a repository's priority labels into scales, one for each family, and reads each as a whole."""

from collections import defaultdict
from collections.abc import Sequence

from triage.model.issues import PRIORITIES
from triage.model.repository import Label
from triage.project.labels import words
from triage.project.labels.choice import in_real_use, keep_best
from triage.project.labels.names import NUMBERED, in_case_of, split
from triage.project.labels.priority_label import LOWEST_LEVEL, NUMBERED_VALUE, PriorityLabel, read_priority
from triage.project.labels.priority_numbers import WHOLE_SCALE, higher_is_more_urgent, levels_by_number
from triage.project.labels.roles import has_our_description, is_ours
from triage.project.labels.words import LEVEL_WORDS, USUAL_LEVELS, words_of


class PriorityScale:
    """The priority labels of one family, with the level of each that could be read.

    A `fallback` scale only supplies a level that the others lack.
    """

    def __init__(self, members: Sequence[PriorityLabel], *, fallback: bool = False) -> None:
        self.members = members
        self.labels = [member.label for member in members]
        self.family = members[0].name.family
        decided = [member for member in members if not _is_undecided(member)]
        if members[0].number is None:
            self._levels = {m: m.stated_level for m in decided if m.stated_level is not None}
        else:
            by_number = levels_by_number(decided)
            self._levels = {m: by_number[m.number] for m in decided if m.number in by_number}

        self.is_called_priority = self.family == "p" or self.family in words.PRIORITY_FAMILIES
        self.can_be_main = bool(decided) and not fallback
        self.is_ours = all(map(is_ours, self.labels))
        self.not_understood = [member.label.name for member in decided if member not in self._levels]
        self.level_count = len({level for level in self._levels.values() if level <= LOWEST_LEVEL})
        self.uses = sum(label.uses or 0 for label in self.labels)

    def labels_at(self, level: int) -> list[Label]:
        """Returns a level's labels, the most plainly named first."""
        members = [member for member, found in self._levels.items() if found == level]
        return [member.label for member in sorted(members, key=_plainest_first)]

    def end_before(self, level: int) -> int | None:
        """Returns the level at which the project's own scale ends, if `level` lies just beyond it."""
        theirs = {found for member, found in self._levels.items() if not has_our_description(member.label)}
        is_whole = len(theirs) >= WHOLE_SCALE
        # A stray `p1` is part of the action's own scale, which has a `p0`.
        has_own_names = any(label.name not in PRIORITIES for label in self.labels)
        if level == 0 and 1 in theirs and (is_whole or has_own_names):
            return 1
        if is_whole and level > max(theirs):
            return max(theirs)
        return None

    def new_name(self, level: int) -> str | None:
        """Returns a name for a missing level, in the style of the nearest label.

        Returns None if a label that was not understood may be that level, or if no number is free for it.
        """
        if self.not_understood or not self._levels:
            return None
        nearest = min(self._levels, key=lambda member: (abs(self._levels[member] - level), member.label.name))
        parts = NUMBERED_VALUE.fullmatch(nearest.name.value)
        if nearest.number is None or not parts:
            return nearest.name.in_same_style(USUAL_LEVELS[level])

        distance = level - self._levels[nearest]
        if higher_is_more_urgent((member.number or 0, found) for member, found in self._levels.items()):
            distance = -distance
        number = nearest.number + distance
        if number < 0 or any(member.number == number for member in self.members):
            return None
        value = "".join(filter(str.isalpha, parts["prefix"])) + str(number)
        if nearest.named_level is not None:  # it has a word too, as in `1 (High)`
            gap = parts["gap"]
            closing_brackets = ")" * gap.count("(") + "]" * gap.count("[")
            value += gap + in_case_of(parts["words"], USUAL_LEVELS[level]) + closing_brackets
        return nearest.name.with_value(value)


def _is_undecided(member: PriorityLabel) -> bool:
    """Returns whether the label says that no priority is set yet, as `priority: unknown` does."""
    return member.named_level is None and not words.WAITING.isdisjoint(words_of(member.name.value))


def _plainest_first(member: PriorityLabel) -> tuple[bool, int, int, str]:
    keys = (member.name.key, *words_of(member.name.value))
    rank = min((LEVEL_WORDS[key].rank for key in keys if key in LEVEL_WORDS), default=0)
    return member.named_level is None, rank, len(member.label.name), member.label.name


def read_scales(labels: Sequence[Label]) -> list[PriorityScale]:
    """Returns the project's priority scales. Severities and bare words serve only where it has no others."""
    misleading = _misleading_bare_names(labels)
    groups: dict[tuple[str, bool], list[PriorityLabel]] = defaultdict(list)
    for member in filter(None, map(read_priority, labels)):
        if member.name.family or member.name.key not in misleading:
            groups[member.name.family, member.number is None].append(member)
    scales = [PriorityScale(group) for group in groups.values()]
    kept = [scale for scale in scales if scale.is_called_priority]
    others = [scale for scale in scales if not scale.is_called_priority]
    if not any(scale.can_be_main and not scale.is_ours for scale in kept):
        for scale in others:
            levels_needed = 3 if scale.family in ("", NUMBERED) else 2  # one bare `high` proves nothing
            if scale.level_count >= levels_needed:
                kept.append(scale)
    if not any(scale.labels_at(0) for scale in kept):
        for scale in others:
            if urgent := [member for member in scale.members if member.name.key in ("critical", "urgent")]:
                kept.append(PriorityScale(urgent, fallback=True))
    return kept


def _misleading_bare_names(labels: Sequence[Label]) -> set[str]:
    """Returns the level words that, with no family, seem to be the size of a release or of a task here."""
    keys = {split(label.name).key for label in labels}
    misleading = set()
    if "patch" in keys:
        misleading |= {"major", "minor"}
    if keys.isdisjoint({"high", "low", "minor"}):
        misleading.add("medium")
    return misleading


def best_scales(scales: Sequence[PriorityScale]) -> list[PriorityScale]:
    """Returns the scale to write labels from, or several if nothing tells them apart."""
    most = max((scale.uses for scale in scales), default=0)
    return keep_best(
        scales,
        lambda scale: in_real_use(scale.uses, most),
        lambda scale: scale.level_count,
        lambda scale: scale.uses,
    )

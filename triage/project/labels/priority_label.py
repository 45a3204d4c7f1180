"""Reads one label as a priority: its number, and the level that its name or description gives.

A level is 0 for p0, up to 3 for p3.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from triage.model.issues import PRIORITIES
from triage.model.repository import Label
from triage.project.labels import words
from triage.project.labels.names import NUMBERED, NameParts, split
from triage.project.labels.roles import ROLES, is_ours
from triage.project.labels.words import LEVEL_WORDS, words_of

LOWEST_LEVEL = 3
NUMBERED_VALUE = re.compile(
    r"(?P<prefix>[\W_]*[ps]?)(?P<number>\d+)(?![^\W_])(?P<gap>[\W_]*)(?P<words>.*)", re.IGNORECASE | re.DOTALL
)
_OUR_DESCRIPTIONS = [ROLES[level].description for level in PRIORITIES]
_NEGATIONS = {"not", "non", "no", "but"}


class PriorityLabel(NamedTuple):
    """A label that may be a priority, with what it says of itself."""

    label: Label
    name: NameParts
    number: int | None
    named_level: int | None  # from the words in its name
    stated_level: int | None  # from its name, or else from its description


def read_priority(label: Label) -> PriorityLabel | None:
    """Returns what the label says as a priority, or None if it cannot be one."""
    name = split(label.name)
    text = name.before + name.value if name.family == NUMBERED else name.value
    number = None
    if numbered := NUMBERED_VALUE.fullmatch(text):
        number = int(numbered["number"])
    named_level = _level_of(words_of(numbered["words"] if numbered else name.value))
    if not _may_be_priority(name, number, named_level):
        return None
    stated_level = named_level
    if stated_level is None and not is_ours(label):
        stated_level = _described_level(label.description)
    return PriorityLabel(label, name, number, named_level=named_level, stated_level=stated_level)


def _may_be_priority(name: NameParts, number: int | None, named_level: int | None) -> bool:
    # `S-` also means status, so without a number it proves no more than a bare name.
    if name.family in ("", NUMBERED) or (name.family == "s" and number is None):
        return name.key in LEVEL_WORDS and (
            LEVEL_WORDS[name.key].rank < 2 or name.key in ("blocker", "major")
        )
    if name.family == "s":
        return named_level is not None or name.before.isalpha()
    if name.family == "p" or name.after:  # `P-` also means platform, and `needs priority` sets none
        return number is not None or name.key in LEVEL_WORDS
    return name.family in words.PRIORITY_OR_SEVERITY_FAMILIES


def _described_level(description: str) -> int | None:
    """Returns the level that a description opens with. The rest may mislead: "Important, but not urgent"."""
    if description in _OUR_DESCRIPTIONS:
        return _OUR_DESCRIPTIONS.index(description)
    for clause in re.split(r"[,.;:(]| [-–—] ", description)[:2]:
        level = _level_of(words_of(clause)[:3], in_sentence=True)
        if level is not None:
            return level
    return None


def _level_of(keys: Sequence[str], *, in_sentence: bool = False) -> int | None:
    """Returns the one level that some words name, or None if they name several or deny it."""
    phrase = "".join(key for key in keys if key not in words.PRIORITY_FAMILIES)
    if phrase in LEVEL_WORDS:
        return LEVEL_WORDS[phrase].level
    found = [LEVEL_WORDS[key] for key in keys if key in LEVEL_WORDS]
    if in_sentence:  # there, "should" and "now" may be about anything
        found = [word for word in found if word.rank <= 4]
    levels = {word.level for word in found}
    return levels.pop() if len(levels) == 1 and _NEGATIONS.isdisjoint(keys) else None

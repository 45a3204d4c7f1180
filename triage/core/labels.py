"""Finds the repository's own spelling of each label. Where two could be meant, it does not guess."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from triage.core.config import Config
from triage.core.models import PRIORITIES, TYPES, IssueType, Priority
from triage.core.snapshots import Repository

LOW_CONFIDENCE = "low-confidence"
NEEDS_TRIAGE = "needs-triage"
MARK = "auto-triaged"


class _Role(NamedTuple):
    colour: str
    description: str
    spellings: str


ROLES = {
    "bug": _Role("d73a4a", "Something does not work as it should", "bug,bugs,bug report,defect"),
    "feature": _Role(
        "a2eeef", "A new or better capability", "feature,features,enhancement,enhancements,feature request"
    ),
    "docs": _Role("0075ca", "Missing, wrong or unclear documentation", "docs,doc,documentation"),
    "question": _Role("d876e3", "Asks how something works", "question,questions"),
    "support": _Role("c5def5", "Trouble with the reporter's own setup", "support,support request"),
    "spam": _Role("666666", "Not about this project", "spam"),
    "p0": _Role(
        "b60205", "A regression that affects production, with a reproducer", "critical,urgent,critical urgent"
    ),
    "p1": _Role("d93f0b", "Broken, with no workaround", "high,important soon"),
    "p2": _Role("fbca04", "Has a workaround, or is a wanted feature", "medium,normal,important longterm"),
    "p3": _Role("0e8a16", "Minor", "low,backlog"),
    LOW_CONFIDENCE: _Role("fef2c0", "The automatic triage is unsure: please check it", "low confidence"),
    NEEDS_TRIAGE: _Role("e99695", "Waits for a maintainer to take a look", "needs triage"),
    MARK: _Role("ededed", "Handled by issue-triage-action. Keep this label: it is the action's memory", ""),
}
_OTHER = _Role("bfd4f2", "Added by issue-triage-action", "")

_TYPE_PREFIXES = {"type", "kind", "category", "issue", "is", "c", "t", "k"}
_PRIORITY_PREFIXES = {"priority", "prio", "pri", "p"}
_AREA_PREFIXES = {"area", "a"}
_STATUS_PREFIXES = {"status", "state", "s"}


class _Reading(NamedTuple):
    role: str | None  # "priority" for a level that is none of ours, such as P4
    prefix: str = ""


@lru_cache(maxsize=4096)
def _read(label: str) -> _Reading:
    """What a label means, judged by its name: `kind/bug`, `C-bug`, `🐛 Bug`, `priority: high`, `P1`."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<!\w):[\w+-]+:", " ", label.casefold()))
    if not words:
        return _Reading(None)
    whole, prefix, rest = " ".join(words), words[0], " ".join(words[1:])
    if level := re.match(r"(?:(?:priority|prio|pri|p) ?p?)(\d)\b", whole):
        return _Reading(f"p{level[1]}" if level[1] in "0123" else "priority")
    if rest and (prefix in _PRIORITY_PREFIXES or whole.endswith(" priority")):
        level_name = rest if prefix in _PRIORITY_PREFIXES else " ".join(words[:-1])
        # `P-` also means platform or project, and `needs priority` sets none.
        unknown = "priority" if prefix in _PRIORITY_PREFIXES - {"p"} else None
        return _Reading(_spelled(level_name, PRIORITIES) or unknown)
    if role := _spelled(whole, (*TYPES, LOW_CONFIDENCE, NEEDS_TRIAGE)):
        return _Reading(role)
    if rest and prefix in _TYPE_PREFIXES:
        return _Reading(_spelled(rest, TYPES), prefix)
    if rest and prefix in _AREA_PREFIXES:
        return _Reading(_spelled(rest, ["docs"]), prefix)
    return _Reading(_spelled(rest, [NEEDS_TRIAGE]) if prefix in _STATUS_PREFIXES else None)


def _spelled(words: str, roles: Sequence[str]) -> str | None:
    return next((role for role in roles if words in ROLES[role].spellings.split(",")), None)


class Vocabulary:
    """Maps roles (`bug`, `p1`, `needs-triage`) to this repository's label names, and back."""

    def __init__(self, repository: Repository, config: Config) -> None:
        self._config = config
        self._existing = {label.name.casefold(): label for label in repository.labels}
        self._chosen = config.labels.chosen()
        self._offered_natively = {name.casefold(): name for name in repository.native_types}
        self.ambiguous: dict[str, list[str]] = {}
        self._names = {role: self._name_for(role) for role in ROLES}
        self._roles = {name.casefold(): role for role, name in reversed(self._names.items()) if name}
        self._type_prefixes = {_read(self._names[kind] or "").prefix for kind in TYPES} & _TYPE_PREFIXES
        self._extra = {name.casefold() for name in config.extra_labels}
        self.mark = self._names[MARK] or MARK

    def _name_for(self, role: str) -> str | None:
        if role in self._chosen:
            name = self._chosen[role]
            return name and self.spelling(name)
        if self.native(role):
            return None
        found = [label.name for label in self._existing.values() if _read(label.name).role == role]
        # `area/docs` stands in only where the project has no label for the type itself.
        found = [name for name in found if _read(name).prefix not in _AREA_PREFIXES] or found
        if len(found) > 1 and role in (*TYPES, *PRIORITIES):
            self.ambiguous[role] = sorted(found)
            return None
        return min(found, key=len) if found else self.spelling(role)

    def name(self, role: str) -> str | None:
        return self._names[role]

    def spelling(self, name: str) -> str:
        label = self._existing.get(name.casefold())
        return label.name if label else name

    def exists(self, name: str) -> bool:
        return name.casefold() in self._existing

    def look(self, name: str) -> tuple[str, str]:
        """The colour and description to create a label with."""
        role = ROLES.get(self._roles.get(name.casefold(), ""), _OTHER)
        return role.colour, (self._config.extra_labels.get(name) or role.description)[:100]

    def native(self, role: str) -> str | None:
        """The organisation's issue type for one of our types, if the config maps it and it exists."""
        wanted = next((name for kind, name in self._config.native_types.items() if kind == role), "")
        return self._offered_natively.get(wanted.casefold())

    def role(self, label: str) -> str | None:
        key = label.casefold()
        return self._roles.get(key) or (None if key in self._extra else _read(label).role)

    def as_type(self, label: str) -> IssueType | None:
        role = self.role(label)
        return next((kind for kind in TYPES if kind == role), None)

    def native_as_type(self, name: str) -> IssueType | None:
        mapped = (kind for kind in TYPES if (self.native(kind) or "").casefold() == name.casefold())
        return next(mapped, None) or self.as_type(name)

    def as_priority(self, label: str) -> Priority | None:
        role = self.role(label)
        return next((level for level in PRIORITIES if level == role), None)

    def is_type(self, label: str) -> bool:
        """Also true of a type that is none of ours, such as `kind/cleanup` beside `kind/bug`."""
        if label.casefold() in self._extra:
            return self.role(label) in TYPES
        if _read(label).prefix in _AREA_PREFIXES:
            return self._roles.get(label.casefold()) in TYPES
        return self.role(label) in TYPES or _read(label).prefix in self._type_prefixes

    def is_priority(self, label: str) -> bool:
        return self.role(label) in (*PRIORITIES, "priority")

    def is_mark(self, label: str) -> bool:
        return label.casefold() in (self.mark.casefold(), MARK)

    def has_mark(self, labels: Sequence[str]) -> bool:
        return any(map(self.is_mark, labels))

    def type_of(self, labels: Sequence[str]) -> IssueType | None:
        """An issue's type, if its labels name exactly one."""
        kinds = {kind for label in labels if self.is_type(label) and (kind := self.as_type(label))}
        return kinds.pop() if len(kinds) == 1 else None

    def ambiguity(self, role: str) -> str:
        names = self.ambiguous[role]
        return (
            f"{' or '.join(f'`{name}`' for name in names)} could mean {role}, so neither is applied. "
            f'Choose one in the config: `labels: {{{role}: "{names[0]}"}}`.'
        )

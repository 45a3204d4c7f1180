"""Joins the labels that were discovered in the repository with those that the config names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeVar

from triage.model.issues import PRIORITIES, TYPES, IssueType, Priority
from triage.model.repository import Label, Repository
from triage.project.config import Config
from triage.project.config.keys import may_share
from triage.project.config.values import MAX_EXTRA_LABELS
from triage.project.labels.ambiguity import archived, has_other_role
from triage.project.labels.discovery import LabelDiscovery, RoleMatch
from triage.project.labels.extra import expand
from triage.project.labels.names import waits_for_triage
from triage.project.labels.priority_scales import read_scales
from triage.project.labels.roles import (
    MARK,
    NEEDS_TRIAGE,
    OTHER_PRIORITY,
    OTHER_STYLE,
    ROLES,
    LabelStyle,
    describes_the_mark,
    has_our_description,
)
from triage.project.labels.type_labels import could_be_type

_Role = TypeVar("_Role", bound=str)
_AS_TYPE: dict[str | None, IssueType] = {kind: kind for kind in TYPES}
_AS_PRIORITY: dict[str | None, Priority] = {level: level for level in PRIORITIES}


class Vocabulary:
    """Maps roles (`bug`, `p1`, `needs-triage`) to this repository's label names, and back.

    `ambiguous`: the roles for which nothing is written, each with the labels that are in the way.
    `contested`: the labels whose `uses` would inform a choice, and so are worth counting.
    `missing_configured`: the labels that the config gives a role, but the repository lacks.
    `native_types`: the issue type to set for each role, by the config or for lack of type labels.
    `extra`: the extra labels that the model may choose, with their descriptions.
    """

    def __init__(self, repository: Repository, config: Config) -> None:
        self._config = config
        self._existing = {label.name.casefold(): label for label in repository.labels}
        self._configured = config.labels.configured()
        self._configured_extra = {name.casefold() for name in config.extra_labels}
        self._priority_options = repository.native_priorities
        self._discovery = LabelDiscovery(list(self._existing.values()), repository.forms)
        is_chosen = "native_types" in config.model_fields_set
        self.native_types = config.native_types if is_chosen else self._in_place_of_labels(repository)
        self._native_types = _existing_options(self.native_types, repository.native_types)
        self._native_priorities = _existing_options(config.native_priority, repository.native_priorities)
        self._types_by_native_name = {
            name.casefold(): kind for kind, name in reversed(self.native_types.items())
        }

        self._matches = {role: self._checked(role, self._with_config(role)) for role in ROLES}
        self._roles = self._roles_by_name()
        self._share_label("question", "support")
        self._share_label("support", "question")
        # Each is asked about every label of every issue.
        self.role = cache(self._role)
        self.is_type = cache(self._is_type)

        self._ambiguities = {
            role: match.ambiguity for role, match in self._matches.items() if match.ambiguity
        }
        self.ambiguous = {role: list(ambiguity.labels) for role, ambiguity in self._ambiguities.items()}
        self.contested = tuple(
            dict.fromkeys(name for match in self._matches.values() for name in match.contested)
        )
        described = [label.name for label in repository.labels if describes_the_mark(label.description)]
        marks = [*self._configured.get(MARK, ()), *described, MARK]
        self.mark = self.spelling(marks[0])
        self._marks = {name.casefold() for name in marks}
        configured = dict.fromkeys(name for names in self._configured.values() for name in names)
        self.missing_configured = tuple(name for name in configured if not self.exists(name))

        wanted = expand(config.extra_labels, self._existing, lambda name: name.casefold() not in self._roles)
        extra = [(name, text) for name, text in wanted.items() if self._may_be_extra(name)]
        self.extra = dict(extra[:MAX_EXTRA_LABELS])
        self.extra_left_out = len(extra) - len(self.extra)

    def _in_place_of_labels(self, repository: Repository) -> dict[IssueType, str]:
        """Returns the organisation's issue types for bugs and features, unless either has a label."""
        found: dict[IssueType, str] = {}
        for name in repository.native_types:
            meaning = self._discovery.types.meaning(name)
            if meaning and meaning.kind in ("bug", "feature"):
                match = self._discovery.matches[meaning.kind]
                if match.recognised or match.ambiguity or meaning.kind in self._configured:
                    return {}
                found.setdefault(meaning.kind, name)
        return found

    def _share_label(self, role: str, other: str) -> None:
        """Gives a role that has no label the project's own label for another, in place of a new one."""
        match, label = self._matches[role], self._existing.get((self.name(other) or "").casefold())
        if match.name and not match.recognised and label and not has_our_description(label):
            self._matches[role] = RoleMatch(label.name)

    def _with_config(self, role: str) -> RoleMatch:
        """Returns the role's labels, where the config's choice replaces the discovered one."""
        found = self._discovery.matches[role]
        if role in self._configured:
            names = tuple(map(self.spelling, self._configured[role]))
            return RoleMatch(names[0] if names else None, recognised=(*names, *found.recognised))
        if role in self._native_types or role in self._native_priorities:
            return RoleMatch(recognised=found.recognised)
        if role == "p0" and found.name in [self.spelling(name) for name in self._configured.get("p1", ())]:
            return RoleMatch(nearest="p1")
        return found

    def _checked(self, role: str, match: RoleMatch) -> RoleMatch:
        """Returns the match, with no label to write if that one is archived or has another role."""
        if not match.name:
            return match
        name = self.spelling(match.name)
        if self.is_archived(name):
            return RoleMatch(recognised=(name, *match.recognised), ambiguity=archived(role, [name]))
        if role not in self._configured and (other := self._other_role(role, name)):
            return replace(match, name=None, ambiguity=has_other_role(role, name, other))
        return replace(match, name=name)

    def _other_role(self, role: str, name: str) -> str | None:
        """Returns another role that the label already has, by the config or by discovery."""
        for other, names in self._configured.items():
            if may_share(role, other):
                names = names[1:]  # the label that the config writes for one type may also be another's own
            if name.casefold() in map(str.casefold, names):
                return other
        for other, match in self._discovery.matches.items():
            if other != role and name in match.recognised:
                return other
        return None

    def _roles_by_name(self) -> dict[str, str]:
        """Returns the role of each case-folded name. Being written counts most, then being configured."""
        written = [(role, match.name) for role, match in self._matches.items() if match.name]
        configured = [(role, name) for role, names in self._configured.items() for name in names]
        found = [(role, name) for role, match in self._matches.items() for name in match.recognised]
        found += [(OTHER_PRIORITY, label.name) for scale in self._discovery.scales for label in scale.labels]
        found = [(role, name) for role, name in found if name.casefold() not in self._configured_extra]
        roles: dict[str, str] = {}
        for role, name in (*written, *configured, *found):
            roles.setdefault(name.casefold(), role)
        return roles

    def _role(self, label: str) -> str | None:
        key = label.casefold()
        if key in self._roles or key in self._configured_extra:
            return self._roles.get(key)
        if meaning := self._discovery.types.meaning(label):
            return meaning.kind
        if key in self._existing:
            return None
        # Old issues in a tracker file carry labels that are gone.
        return NEEDS_TRIAGE if waits_for_triage(label) else _priority_roles([label]).get(label)

    def _is_type(self, label: str) -> bool:
        """Returns whether the label is a type, even one that is not ours, such as `kind/cleanup`."""
        key = label.casefold()
        if key in self._roles or key in self._configured_extra:
            return self._roles.get(key) in TYPES
        meaning = self._discovery.types.meaning(label)
        return bool(meaning and not meaning.is_fallback) or self._discovery.types.is_type_by_family(label)

    def is_archived(self, name: str) -> bool:
        return self._existing.get(name.casefold(), Label(name)).archived

    def _may_be_extra(self, name: str) -> bool:
        return not (
            self.is_type(name) or self.is_priority(name) or self.is_mark(name) or self.is_archived(name)
        )

    def name(self, role: str) -> str | None:
        """Returns the label to write for a role, which may have to be created."""
        return self._matches[role].name

    def names(self, role: str) -> tuple[str, ...]:
        """Returns the existing or configured labels that are recognised for a role, the written one first."""
        match = self._matches[role]
        written = [match.name] if match.name and self.exists(match.name) else []
        configured = map(self.spelling, self._configured.get(role, ()))
        recognised = [name for name in match.recognised if self.role(name) == role]
        return tuple(dict.fromkeys([*written, *configured, *recognised]))

    def on_scale(self, level: Priority) -> Priority:
        """Returns the level, or the nearest one if it lies beyond an end of the project's scale."""
        return self._matches[level].nearest or level

    def may_be_own_type(self, label: str) -> bool:
        """Returns whether the label has no role, and could be a kind of work, as `refactor` is."""
        return not self.role(label) and could_be_type(label)

    def spelling(self, name: str) -> str:
        """Returns the name in the repository's own capitals, if the label exists."""
        label = self._existing.get(name.casefold())
        return label.name if label else name

    def exists(self, name: str) -> bool:
        return name.casefold() in self._existing

    def style(self, name: str) -> LabelStyle:
        """Returns the colour and description to create a label with."""
        style = ROLES.get(self._roles.get(name.casefold(), ""), OTHER_STYLE)
        description = self._config.extra_labels.get(name) or style.description
        return LabelStyle(style.colour, description[:100])

    def native_type(self, role: str) -> str | None:
        """Returns the organisation's issue type for one of ours, if it is to be set and it exists."""
        return self._native_types.get(role)

    def native_priority(self, level: str) -> str | None:
        """Returns the Priority field's option for a level, if the config maps it and it exists."""
        return self._native_priorities.get(level)

    def as_type(self, label: str) -> IssueType | None:
        return _AS_TYPE.get(self.role(label))

    def native_as_type(self, name: str) -> IssueType | None:
        return self._types_by_native_name.get(name.casefold()) or self.as_type(name)

    def as_priority(self, label: str) -> Priority | None:
        return _AS_PRIORITY.get(self.role(label))

    def native_as_priority(self, option: str) -> Priority | None:
        """Returns the level of an option of the Priority field, by the config or else by its words."""
        key = option.casefold()
        if mapped := [
            level for level, name in self._config.native_priority.items() if name.casefold() == key
        ]:
            return min(mapped)
        # The options are read as if they were a family of labels.
        as_labels = dict.fromkeys(
            f"priority: {name.casefold()}" for name in (*self._priority_options, option)
        )
        return _AS_PRIORITY.get(_priority_roles(list(as_labels)).get(f"priority: {key}"))

    def broad_type(self, label: str) -> IssueType | None:
        """Returns which of our types a finer one belongs to: bug for `kind/flake`."""
        if not self.is_type(label) or self._roles.get(label.casefold()):
            return None
        return self._discovery.types.broad_type(label)

    def is_priority(self, label: str) -> bool:
        return (role := self.role(label)) in PRIORITIES or role == OTHER_PRIORITY

    def is_needs_triage(self, label: str) -> bool:
        return self.role(label) == NEEDS_TRIAGE

    def is_mark(self, label: str) -> bool:
        return label.casefold() in self._marks

    def has_mark(self, labels: Sequence[str]) -> bool:
        return any(map(self.is_mark, labels))

    def type_of(self, labels: Sequence[str]) -> IssueType | None:
        """Returns an issue's type, if its labels name exactly one. Its native type may be among them."""
        kinds = {
            self.as_type(label) if self.is_type(label) else self._types_by_native_name.get(label.casefold())
            for label in labels
        } - {None}
        return kinds.pop() if len(kinds) == 1 else None

    def ambiguity(self, role: str) -> str:
        """Returns why nothing is written for a role in `ambiguous`, and the config line that settles it."""
        return self._ambiguities[role].message


def _existing_options(wanted: Mapping[_Role, str], options: Sequence[str]) -> dict[str, str]:
    """Returns those of the config's native names that exist, in the organisation's own capitals."""
    spelled = {name.casefold(): name for name in options}
    return {role: spelled[name.casefold()] for role, name in wanted.items() if name.casefold() in spelled}


def _priority_roles(names: Sequence[str]) -> dict[str, str]:
    """Returns the role of each priority among some names, read apart from the repository's labels."""
    roles: dict[str, str] = {}
    for scale in read_scales([Label(name) for name in names]):
        for label in scale.labels:
            roles.setdefault(label.name, OTHER_PRIORITY)
        for level, role in enumerate(PRIORITIES):
            for label in scale.labels_at(level):
                roles[label.name] = role
    return roles

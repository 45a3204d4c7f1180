"""Joins what the repository's labels offer with what the config says."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from json import dumps
from typing import TypeVar

from triage.model.issues import PRIORITIES, TYPES, IssueType, Priority
from triage.model.repository import Label, Repository
from triage.project.config import Config
from triage.project.config.sections import may_share
from triage.project.config.values import MAX_EXTRA_LABELS
from triage.project.labels.extra import expand
from triage.project.labels.names import waits_for_triage
from triage.project.labels.priorities import read_scales
from triage.project.labels.roles import MARK, NEEDS_TRIAGE, OTHER_LOOK, OTHER_PRIORITY, ROLES
from triage.project.labels.survey import RoleLabel, Survey, archived

_Role = TypeVar("_Role", bound=str)
_AS_TYPE: dict[str | None, IssueType] = {kind: kind for kind in TYPES}
_AS_PRIORITY: dict[str | None, Priority] = {level: level for level in PRIORITIES}


class Vocabulary:
    """Maps roles (`bug`, `p1`, `needs-triage`) to this repository's label names, and back.

    Nothing is written for a role in `ambiguous`, and `ambiguity` says why. `contested` holds the labels
    whose `uses` would inform a choice.
    """

    def __init__(self, repository: Repository, config: Config) -> None:
        self._config = config
        self._existing = {label.name.casefold(): label for label in repository.labels}
        self._chosen = config.labels.chosen()
        self._options = repository.native_priorities
        self._native = _offered(config.native_types, repository.native_types)
        self._native_levels = _offered(config.native_priority, self._options)
        self._mapped_types = {name.casefold(): kind for kind, name in reversed(config.native_types.items())}
        self._plain_extra = {name.casefold() for name in config.extra_labels}
        self._survey = Survey(list(self._existing.values()), repository.forms)
        self._offers = {role: self._checked(role, self._offer(role)) for role in ROLES}
        self._roles = self._index()
        # Each is asked about every label of every issue.
        self.role = cache(self._role)
        self.is_type = cache(self._is_type)

        offers = self._offers.items()
        self.ambiguous = {role: list(offer.suspects) for role, offer in offers if offer.doubt}
        self.contested = tuple(dict.fromkeys(name for _, offer in offers for name in offer.contested))
        self.mark = self.spelling(self._chosen.get(MARK, (MARK,))[0])
        self._marks = {name.casefold() for name in (MARK, *self._chosen.get(MARK, ()))}
        configured = dict.fromkeys(name for names in self._chosen.values() for name in names)
        self.missing_configured = tuple(name for name in configured if not self.exists(name))
        wanted = expand(config.extra_labels, self._existing, lambda name: name.casefold() not in self._roles)
        extra = [(name, text) for name, text in wanted.items() if self._may_be_extra(name)]
        self.extra = dict(extra[:MAX_EXTRA_LABELS])
        self.extra_left_out = len(extra) - len(self.extra)

    def _offer(self, role: str) -> RoleLabel:
        found = self._survey.offers[role]
        if role in self._chosen:
            names = tuple(map(self.spelling, self._chosen[role]))
            return RoleLabel(names[0] if names else None, (*names, *found.known))
        if role in self._native or role in self._native_levels:
            return RoleLabel(known=found.known)
        return found

    def _checked(self, role: str, offer: RoleLabel) -> RoleLabel:
        """No label is written that is archived, or that has another meaning."""
        if not offer.name:
            return offer
        name = self.spelling(offer.name)
        if self.is_archived(name):
            return replace(archived([name]), known=(name, *offer.known))
        if role not in self._chosen and (other := self._other_meaning(role, name)):
            return replace(offer, name=None, suspects=(name,), doubt=f"already means {other}")
        return replace(offer, name=name)

    def _other_meaning(self, role: str, name: str) -> str | None:
        for other, names in self._chosen.items():
            # The label that the config writes for one type may also be another type's own.
            if name.casefold() in map(str.casefold, names[may_share(role, other) :]):
                return other
        return next(
            (r for r, offer in self._survey.offers.items() if r != role and name in offer.known), None
        )

    def _index(self) -> dict[str, str]:
        """Each known label's role. Being written counts most, then being in the config."""
        written = [(role, offer.name) for role, offer in self._offers.items() if offer.name]
        configured = [(role, name) for role, names in self._chosen.items() for name in names]
        found = [(role, name) for role, offer in self._offers.items() for name in offer.known]
        found += [(OTHER_PRIORITY, step.label.name) for scale in self._survey.scales for step in scale.rungs]
        found = [(role, name) for role, name in found if name.casefold() not in self._plain_extra]
        return {name.casefold(): role for role, name in reversed([*written, *configured, *found])}

    def _role(self, label: str) -> str | None:
        key = label.casefold()
        if key in self._roles or key in self._plain_extra:
            return self._roles.get(key)
        if meaning := self._survey.types.meaning(label):
            return meaning.kind
        if key in self._existing:
            return None
        # Old issues in a tracker file carry labels that are gone.
        return NEEDS_TRIAGE if waits_for_triage(label) else _levels([label]).get(label)

    def _is_type(self, label: str) -> bool:
        """Also true of a type that is none of ours, such as `kind/cleanup` beside `kind/bug`."""
        key = label.casefold()
        if key in self._roles or key in self._plain_extra:
            return self._roles.get(key) in TYPES
        meaning = self._survey.types.meaning(label)
        return bool(meaning and not meaning.stands_in) or self._survey.types.is_sibling(label)

    def is_archived(self, name: str) -> bool:
        return self._existing.get(name.casefold(), Label(name)).archived

    def _may_be_extra(self, name: str) -> bool:
        return not (
            self.is_type(name) or self.is_priority(name) or self.is_mark(name) or self.is_archived(name)
        )

    def name(self, role: str) -> str | None:
        """The label to write, which may have to be created."""
        return self._offers[role].name

    def names(self, role: str) -> tuple[str, ...]:
        """The existing or configured labels that are recognised for a role, the written one first."""
        offer = self._offers[role]
        written = [offer.name] if offer.name and self.exists(offer.name) else []
        configured = map(self.spelling, self._chosen.get(role, ()))
        return tuple(
            dict.fromkeys([*written, *configured, *(n for n in offer.known if self.role(n) == role)])
        )

    def spelling(self, name: str) -> str:
        label = self._existing.get(name.casefold())
        return label.name if label else name

    def exists(self, name: str) -> bool:
        return name.casefold() in self._existing

    def look(self, name: str) -> tuple[str, str]:
        """The colour and description to create a label with."""
        look = ROLES.get(self._roles.get(name.casefold(), ""), OTHER_LOOK)
        return look.colour, (self._config.extra_labels.get(name) or look.description)[:100]

    def native(self, role: str) -> str | None:
        """The organisation's issue type for one of our types, if the config maps it and it exists."""
        return self._native.get(role)

    def native_priority(self, level: str) -> str | None:
        """The Priority field's option for a level, if the config maps it and it exists."""
        return self._native_levels.get(level)

    def as_type(self, label: str) -> IssueType | None:
        return _AS_TYPE.get(self.role(label))

    def native_as_type(self, name: str) -> IssueType | None:
        return self._mapped_types.get(name.casefold()) or self.as_type(name)

    def as_priority(self, label: str) -> Priority | None:
        return _AS_PRIORITY.get(self.role(label))

    def native_as_priority(self, option: str) -> Priority | None:
        key = option.casefold()
        mapped = [level for level, name in self._config.native_priority.items() if name.casefold() == key]
        options = dict.fromkeys(f"priority: {name.casefold()}" for name in (*self._options, option))
        return min(mapped) if mapped else _AS_PRIORITY.get(_levels(list(options)).get(f"priority: {key}"))

    def refines(self, label: str) -> IssueType | None:
        """The broad type of a finer one: bug for `kind/flake`."""
        if not self.is_type(label) or self._roles.get(label.casefold()):
            return None
        return self._survey.types.broad_type(label)

    def is_priority(self, label: str) -> bool:
        return (role := self.role(label)) in PRIORITIES or role == OTHER_PRIORITY

    def is_needs_triage(self, label: str) -> bool:
        return self.role(label) == NEEDS_TRIAGE

    def is_mark(self, label: str) -> bool:
        return label.casefold() in self._marks

    def has_mark(self, labels: Sequence[str]) -> bool:
        return any(map(self.is_mark, labels))

    def type_of(self, labels: Sequence[str]) -> IssueType | None:
        """An issue's type, if its labels name exactly one. Its native type may be among them."""
        kinds = {
            self.as_type(label) if self.is_type(label) else self._mapped_types.get(label.casefold())
            for label in labels
        } - {None}
        return kinds.pop() if len(kinds) == 1 else None

    def ambiguity(self, role: str) -> str:
        offer = self._offers[role]
        rivals = offer.doubt.startswith("could mean")
        names = " or ".join(f"`{name}`" for name in offer.suspects[: 5 if rivals else 1])
        line = f"`labels: {{{role}: {dumps(offer.suspects[0] if rivals else 'LABEL', ensure_ascii=False)}}}`"
        outcome = "neither is applied" if rivals and len(offer.suspects) == 2 else "none is applied"
        return f"{names} {offer.doubt.format(role=role)}, so {outcome}. Choose one in the config: {line}."


def _offered(wanted: Mapping[_Role, str], offered: Sequence[str]) -> dict[str, str]:
    spelled = {name.casefold(): name for name in offered}
    return {role: spelled[name.casefold()] for role, name in wanted.items() if name.casefold() in spelled}


def _levels(names: Sequence[str]) -> dict[str, str]:
    """The role of each priority among some names, read apart from the repository's labels."""
    scales = read_scales([Label(name) for name in names])
    others = {step.label.name: OTHER_PRIORITY for scale in scales for step in scale.rungs}
    return others | {
        label.name: role
        for scale in scales
        for level, role in enumerate(PRIORITIES)
        for label in scale.at(level)
    }

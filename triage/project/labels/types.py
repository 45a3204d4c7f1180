"""Which labels are types, going by their words, their families, the forms and their descriptions."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from triage.model.issues import IssueType
from triage.model.repository import Form, Label
from triage.project.labels import words
from triage.project.labels.choice import in_real_use, narrow
from triage.project.labels.names import NUMBERED, Name, split, waits_for_triage
from triage.project.labels.roles import is_ours
from triage.project.labels.words import LOOSE, NEAR, PLAIN, TYPE_WORDS, words_of

_NOT_TYPES = words.UNRELATED_FAMILIES | words.PRIORITY_FAMILIES | words.SEVERITY_FAMILIES


class Meaning(NamedTuple):
    kind: IssueType
    rank: int
    stands_in: bool = False  # `area/docs` is a type only where the project has no label for the type itself


class TypeLabels:
    def __init__(self, labels: Sequence[Label], forms: Sequence[Form]) -> None:
        self._members: dict[str, list[Name]] = defaultdict(list)
        for label in labels:
            self._members[split(label.name).family].append(split(label.name))
        self._families = {family for family, names in self._members.items() if _holds_types(family, names)}
        self._stamped = _stamped(forms)
        self._beside_a_type: set[str] = set()  # on a form that applies a type of the same family
        for form in forms:
            typed = {split(name).family for name in form.labels if self.meaning(name)}
            self._beside_a_type |= {name.casefold() for name in form.labels if split(name).family in typed}
        self._found: dict[IssueType, dict[Label, Meaning]] = defaultdict(dict)
        for label in labels:
            if meaning := self.meaning(label.name):
                self._found[meaning.kind][label] = meaning
        self._add_unknown_words(labels, forms)

    def meaning(self, label: str) -> Meaning | None:
        """What the name says."""
        name = split(label)
        if (joined := _joined([name.family, *name.parts])) is not None:
            return joined
        word = _word(name.key) or _joined(name.parts)
        if name.family in words.TYPE_FAMILIES or name.family in self._families:
            nested = next(filter(None, map(_word, name.parts)), None)
            return word or (Meaning(nested.kind, LOOSE, True) if nested and nested.rank < NEAR else None)
        if word and not name.family and name.key in words.LAST_RESORTS:
            return word._replace(stands_in=True)
        if word and name.family == "triage" and word.kind in ("question", "support") and word.rank < LOOSE:
            return word._replace(stands_in=True)  # "this is only a question" is an outcome of triage
        if not word or word.rank == LOOSE or name.family in _NOT_TYPES or _is_type_word(name.family):
            return None
        if name.family in ("", NUMBERED):
            return word
        if name.family in words.MAYBE_TYPE_FAMILIES:
            return word._replace(stands_in=word.kind == "docs")
        # `System: Feature` and `product: support` are parts of a project.
        is_part = name.family in words.AREA_FAMILIES or name.key in ("feature", "features", "support")
        return word._replace(stands_in=True) if word.kind == "docs" or not is_part else None

    def _add_unknown_words(self, labels: Sequence[Label], forms: Sequence[Form]) -> None:
        """A label in any language is a type's if that type's forms all apply it, or it kept GitHub's text."""
        known = {label for found in self._found.values() for label in found}
        unknown = [label for label in labels if label not in known and self._could_be_type(label.name)]
        for text, kind in words.STOCK_DESCRIPTIONS.items():
            if any(not (meaning.stands_in or is_ours(label)) for label, meaning in self._found[kind].items()):
                continue
            applied = [set(map(str.casefold, form.labels)) for form in forms if _form_type(form) == kind]
            by_form = [
                label
                for label in unknown
                if self._stamped.get(key := label.name.casefold()) == kind
                and all(key in on for on in applied)
            ]
            # GitHub's text for `question` also fits a label that asks the reporter for more.
            renamed = [label for label in unknown if label.description == text and kind != "question"]
            self._found[kind] |= dict.fromkeys(by_form or renamed, Meaning(kind, LOOSE))

    def _could_be_type(self, label: str) -> bool:
        name, said = split(label), set(words_of(label))
        if name.family in _NOT_TYPES or name.family in words.AREA_FAMILIES or name.family == "p":
            return False
        has_other_sense = said & words.WAITING or said & words.OTHER_TYPES or said & words.FINER_WORDS.keys()
        return not (has_other_sense or name.key in words.LEVEL_WORDS or waits_for_triage(label))

    def candidates(self, kind: IssueType) -> list[Label]:
        found = self._found[kind]
        proper = any(not (meaning.stands_in or label.archived) for label, meaning in found.items())
        return [
            label
            for label, meaning in found.items()
            if not (proper and meaning.stands_in and self._stamped.get(label.name.casefold()) != kind)
        ]

    def best(self, kind: IssueType, labels: Sequence[Label]) -> list[Label]:
        found = self._found[kind]
        most = max((label.uses or 0 for label in labels), default=0)
        return narrow(
            labels,
            lambda label: in_real_use(label.uses or 0, most),
            lambda label: self._stamped.get(label.name.casefold()) == kind,
            lambda label: found[label].rank < NEAR,
            lambda label: self._is_established(split(label.name).family),
            lambda label: -found[label].rank,
            lambda label: kind != "feature" or "existing" not in words_of(label.description),
            # Every repository starts with GitHub's labels. One that somebody added is wanted.
            lambda label: bool(split(label.name).family) or label.description not in words.STOCK_DESCRIPTIONS,
            lambda label: kind == "feature" and "new" in words_of(label.description),
            lambda label: label.uses or 0,
        )

    def _is_established(self, family: str) -> bool:
        return family in self._families and len(_kinds(self._members[family])) > 1

    def is_sibling(self, label: str) -> bool:
        """Whether it is a type by its family, as `kind/cleanup` is beside `kind/bug`."""
        name = split(label)
        if name.family not in self._families:
            return False
        # A form that applies `Type: Bug` and `Type: Web` means only one of them as the type.
        if label.casefold() in self._beside_a_type and not _sounds_like_type(name):
            return False
        members = self._members[name.family]
        mostly_types = 2 * sum(map(_sounds_like_type, members)) > len(members)
        return (
            name.family in words.TYPE_FAMILIES
            or _sounds_like_type(name)
            or (mostly_types and name.family in words.MAYBE_TYPE_FAMILIES)
        )

    def broad_type(self, label: str) -> IssueType | None:
        said = words_of(split(label).value)
        if "not" in said or "non" in said:
            return None
        return _named_type(said) or self._stamped.get(label.casefold())

    def not_understood(self) -> list[str]:
        """The families that are called types, and in which no word is known."""
        return [
            name.before + name.value
            for family in sorted(words.TYPE_FAMILIES & self._members.keys() - self._families)
            if not any(map(_sounds_like_type, self._members[family]))
            and not any(
                split(label.name).family == family for found in self._found.values() for label in found
            )
            for name in self._members[family]
        ]


def _word(key: str) -> Meaning | None:
    return Meaning(*TYPE_WORDS[key]) if key in TYPE_WORDS else None


def _is_type_word(key: str) -> bool:
    """As a family, it narrows the type or names an area: `bug: upstream`, `feat: docs`."""
    return key in TYPE_WORDS and TYPE_WORDS[key][1] < LOOSE


def _joined(keys: Sequence[str]) -> Meaning | None:
    """A type followed by other words for it."""
    first = _word(keys[0]) if len(keys) > 1 else None
    if not first or first.rank > PLAIN:
        return None
    same = all(key in words.ASIDES or TYPE_WORDS.get(key, ("",))[0] == first.kind for key in keys[1:])
    return Meaning(first.kind, NEAR) if same else None


def _kinds(names: Sequence[Name]) -> set[IssueType]:
    return {word.kind for name in names if (word := _word(name.key))}


def _holds_types(family: str, names: Sequence[Name]) -> bool:
    kinds = _kinds(names)
    if family in words.TYPE_FAMILIES:
        return bool(kinds)
    if family in ("", NUMBERED) or family in _NOT_TYPES | words.AREA_FAMILIES or _is_type_word(family):
        return False
    plain = {word.kind for name in names if (word := _word(name.key)) and word.rank < LOOSE}
    if family in words.MAYBE_TYPE_FAMILIES and plain & {"bug", "feature"}:
        return True
    return bool(plain) and kinds >= {"bug", "feature"}


def _sounds_like_type(name: Name) -> bool:
    said = (name.key, *words_of(name.value))
    return any(word in TYPE_WORDS or word in words.FINER_WORDS or word in words.OTHER_TYPES for word in said)


def _named_type(said: Sequence[str]) -> IssueType | None:
    """The one type that some words speak of. A bug in the documentation is docs."""
    kinds = {word.kind for key in (*said, "".join(said)) if (word := _word(key)) and word.rank < LOOSE}
    kinds = kinds or {words.FINER_WORDS[key] for key in said if key in words.FINER_WORDS}
    return "docs" if "docs" in kinds else kinds.pop() if len(kinds) == 1 else None


def _form_type(form: Form) -> IssueType | None:
    titles = (PurePosixPath(form.file).stem, form.name, form.native_type or "")
    return next(filter(None, (_named_type(words_of(title)) for title in titles)), None)


def _stamped(forms: Sequence[Form]) -> dict[str, IssueType]:
    """The labels that only the forms of one type apply."""
    kinds: dict[str, set[IssueType | None]] = defaultdict(set)
    for form in forms:
        for label in form.labels:
            kinds[label.casefold()].add(_form_type(form))
    return {label: kind for label, found in kinds.items() if len(found) == 1 and (kind := found.pop())}

"""Finds the labels that are types, going by their words, their families, the forms and their descriptions."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from triage.model.issues import IssueType
from triage.model.repository import Form, Label
from triage.project.labels import words
from triage.project.labels.choice import in_real_use, keep_best
from triage.project.labels.names import NUMBERED, NameParts, split, waits_for_triage
from triage.project.labels.roles import is_ours
from triage.project.labels.words import LOOSE, NEAR, PLAIN, TYPE_WORDS, TypeMeaning, words_of

_NOT_TYPES = words.UNRELATED_FAMILIES | words.PRIORITY_OR_SEVERITY_FAMILIES


class TypeLabels:
    """A repository's labels for each type."""

    def __init__(self, labels: Sequence[Label], forms: Sequence[Form]) -> None:
        self._members: dict[str, list[NameParts]] = defaultdict(list)
        for label in labels:
            self._members[split(label.name).family].append(split(label.name))
        self._type_families = {
            family for family, names in self._members.items() if _holds_types(family, names)
        }
        self._form_types = _types_by_form_label(forms)
        self._beside_a_type: set[str] = set()  # on a form that applies a type of the same family
        for form in forms:
            typed = {split(name).family for name in form.labels if self.meaning(name)}
            self._beside_a_type |= {name.casefold() for name in form.labels if split(name).family in typed}
        self._found: dict[IssueType, dict[Label, TypeMeaning]] = defaultdict(dict)
        for label in labels:
            if meaning := self.meaning(label.name):
                self._found[meaning.kind][label] = meaning
        self._add_unknown_words(labels, forms)

    def meaning(self, label: str) -> TypeMeaning | None:
        """Returns the type that a label's name gives, if any."""
        name = split(label)
        if repeated := _repeated_type([name.family, *name.nested_keys]):
            return repeated
        word = TYPE_WORDS.get(name.key) or _repeated_type(name.nested_keys)
        if name.family in words.TYPE_FAMILIES or name.family in self._type_families:
            return word or _nested_type(name)
        return _outside_type_family(name, word) if word else None

    def is_fallback(self, label: str) -> bool:
        meaning = self.meaning(label)
        return meaning is not None and meaning.is_fallback

    def _add_unknown_words(self, labels: Sequence[Label], forms: Sequence[Form]) -> None:
        """Finds a type's label in any language: its forms all apply it, or it kept GitHub's description."""
        known = self._all_found()
        unknown = [label for label in labels if label not in known and _is_unexplained(label.name)]
        for description, kind in words.STOCK_DESCRIPTIONS.items():
            found = self._found[kind]
            if any(not (meaning.is_fallback or is_ours(label)) for label, meaning in found.items()):
                continue
            its_forms = [form for form in forms if _form_type(form) == kind]
            chosen = [
                label
                for label in unknown
                if self._type_by_forms(label.name) == kind
                and all(_applies_as_type(form, label.name) for form in its_forms)
            ]
            # GitHub's text for `question` also fits a label that asks the reporter for more.
            if not chosen and kind != "question":
                chosen = [label for label in unknown if label.description == description]
            found.update(dict.fromkeys(chosen, TypeMeaning(kind, LOOSE)))

    def _all_found(self) -> set[Label]:
        return {label for found in self._found.values() for label in found}

    def _type_by_forms(self, label: str) -> IssueType | None:
        return self._form_types.get(label.casefold())

    def candidates(self, kind: IssueType) -> list[Label]:
        """Returns a type's labels. Beside a proper one, a fallback counts only if its forms apply it."""
        found = self._found[kind]
        if all(meaning.is_fallback or label.archived for label, meaning in found.items()):
            return list(found)
        return [
            label
            for label, meaning in found.items()
            if not meaning.is_fallback or self._type_by_forms(label.name) == kind
        ]

    def best(self, kind: IssueType, labels: Sequence[Label]) -> list[Label]:
        """Returns the label to write among a type's `labels`, or several if nothing tells them apart."""
        found = self._found[kind]
        most = max((label.uses or 0 for label in labels), default=0)
        return keep_best(
            labels,
            lambda label: in_real_use(label.uses or 0, most),
            lambda label: self._type_by_forms(label.name) == kind,
            lambda label: found[label].rank < NEAR,
            lambda label: self._has_several_types(split(label.name).family),
            lambda label: -found[label].rank,
            # Beside a label for new features, one for existing features is the narrower.
            lambda label: kind != "feature" or "existing" not in words_of(label.description),
            # Every repository starts with GitHub's labels. One that somebody added is wanted.
            lambda label: bool(split(label.name).family) or label.description not in words.STOCK_DESCRIPTIONS,
            lambda label: kind == "feature" and "new" in words_of(label.description),
            lambda label: label.uses or 0,
        )

    def _has_several_types(self, family: str) -> bool:
        return family in self._type_families and len(_kinds(self._members[family])) > 1

    def is_type_by_family(self, label: str) -> bool:
        """Returns whether its family makes the label a type, as `kind/cleanup` is beside `kind/bug`."""
        name = split(label)
        if name.family not in self._type_families:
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
        """Returns which of our types a finer one belongs to: bug for `kind/flake`."""
        keys = words_of(split(label).value)
        if "not" in keys or "non" in keys:
            return None
        return _named_type(keys) or self._type_by_forms(label)

    def not_understood(self) -> list[str]:
        """Returns the labels of each family that is called "type" or the like, but has no known word."""
        understood = self._type_families | {split(label.name).family for label in self._all_found()}
        labels = []
        for family, names in self._members.items():
            is_unknown = family in words.TYPE_FAMILIES and family not in understood
            if is_unknown and not any(map(_sounds_like_type, names)):
                labels += [name.before + name.value for name in names]
        return labels


def _nested_type(name: NameParts) -> TypeMeaning | None:
    """Returns the type in a nested value, such as that of `type: feature: ui`, as a fallback."""
    word = next((TYPE_WORDS[key] for key in name.nested_keys if key in TYPE_WORDS), None)
    return TypeMeaning(word.kind, LOOSE, is_fallback=True) if word and word.rank < NEAR else None


def _outside_type_family(name: NameParts, word: TypeMeaning) -> TypeMeaning | None:
    """Returns what a type's word means in a bare name, or in a family that does not hold types."""
    fallback = word._replace(is_fallback=True)
    if not name.family and name.key in words.FALLBACK_TYPE_WORDS:
        return fallback
    if word.rank == LOOSE:
        return None
    if name.family == "triage" and word.kind in ("question", "support"):
        return fallback  # "this is only a question" is an outcome of triage
    if name.family in _NOT_TYPES or _names_a_type(name.family):  # as in `bug: upstream` or `feat: docs`
        return None
    if name.family in ("", NUMBERED):
        return word
    if word.kind == "docs":
        return fallback
    if name.family in words.MAYBE_TYPE_FAMILIES:
        return word
    # `System: Feature` and `product: support` are parts of a project.
    is_part = name.family in words.AREA_FAMILIES or name.key in ("feature", "features", "support")
    return None if is_part else fallback


def _names_a_type(key: str) -> bool:
    """Returns whether the word names a type even outside a family of types."""
    return key in TYPE_WORDS and TYPE_WORDS[key].rank < LOOSE


def could_be_type(label: str) -> bool:
    """Returns False if the name is known to be an area, a priority, or about an issue's handling."""
    name, keys = split(label), set(words_of(label))
    if name.family in _NOT_TYPES or name.family in words.AREA_FAMILIES or name.family == "p":
        return False
    is_handling = (keys - words.OTHER_TYPES) & (words.PROCESS | words.WAITING)
    return not (is_handling or name.key in words.LEVEL_WORDS or waits_for_triage(label))


def _is_unexplained(label: str) -> bool:
    """Returns whether the label could be a type, and its words name no narrower or other kind of work."""
    return could_be_type(label) and set(words_of(label)).isdisjoint({*words.OTHER_TYPES, *words.FINER_WORDS})


def _applies_as_type(form: Form, label: str) -> bool:
    """Returns whether the form applies the label, and seems to mean it as the type."""
    if label.casefold() not in map(str.casefold, form.labels):
        return False
    # These forms often apply only a state, such as "needs discussion", so the name must show more.
    if form.native_type or _form_type(form) == "question":
        return split(label).key in TYPE_WORDS or split(label).key in words.key_of(form.name)
    return True


def _repeated_type(keys: Sequence[str]) -> TypeMeaning | None:
    """Returns the type if it is followed only by other words for it, as in `feature / idea`."""
    if len(keys) < 2:
        return None
    first = TYPE_WORDS.get(keys[0])
    if not first or first.rank > PLAIN:
        return None
    for key in keys[1:]:
        is_same_type = key in TYPE_WORDS and TYPE_WORDS[key].kind == first.kind
        if not is_same_type and key not in words.TYPE_SUFFIXES:
            return None
    return TypeMeaning(first.kind, NEAR)


def _kinds(names: Sequence[NameParts]) -> set[IssueType]:
    return {TYPE_WORDS[name.key].kind for name in names if name.key in TYPE_WORDS}


def _holds_types(family: str, names: Sequence[NameParts]) -> bool:
    """Returns whether a family is one of types. The less its own name says, the more its values must."""
    kinds = _kinds(names)
    if family in words.TYPE_FAMILIES:
        return bool(kinds)
    if family in ("", NUMBERED) or family in _NOT_TYPES | words.AREA_FAMILIES or _names_a_type(family):
        return False
    plain = {TYPE_WORDS[name.key].kind for name in names if _names_a_type(name.key)}
    if family in words.MAYBE_TYPE_FAMILIES and plain & {"bug", "feature"}:
        return True
    return bool(plain) and kinds >= {"bug", "feature"}


def _sounds_like_type(name: NameParts) -> bool:
    keys = (name.key, *words_of(name.value))
    return any(word in TYPE_WORDS or word in words.FINER_WORDS or word in words.OTHER_TYPES for word in keys)


def _named_type(keys: Sequence[str]) -> IssueType | None:
    """Returns the one type that some words speak of. A bug in the documentation is docs."""
    kinds = {TYPE_WORDS[key].kind for key in (*keys, "".join(keys)) if _names_a_type(key)}
    kinds = kinds or {words.FINER_WORDS[key] for key in keys if key in words.FINER_WORDS}
    if "docs" in kinds:
        return "docs"
    return kinds.pop() if len(kinds) == 1 else None


def _form_type(form: Form) -> IssueType | None:
    """Returns the type that a form is for, from its file's name, its title or its native type."""
    titles = (PurePosixPath(form.file).stem, form.name, form.native_type or "")
    return next(filter(None, (_named_type(words_of(title)) for title in titles)), None)


def _types_by_form_label(forms: Sequence[Form]) -> dict[str, IssueType]:
    """Returns the type of each label that only the forms of one type apply, by case-folded name."""
    kinds: dict[str, set[IssueType | None]] = defaultdict(set)
    for form in forms:
        for label in form.labels:
            kinds[label.casefold()].add(_form_type(form))
    return {label: kind for label, found in kinds.items() if len(found) == 1 and (kind := found.pop())}

"""Finds the label for each role among the repository's labels, without looking at the config."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from triage.model.issues import PRIORITIES, TYPES, IssueType, Priority
from triage.model.repository import Form, Label
from triage.project.labels import words
from triage.project.labels.ambiguity import Ambiguity, archived, tie, unclear_family
from triage.project.labels.choice import in_real_use, keep_best
from triage.project.labels.names import NameParts, split, waits_for_triage
from triage.project.labels.priority_scales import best_scales, read_scales
from triage.project.labels.roles import LOW_CONFIDENCE, NEEDS_TRIAGE, OWN_ROLES, is_ours
from triage.project.labels.type_labels import TypeLabels


@dataclass(frozen=True, slots=True)
class RoleMatch:
    """The labels that were found for one role."""

    name: str | None = None  # the one to write, which may have to be created
    recognised: tuple[str, ...] = ()  # every existing label that means the role
    contested: tuple[str, ...] = ()  # those that there was a choice between
    ambiguity: Ambiguity | None = None  # why there is no `name`
    nearest: Priority | None = None  # the level to give in place of one that the project's scale lacks


class LabelDiscovery:
    """Holds a `RoleMatch` for each role, in `matches`."""

    def __init__(self, labels: Sequence[Label], forms: Sequence[Form]) -> None:
        # `possible-p0` must not pass for a priority.
        labels = self._labels = [label for label in labels if label.name.casefold() not in OWN_ROLES]
        self._forms = forms
        self.types = TypeLabels(labels, forms)
        self.scales = read_scales(labels)

        self.matches = self._match_types()
        for level, role in enumerate(PRIORITIES):
            self.matches[role] = self._match_priority(level)
        unsure = [label for label in labels if words.key_of(label.name) == "lowconfidence"]
        self.matches[LOW_CONFIDENCE] = self._match_status(LOW_CONFIDENCE, unsure) or RoleMatch(LOW_CONFIDENCE)
        waiting = [label for label in labels if waits_for_triage(label.name)]
        self.matches[NEEDS_TRIAGE] = self._match_status(NEEDS_TRIAGE, waiting) or self._new_needs_triage()
        self.matches |= {role: RoleMatch(role) for role in OWN_ROLES}

    def _match_types(self) -> dict[str, RoleMatch]:
        existing = {}
        for kind in TYPES:
            if recognised := self.types.candidates(kind):
                usable = _writable(recognised)
                existing[kind] = _match(kind, recognised, compared=usable, best=self.types.best(kind, usable))
        written = [match.name for match in existing.values() if match.name]
        return {kind: existing.get(kind) or self._new_type(kind, written) for kind in TYPES}

    def _new_type(self, kind: IssueType, written: Sequence[str]) -> RoleMatch:
        """Names a missing type's label in the style of those that are `written` for other types."""
        examples = [split(name) for name in written if not self.types.is_fallback(name)]
        if not examples and (unknown := self.types.not_understood()):
            return RoleMatch(ambiguity=unclear_family(kind, unknown))
        examples = [name for name in examples if name.family not in words.TYPE_WORDS]
        examples = examples or self._names_in(words.TYPE_FAMILIES)
        return RoleMatch(_of_largest_family(examples).in_same_style(kind) if examples else kind)

    def _match_priority(self, level: int) -> RoleMatch:
        role = PRIORITIES[level]
        recognised = [label for scale in self.scales for label in scale.labels_at(level)]
        usable = keep_best(
            [scale for scale in self.scales if scale.can_be_main],
            lambda scale: not all(label.archived for label in scale.labels),
            lambda scale: not scale.is_ours,
        )
        compared = [label for scale in usable for label in scale.labels] if len(usable) > 1 else []
        main = best_scales(usable)
        # A level that the main scale lacks is taken from another, which is better than a second label for it.
        for scales in (main, self.scales):
            best = [labels[0] for scale in scales if (labels := _writable(scale.labels_at(level)))]
            if best:
                return _match(role, recognised, compared=compared, best=best)
        if recognised:
            return _all_archived(role, recognised)
        if not main:
            return RoleMatch(role)
        if not main[0].not_understood and (end := main[0].end_before(level)):
            return RoleMatch(nearest=PRIORITIES[end])
        if name := main[0].new_name(level):
            return RoleMatch(name)
        unclear = main[0].not_understood or _sorted_names(main[0].labels)
        return RoleMatch(ambiguity=unclear_family(role, unclear))

    def _match_status(self, role: str, recognised: Sequence[Label]) -> RoleMatch | None:
        """Picks one of a status's labels, if it has any. Any will do, so a tie goes to the shortest."""
        if not recognised:
            return None
        usable = _writable(recognised)
        most = max((label.uses or 0 for label in usable), default=0)
        on_forms = {name.casefold() for form in self._forms for name in form.labels}
        best = keep_best(
            sorted(usable, key=lambda label: (len(label.name), label.name)),
            lambda label: in_real_use(label.uses or 0, most),
            lambda label: label.name.casefold() in on_forms,
            lambda label: split(label.name).key != "triage",
        )
        return _match(role, recognised, compared=usable, best=best[:1])

    def _new_needs_triage(self) -> RoleMatch:
        """Names the label in the style of the repository's statuses, if it has a family of them."""
        statuses = self._names_in(frozenset({"status", "state"}))
        if len(statuses) < 2:
            return RoleMatch(NEEDS_TRIAGE)
        has_spaces = any(len(name.value.split()) > 1 for name in statuses)
        value = "needs triage" if has_spaces else NEEDS_TRIAGE
        return RoleMatch(_of_largest_family(statuses).in_same_style(value))

    def _names_in(self, families: frozenset[str]) -> list[NameParts]:
        names = (split(label.name) for label in self._labels)
        return [name for name in names if name.family in families]


def _match(
    role: str, recognised: Sequence[Label], *, compared: Sequence[Label], best: Sequence[Label]
) -> RoleMatch:
    """Returns the outcome of a choice: the one best label, a tie, or none because all are archived."""
    if not best:
        return _all_archived(role, recognised)
    names = _sorted_names(recognised)
    contested = _sorted_names(compared) if len(compared) > 1 else ()
    if len(best) > 1:
        return RoleMatch(recognised=names, contested=contested, ambiguity=tie(role, _sorted_names(best)))
    return RoleMatch(best[0].name, recognised=names, contested=contested)


def _all_archived(role: str, labels: Sequence[Label]) -> RoleMatch:
    names = _sorted_names(labels)
    return RoleMatch(recognised=names, ambiguity=archived(role, names))


def _writable(labels: Sequence[Label]) -> list[Label]:
    """Returns those that are not archived. The action's own are left out if the project has others."""
    return keep_best([label for label in labels if not label.archived], lambda label: not is_ours(label))


def _sorted_names(labels: Sequence[Label]) -> tuple[str, ...]:
    return tuple(sorted(label.name for label in labels))


def _of_largest_family(names: Sequence[NameParts]) -> NameParts:
    sizes = Counter(name.family for name in names)
    return max(names, key=lambda name: sizes[name.family])

"""What the repository's labels offer for each role, before the config has its say."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from triage.model.issues import PRIORITIES, TYPES, IssueType
from triage.model.repository import Form, Label
from triage.project.labels import words
from triage.project.labels.choice import in_real_use, narrow
from triage.project.labels.names import Name, split, waits_for_triage
from triage.project.labels.priorities import best_scales, read_scales
from triage.project.labels.roles import LOW_CONFIDENCE, MARK, NEEDS_TRIAGE, is_ours
from triage.project.labels.types import TypeLabels


@dataclass(frozen=True, slots=True)
class RoleLabel:
    """With no `name`, nothing is written, and `doubt` says why: it follows the names in `suspects`."""

    name: str | None = None
    known: tuple[str, ...] = ()  # every existing label that means the role
    contested: tuple[str, ...] = ()
    suspects: tuple[str, ...] = ()
    doubt: str = ""


def archived(names: Sequence[str]) -> RoleLabel:
    return RoleLabel(known=tuple(names), suspects=tuple(names), doubt="is archived")


def _unread(names: Sequence[str]) -> RoleLabel:
    return RoleLabel(suspects=tuple(sorted(names)), doubt="is of a family with no clear label for {role}")


def _names(labels: Sequence[Label]) -> tuple[str, ...]:
    return tuple(sorted(label.name for label in labels))


def _writable(labels: Sequence[Label]) -> list[Label]:
    return narrow([label for label in labels if not label.archived], lambda label: not is_ours(label))


def _offer(known: Sequence[Label], rivals: Sequence[Label], best: Sequence[Label]) -> RoleLabel:
    if not best:
        return archived(_names(known))
    offer = RoleLabel(known=_names(known), contested=_names(rivals) if len(rivals) > 1 else ())
    if len(best) > 1:
        return replace(offer, suspects=_names(best), doubt="could mean {role}")
    return replace(offer, name=best[0].name)


class Survey:
    def __init__(self, labels: Sequence[Label], forms: Sequence[Form]) -> None:
        self._labels = labels
        self._forms = forms
        self.types = TypeLabels(labels, forms)
        self.scales = read_scales(labels)
        found = {kind: self._type(kind) for kind in TYPES}
        written = [offer.name for offer in found.values() if offer and offer.name]
        self.offers: dict[str, RoleLabel] = {
            **{kind: offer or self._new_type(kind, written) for kind, offer in found.items()},
            **{role: self._priority(level) for level, role in enumerate(PRIORITIES)},
            LOW_CONFIDENCE: self._status([x for x in labels if words.key_of(x.name) == "lowconfidence"])
            or RoleLabel(LOW_CONFIDENCE),
            NEEDS_TRIAGE: self._status([x for x in labels if waits_for_triage(x.name)]) or self._new_triage(),
            MARK: RoleLabel(MARK),
        }

    def _type(self, kind: IssueType) -> RoleLabel | None:
        known = self.types.candidates(kind)
        rivals = _writable(known)
        return _offer(known, rivals, self.types.best(kind, rivals)) if known else None

    def _new_type(self, kind: IssueType, written: Sequence[str]) -> RoleLabel:
        models = [name for name in written if not ((m := self.types.meaning(name)) and m.stands_in)]
        if not models and (unread := self.types.not_understood()):
            return _unread(unread)
        names = [split(name) for name in models if split(name).family not in words.TYPE_WORDS]
        names = names or [
            x for label in self._labels if (x := split(label.name)).family in words.TYPE_FAMILIES
        ]
        return RoleLabel(_commonest(names).sibling(kind) if names else kind)

    def _priority(self, level: int) -> RoleLabel:
        known = [label for scale in self.scales for label in scale.at(level)]
        rivals = narrow(
            [scale for scale in self.scales if scale.is_set],
            lambda scale: not all(step.label.archived for step in scale.rungs),
            lambda scale: not scale.is_ours,
        )
        best = best_scales(rivals)
        # A level that the best family lacks is taken from another, which is better than a twin.
        for scales in (best, self.scales):
            firsts = [labels[0] for scale in scales if (labels := _writable(scale.at(level)))]
            if firsts:
                counted = [step.label for scale in rivals for step in scale.rungs] if len(rivals) > 1 else []
                return _offer(known, counted, firsts)
        if known:
            return archived(_names(known))
        if not best:
            return RoleLabel(PRIORITIES[level])
        name = best[0].new_name(level)
        return (
            RoleLabel(name)
            if name
            else _unread(best[0].unread or [step.label.name for step in best[0].rungs])
        )

    def _status(self, known: Sequence[Label]) -> RoleLabel | None:
        """Any of them will do, so there is always a choice."""
        rivals = _writable(known)
        most = max((label.uses or 0 for label in rivals), default=0)
        stamped = {name.casefold() for form in self._forms for name in form.labels}
        best = narrow(
            sorted(rivals, key=lambda label: (len(label.name), label.name)),
            lambda label: in_real_use(label.uses or 0, most),
            lambda label: label.name.casefold() in stamped,
            lambda label: split(label.name).key != "triage",
        )
        return _offer(known, rivals, best[:1]) if known else None

    def _new_triage(self) -> RoleLabel:
        names = [x for label in self._labels if (x := split(label.name)).family in ("status", "state")]
        if len(names) < 2:
            return RoleLabel(NEEDS_TRIAGE)
        spaced = any(len(name.value.split()) > 1 for name in names)
        return RoleLabel(_commonest(names).sibling("needs triage" if spaced else NEEDS_TRIAGE))


def _commonest(names: Sequence[Name]) -> Name:
    """The first of the largest family."""
    sizes = Counter(name.family for name in names)
    return max(names, key=lambda name: sizes[name.family])

"""Checks that each label the action would write exists, and can be added."""

from collections.abc import Iterator, Sequence

from triage.model.issues import PRIORITIES, TYPES
from triage.project.config import Config
from triage.project.config.values import MAX_EXTRA_LABELS
from triage.project.labels import LOW_CONFIDENCE, MARK, NEEDS_TRIAGE, Vocabulary
from triage.project.labels.extra import is_pattern, matcher
from triage.project.project import Project
from triage.setup.check.report import Finding, listed
from triage.setup.label_renames import likely_new_name
from triage.text.escaping import plural


def check_labels(project: Project) -> Iterator[Finding]:
    labels, config = project.labels, project.config
    roles: list[str] = [*(TYPES if config.type else ()), *(PRIORITIES if config.priority else ())]
    roles += [LOW_CONFIDENCE, NEEDS_TRIAGE]
    for role in roles:
        if role in labels.ambiguous:
            yield Finding("problem", "labels", labels.ambiguity(role))
    named = {role: name for role in [*roles, MARK] if (name := labels.name(role))}
    if reused := [f"`{name}` for {role}" for role, name in named.items() if name != role]:
        yield Finding("ok", "labels", f"Uses {', '.join(reused)}.")

    others = [team.label for team in config.teams.values() if team.label]
    others += [reply.label for reply in config.replies.values() if reply.label]
    if archived := [name for name in (labels.mark, *others) if labels.is_archived(name)]:
        advice = "Unarchive each, or name another in the config."
        yield Finding("problem", "labels", f"Archived, and so cannot be added: {listed(archived)}. {advice}")
    renamed = _renamed(project, [*labels.missing_configured, *labels.extra, *others, *config.ignore.labels])
    for old, new in renamed.items():
        advice = f"If it was renamed to `{new}`, correct the config."
        yield Finding("warning", "labels", f"The config names `{old}`, which does not exist. {advice}")

    def absent(names: Sequence[str]) -> list[str]:
        return [name for name in dict.fromkeys(names) if not labels.exists(name) and name not in renamed]

    if created := absent([*named.values(), *labels.extra, *others]):
        advice = "To use labels of your own instead, name them under `labels` in the config."
        yield Finding("warning", "labels", f"Will be created on first use: {listed(created)}. {advice}")
    if idle := [n for n in absent([*labels.missing_configured, *config.ignore.labels]) if n not in created]:
        yield Finding("warning", "labels", f"In the config, but not in the repository: {listed(idle)}.")
    yield from _extra_labels(project)


def _renamed(project: Project, configured: Sequence[str]) -> dict[str, str]:
    """The likely new name of each configured label that is gone."""
    gone = [name for name in configured if not project.labels.exists(name)]
    if not gone:
        return {}
    unaided, chosen = Vocabulary(project.repository, Config()), project.config.labels.chosen()
    taken = {name.casefold() for names in (configured, *chosen.values()) for name in names}
    free = [x.name for x in project.repository.labels if not x.archived and x.name.casefold() not in taken]
    found = {}
    for old in gone:
        role = next((role for role, names in chosen.items() if old in names), None)
        fitting = [name for name in free if unaided.role(name) in (None, role)]
        by_role = [name for name in unaided.names(role) if name in free] if role else []
        if new := likely_new_name(old, fitting) or next(iter(by_role), None):
            found[old] = new
    return found


def _extra_labels(project: Project) -> Iterator[Finding]:
    labels = project.labels
    existing = {label.name.casefold() for label in project.repository.labels}
    offered = {name.casefold() for name in labels.extra}
    if labels.extra_left_out:
        yield Finding(
            "warning",
            "labels",
            f"The model is offered {MAX_EXTRA_LABELS} extra labels at most, which leaves out "
            f"{plural(labels.extra_left_out, 'label')}. Narrow the patterns in `extra-labels`.",
        )
    for name in project.config.extra_labels:
        if not is_pattern(name, existing):
            if name.casefold() not in offered:
                why = "it is archived" if labels.is_archived(name) else "it is a type, a priority or the mark"
                yield Finding("warning", "labels", f"`{name}` is left out of `extra-labels`: {why}.")
        elif not any(map(matcher(name), existing)):
            yield Finding("warning", "labels", f"`{name}` in `extra-labels` matches no label. Correct it.")
        elif not labels.extra_left_out and not any(map(matcher(name), offered)):
            why = "matches only labels that are archived or have a role, so it adds none"
            yield Finding("warning", "labels", f"`{name}` in `extra-labels` {why}.")


def check_native_fields(project: Project) -> Iterator[Finding]:
    labels, config, options = project.labels, project.config, project.repository.native_priorities
    for kind, name in config.native_types.items():
        if not labels.native(kind):
            advice = "Enable it in the organisation's settings, or correct `native-types`."
            yield Finding(
                "problem", "labels", f"There is no issue type `{name}`, so a label is used. {advice}"
            )
    if lacking := [
        name for level, name in config.native_priority.items() if not labels.native_priority(level)
    ]:
        fault = (
            f"The Priority field lacks {listed(lacking)}, so labels are used. It has {listed(options)}."
            if options
            else "There is no Priority field, so labels are used."
        )
        yield Finding(
            "problem", "labels", f"{fault} Correct `native-priority`, or the organisation's settings."
        )

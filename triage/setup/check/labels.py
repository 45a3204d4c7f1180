"""Checks that each label the action would write exists, and can be added."""

from collections.abc import Iterator, Sequence

from triage.model.issues import PRIORITIES, TYPES
from triage.project.config import Config
from triage.project.config.values import MAX_EXTRA_LABELS
from triage.project.labels import LOW_CONFIDENCE, MARK, NEEDS_TRIAGE, Vocabulary
from triage.project.labels.extra import is_pattern, matcher
from triage.project.project import Project
from triage.setup.check.label_renames import likely_new_name
from triage.setup.check.report import Finding, code_list
from triage.text.escaping import plural


def check_labels(project: Project) -> Iterator[Finding]:
    """Checks the label of each role, and every label that the config names."""
    labels, config = project.labels, project.config
    roles = _roles_in_use(config)
    for role in roles:
        if role in labels.ambiguous:
            yield Finding("problem", "labels", labels.ambiguity(role))
    role_labels = {role: name for role in [*roles, MARK] if (name := labels.name(role))}
    if own_names := [f"`{name}` for {role}" for role, name in role_labels.items() if name != role]:
        yield Finding("ok", "labels", f"Uses {', '.join(own_names)}.")

    team_and_reply_labels = [*config.team_labels, *config.reply_labels]
    if archived := [name for name in (labels.mark, *team_and_reply_labels) if labels.is_archived(name)]:
        advice = "Unarchive each, or name another in the config."
        yield Finding(
            "problem", "labels", f"Archived, and so cannot be added: {code_list(archived)}. {advice}"
        )

    yield from _check_missing(
        project,
        written=[*role_labels.values(), *labels.extra, *team_and_reply_labels],
        configured=[*labels.missing_configured, *labels.extra, *team_and_reply_labels, *config.ignore.labels],
    )
    yield from _check_extra_labels(project)


def _roles_in_use(config: Config) -> list[str]:
    roles: list[str] = []
    if config.type:
        roles += TYPES
    if config.priority:
        roles += PRIORITIES
    return [*roles, LOW_CONFIDENCE, NEEDS_TRIAGE]


def _check_missing(project: Project, written: Sequence[str], configured: Sequence[str]) -> Iterator[Finding]:
    """Reports each label that does not exist once: as renamed, as one to be created, or as never used.

    `written` are the labels that the action may add, and `configured` those that the config names.
    """
    renamed = _likely_renames(project, configured)
    for old, new in renamed.items():
        advice = f"If it was renamed to `{new}`, correct the config."
        yield Finding("warning", "labels", f"The config names `{old}`, which does not exist. {advice}")

    def missing(names: Sequence[str]) -> list[str]:
        return [
            name for name in dict.fromkeys(names) if not project.labels.exists(name) and name not in renamed
        ]

    if created := missing(written):
        advice = "To use labels of your own instead, name them under `labels` in the config."
        yield Finding("warning", "labels", f"Will be created on first use: {code_list(created)}. {advice}")
    if unused := [name for name in missing(configured) if name not in created]:
        yield Finding("warning", "labels", f"In the config, but not in the repository: {code_list(unused)}.")


def _likely_renames(project: Project, configured: Sequence[str]) -> dict[str, str]:
    """Returns the likely new name of each configured label that is gone, where there is one."""
    gone = [name for name in configured if not project.labels.exists(name)]
    if not gone:
        return {}
    names_by_role = project.config.labels.configured()
    in_config = {name.casefold() for names in (configured, *names_by_role.values()) for name in names}
    candidates = [
        label.name
        for label in project.repository.labels
        if not label.archived and label.name.casefold() not in in_config
    ]
    without_config = Vocabulary(project.repository, Config())
    found = {}
    for old in gone:
        role = next((role for role, names in names_by_role.items() if old in names), None)
        new = likely_new_name(old, [name for name in candidates if without_config.role(name) in (None, role)])
        if role and not new:
            new = next((name for name in without_config.names(role) if name in candidates), None)
        if new:
            found[old] = new
    return found


def _check_extra_labels(project: Project) -> Iterator[Finding]:
    """Reports the entries of `extra-labels` that give the model nothing to choose, and any excess."""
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
                why = "it is archived" if labels.is_archived(name) else "the action already uses it"
                yield Finding("warning", "labels", f"`{name}` is left out of `extra-labels`: {why}.")
        elif not any(map(matcher(name), existing)):
            yield Finding("warning", "labels", f"`{name}` in `extra-labels` matches no label here.")
        elif not labels.extra_left_out and not any(map(matcher(name), offered)):
            why = "matches only labels that are archived or that the action already uses, so it adds none"
            yield Finding("warning", "labels", f"`{name}` in `extra-labels` {why}.")


def check_native_fields(project: Project) -> Iterator[Finding]:
    """Checks that the issue types and the Priority field's options that the config names exist."""
    labels, config = project.labels, project.config
    for kind, name in config.native_types.items():
        if not labels.native_type(kind):
            advice = "Enable it in the organisation's settings, or correct `native-types`."
            yield Finding(
                "problem", "labels", f"There is no issue type `{name}`, so a label is used. {advice}"
            )
    lacking = [name for level, name in config.native_priority.items() if not labels.native_priority(level)]
    if not lacking:
        return
    if options := project.repository.native_priorities:
        fault = (
            f"The Priority field lacks {code_list(lacking)}, so labels are used. It has {code_list(options)}."
        )
    else:
        fault = "There is no Priority field, so labels are used."
    yield Finding("problem", "labels", f"{fault} Correct `native-priority`, or the organisation's settings.")

"""Chooses the config's settings. What a run does by default, or finds out by itself, is left out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from triage.model.timeline import FullIssue
from triage.project.project import Project
from triage.setup.init import labels
from triage.setup.init.owners import Ownership

SHORTEST_SCALE = 2  # one priority label alone is a stray

Value = bool | str | list[str] | Mapping[str, str] | Mapping[str, list[str]]


@dataclass(frozen=True)
class ConfigChoice:
    """One key of the config, with the reason for it in one line."""

    key: str
    value: Value
    reason: str


def choose(project: Project, issues: Sequence[FullIssue], ownership: Ownership) -> list[ConfigChoice]:
    return [*_owners(ownership), *_types_and_priorities(project, issues), *_areas(project, issues)]


def _owners(ownership: Ownership) -> Iterator[ConfigChoice]:
    if ownership.has_codeowners:
        gap = f"CODEOWNERS gives no owner to {ownership.unowned_files:,} of {ownership.files:,} files"
    else:
        gap = "There is no CODEOWNERS rule"
    has_gaps = ownership.unowned_files > 0 or not ownership.has_codeowners
    if has_gaps and (login := ownership.sole_committer):
        yield ConfigChoice(
            "fallback-owner", login, f"{gap}, and {login} is the one maintainer who often commits."
        )
    elif has_gaps:
        yield ConfigChoice("assign-suggested", True, f"{gap}, so a recent author of the code is assigned.")
    if ownership.teams:
        reason = "A team cannot be assigned, and the workflow's token cannot read who is in it."
        yield ConfigChoice("teams", ownership.teams, reason)


def _types_and_priorities(project: Project, issues: Sequence[FullIssue]) -> Iterator[ConfigChoice]:
    names = [label.name for label in project.repository.labels if not label.archived]
    # Without a label for bugs or features, a run sets issue types by itself.
    has_type_labels = any(project.labels.as_type(name) in ("bug", "feature") for name in names)
    native_types = labels.native_types(project, issues) if has_type_labels else {}
    if native_types:
        reason = "Your issues have GitHub's issue types, so those are set in place of labels."
        yield ConfigChoice("native-types", native_types, reason)

    native_priority = labels.native_priority(project, issues)
    if native_priority:
        reason = "Your issues use the Priority field, so that is set in place of labels."
        yield ConfigChoice("native-priority", native_priority, reason)
    elif sum(map(project.labels.is_priority, names)) < SHORTEST_SCALE:
        yield ConfigChoice("priority", ["bug"], "You have no scale of priority labels, so only bugs get one.")

    if also_used := labels.used_beside_native(project, issues, [*native_types, *native_priority]):
        yield ConfigChoice("labels", also_used, "Your issues have these labels as well, so both are set.")


def _areas(project: Project, issues: Sequence[FullIssue]) -> Iterator[ConfigChoice]:
    if names := labels.extra_labels(project, issues):
        reason = (
            "People use these area labels, so an issue gets up to three. Remove those that are not areas."
        )
        yield ConfigChoice("extra-labels", names, reason)

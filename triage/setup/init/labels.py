"""Finds which labels, issue types and priorities a project really uses."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta

from triage.model.timeline import FullIssue
from triage.project.config.values import MAX_EXTRA_LABELS
from triage.project.labels import ROLES
from triage.project.labels.choice import in_real_use
from triage.project.labels.extra import matcher
from triage.project.labels.names import NUMBERED, split
from triage.project.project import Project
from triage.rules.authorship import Actor, Authorship
from triage.setup.init.topics import topics_among

MIN_USES = 3  # for something to be proposed
MIN_AREAS = 2  # a label with no other beside it, such as `rollup`, is rarely an area
LONGEST_NAME = 50  # that the config takes
AUTOMATIC_WITHIN = timedelta(minutes=2)  # a robot that labels a new issue this soon was not asked to


def used_beside_native(project: Project, issues: Sequence[FullIssue], roles: Sequence[str]) -> dict[str, str]:
    """Returns the label of each role for which issues get a label as well as an issue type or a Priority."""
    labels = project.labels
    label_uses = Counter(labels.role(name) for each in issues for name in each.labels)
    native_uses = Counter[str | None]()
    for each in issues:
        if each.native_type:
            native_uses[labels.native_as_type(each.native_type)] += 1
        if each.native_priority:
            native_uses[labels.native_as_priority(each.native_priority)] += 1
    found = {}
    for role in roles:
        name = labels.name(role)
        is_used = label_uses[role] > 0 and in_real_use(label_uses[role], native_uses[role])
        if is_used and name and len(name) <= LONGEST_NAME:
            found[role] = name
    return found


def native_types(project: Project, issues: Sequence[FullIssue]) -> dict[str, str]:
    """Returns the issue type for each role, if issues or a form use issue types."""
    used = [each.native_type for each in issues]
    for form in project.repository.forms:
        used += [form.native_type] * MIN_USES  # one form that sets a type is evidence enough
    return _most_used_by_role(project.repository.native_types, used, project.labels.native_as_type)


def native_priority(project: Project, issues: Sequence[FullIssue]) -> dict[str, str]:
    """Returns the Priority field's option for each role, if issues use that field."""
    used = [each.native_priority for each in issues]
    return _most_used_by_role(project.repository.native_priorities, used, project.labels.native_as_priority)


def _most_used_by_role(
    offered: Sequence[str], used: Iterable[str | None], role_of: Callable[[str], str | None]
) -> dict[str, str]:
    """Returns the most used of the `offered` names for each role, or nothing if they are hardly used.

    An organisation offers these to all its repositories, so only use shows that this one wants them.
    """
    uses = Counter(name.casefold() for name in used if name)
    with_role = [name for name in offered if role_of(name) and len(name) <= LONGEST_NAME]
    if sum(uses[name.casefold()] for name in with_role) < MIN_USES:
        return {}
    found = {}
    for role in ROLES:
        if names := [name for name in with_role if role_of(name) == role]:
            found[role] = max(names, key=lambda name: uses[name.casefold()])
    return found


def extra_labels(project: Project, issues: Sequence[FullIssue]) -> list[str]:
    """Returns the topic labels that people add, the most used first.

    A family of which several members are in use is given as a pattern, if all that it matches are topics and
    they fit in the limit.
    """
    labels = project.labels
    available = {
        label.name: label
        for label in project.repository.labels
        if not (label.archived or labels.role(label.name) or labels.is_type(label.name))
    }
    topics = {name for name in topics_among(list(available.values())) if len(name) <= LONGEST_NAME}
    uses = _uses_by_people(project, issues)
    used = [name for name, _ in uses.most_common() if name in topics]
    often_used = [name for name in used if uses[name] >= MIN_USES][:MAX_EXTRA_LABELS]

    found = Counter[str]()
    in_a_pattern: set[str] = set()
    for pattern, members in _by_family_pattern(used).items():
        total = sum(uses[name] for name in members)
        matches = set(filter(matcher(pattern), available))
        has_room = len({*in_a_pattern, *matches, *often_used}) <= MAX_EXTRA_LABELS
        if len(members) > 1 and total >= MIN_USES and matches <= topics and has_room:
            found[pattern] = total
            in_a_pattern |= matches
    if len({*in_a_pattern, *often_used}) < MIN_AREAS:
        return []
    for name in often_used:
        if name not in in_a_pattern:
            found[name] = uses[name]
    return [name for name, _ in found.most_common()]


def _by_family_pattern(names: Iterable[str]) -> dict[str, list[str]]:
    """Groups labels under their family's pattern, such as `area/*`. Those with no family are left out."""
    families = defaultdict(list)
    for name in names:
        parts = split(name)
        if parts.family not in ("", NUMBERED) and parts.before and name.startswith(parts.before):
            families[f"{parts.before}*"].append(name)
    return families


def _uses_by_people(project: Project, issues: Sequence[FullIssue]) -> Counter[str]:
    """Counts the issues on which a person chose each label, by adding it or by asking a robot to."""
    uses = Counter[str]()
    for each in issues:
        authorship = Authorship(each, project)
        last_added = {event.subject: event for event in authorship.events("labeled")}
        for name, event in last_added.items():
            actor = authorship.actor(event)
            on_request = actor is Actor.AUTOMATION and event.at - each.issue.created_at > AUTOMATIC_WITHIN
            if name in each.labels and (on_request or actor in (Actor.MAINTAINER, Actor.REPORTER)):
                uses[name] += 1
    return uses

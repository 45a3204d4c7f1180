"""Which labels, issue types and priorities a project really uses."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import timedelta

from triage.model.timeline import FullIssue
from triage.project.config.values import MAX_EXTRA_LABELS
from triage.project.labels import MARK, ROLES
from triage.project.labels.choice import in_real_use
from triage.project.labels.extra import matcher
from triage.project.labels.names import NUMBERED, split
from triage.project.project import Project
from triage.rules.authorship import Actor, Authorship
from triage.setup.init.proposal import Role, Topic
from triage.setup.label_purposes import asks_for, topics_among

AT_ONCE = timedelta(minutes=2)
A_HABIT = 3  # uses
LONGEST_NAME = 50  # that the config takes


def roles(project: Project, issues: Sequence[FullIssue], native: Collection[str]) -> list[Role]:
    """A role that has a native type or option keeps its label only if the project uses both."""
    labels = project.labels
    labelled = Counter(labels.role(name) for each in issues for name in each.labels)
    set_natively = Counter[str | None]()
    for each in issues:
        set_natively[labels.native_as_type(each.native_type or "")] += 1
        set_natively[labels.native_as_priority(each.native_priority) if each.native_priority else None] += 1
    found = []
    for role in ROLES:
        name = labels.name(role)
        if role in native and not (labelled[role] and in_real_use(labelled[role], set_natively[role])):
            continue
        if role in labels.ambiguous:
            found.append(Role(role, None, suspects=labels.ambiguous[role]))
        elif name and len(name) <= LONGEST_NAME and (role, name) != (MARK, MARK):
            found.append(Role(role, name, labels.exists(name)))
    return found


def native_types(project: Project, issues: Sequence[FullIssue]) -> dict[str, str]:
    repository = project.repository
    by_form = [form.native_type for form in repository.forms] * A_HABIT
    used = [*by_form, *(each.native_type for each in issues)]
    return _native(repository.native_types, used, project.labels.native_as_type)


def native_priority(project: Project, issues: Sequence[FullIssue]) -> dict[str, str]:
    used = [each.native_priority for each in issues]
    return _native(project.repository.native_priorities, used, project.labels.native_as_priority)


def _native(
    offered: Sequence[str], used: Iterable[str | None], role_of: Callable[[str], str | None]
) -> dict[str, str]:
    """An organisation offers these to all its repositories, so only use shows that this one wants them."""
    uses = Counter(name.casefold() for name in used if name)
    known = [name for name in offered if role_of(name) and len(name) <= LONGEST_NAME]
    if sum(uses[name.casefold()] for name in known) < A_HABIT:
        return {}
    known.sort(key=lambda name: -uses[name.casefold()])
    best = {role_of(name): name for name in reversed(known)}
    return {role: best[role] for role in ROLES if role in best}


def _chosen_by_people(project: Project, issues: Sequence[FullIssue]) -> Counter[str]:
    """A robot that labels at once does it by itself. One that labels later was told to."""
    uses = Counter[str]()
    for each in issues:
        authorship = Authorship(each, project)
        for event in {event.subject: event for event in authorship.events("labeled")}.values():
            actor = authorship.actor(event)
            was_told = actor is Actor.AUTOMATION and event.at - each.issue.created_at > AT_ONCE
            if event.subject in each.labels and (was_told or actor in (Actor.MAINTAINER, Actor.REPORTER)):
                uses[event.subject] += 1
    return uses


def topics(project: Project, issues: Sequence[FullIssue]) -> list[Topic]:
    """The most used first. A family of which several members are in use is given as a pattern, if it fits."""
    labels, uses = project.labels, _chosen_by_people(project, issues)
    open_to_use = {
        label.name: label
        for label in project.repository.labels
        if not (label.archived or labels.role(label.name) or labels.is_type(label.name))
    }
    fitting = {name for name in topics_among(list(open_to_use.values())) if len(name) <= LONGEST_NAME}
    used = [name for name, _ in uses.most_common() if name in fitting]
    families: dict[str, list[str]] = defaultdict(list)
    for name in used:
        parts = split(name)
        if parts.family not in ("", NUMBERED) and parts.before and name.startswith(parts.before):
            families[f"{parts.before}*"].append(name)
    found, covered = [], set[str]()
    singles = [name for name in used if uses[name] >= A_HABIT][:MAX_EXTRA_LABELS]
    for pattern, members in families.items():
        total, matches = sum(uses[name] for name in members), set(filter(matcher(pattern), open_to_use))
        has_room = len({*covered, *matches, *singles}) <= MAX_EXTRA_LABELS
        if len(members) > 1 and total >= A_HABIT and matches <= fitting and has_room:
            found.append(Topic(pattern, total))
            covered |= matches
    found += [
        Topic(name, uses[name], open_to_use[name].description) for name in singles if name not in covered
    ]
    return sorted(found, key=lambda topic: -topic.uses)


def replies(project: Project, issues: Sequence[FullIssue]) -> dict[str, str | None]:
    uses = Counter(name for each in issues for name in each.labels)
    found: dict[str, str | None] = {}
    for label in sorted(project.repository.labels, key=lambda label: -uses[label.name]):
        free = not (label.archived or project.labels.role(label.name)) and len(label.name) <= LONGEST_NAME
        if free and (request := asks_for(label.name)):
            found.setdefault(request, label.name)
    if sum(uses[name] for role in ("question", "support") for name in project.labels.names(role)) >= A_HABIT:
        found["forum"] = None
    return found

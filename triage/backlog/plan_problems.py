"""Finds the ticked lines of a plan that cannot be obeyed, before anything is written."""

from collections.abc import Iterator

from triage.backlog.plan import AssignStep, CloseStep, EditedPlan, LabelStep, Step
from triage.project.labels import ROLES
from triage.project.project import Project


def contradictions(plan: EditedPlan, project: Project) -> dict[int, str]:
    """Returns what is wrong, by line number."""
    problems: dict[int, str] = {}
    chosen: dict[tuple[int, str], tuple[object, int]] = {}
    closed = {step.number: line for step, line in plan.ticked.items() if isinstance(step, CloseStep)}
    for step, line in plan.ticked.items():
        for what, value in _single_choices(step, project):
            first_value, first_line = chosen.setdefault((step.number, what), (value, line))
            if value != first_value:
                problems[line] = f"#{step.number} gets another {what} on line {first_line}. Keep one"
        if isinstance(step, CloseStep) and step.original in closed:
            problems[line] = (
                f"#{step.original} is itself closed on line {closed[step.original]}. Keep it open"
            )
        if isinstance(step, LabelStep) and (unknown := next(_unknown_names(step, project), None)):
            problems[line] = f"the repository has no {unknown}. Correct the name, or create it"
    return problems


def _single_choices(step: Step, project: Project) -> Iterator[tuple[str, object]]:
    """Yields what the step sets that an issue can have only one of, with its value."""
    if isinstance(step, CloseStep):
        yield "original", step
    elif isinstance(step, AssignStep):
        yield "assignee", step
    else:
        yield from (("type", name.casefold()) for name in step.labels if project.labels.is_type(name))
        yield from (("priority", name.casefold()) for name in step.labels if project.labels.is_priority(name))
        if step.native_type:
            yield "issue type", step.native_type.casefold()
        if step.native_priority:
            yield "priority field", step.native_priority.casefold()


def _unknown_names(step: LabelStep, project: Project) -> Iterator[str]:
    labels, repository = project.labels, project.repository
    created_on_first_use = {name.casefold() for name in map(labels.name, ROLES) if name}
    for name in (*step.labels, *step.in_place_of):
        if not labels.exists(name) and name.casefold() not in created_on_first_use:
            yield f"label `{name}`"
    if step.native_type and step.native_type.casefold() not in map(str.casefold, repository.native_types):
        yield f"issue type `{step.native_type}`"
    priority = step.native_priority
    if priority and priority.casefold() not in map(str.casefold, repository.native_priorities):
        yield f"priority `{priority}`"

"""What is written for a plan's ticked lines. It is decided from the issue alone, so a rerun does the rest."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from triage.backlog.duplicate_groups import was_kept_open, work_under_way
from triage.backlog.plan import AssignStep, CloseStep, EditedPlan, LabelStep, PlanOrigin, Step
from triage.model.errors import SkipIssue
from triage.model.timeline import TimelineEvent
from triage.project.config import Config
from triage.project.labels import ROLES
from triage.project.project import Project
from triage.rules.assessment import Owners, Tier
from triage.rules.authorship import PEOPLE, Actor
from triage.rules.comments import BotComment, write_comment
from triage.rules.decide import Decision, with_labels
from triage.rules.decision_input import DecisionInput
from triage.rules.duplicates import Resolution, unfit_as_original
from triage.rules.history import History
from triage.rules.owner import assign
from triage.rules.writes import Plan

DONE = "it is already as the plan has it"
_OLD_DUPLICATE = (
    "We are going through older issues, and this one describes the same thing as {original}. "
    "I'm closing it to keep the discussion in one place. Thanks for the report! Please follow along there."
)
_OLD_AND_FIXED = (
    "We are going through older issues, and this one was probably resolved by the fix for {original}, "
    "so I'm closing it. Thanks for the report! If you still see it on the latest release, reply with "
    "`/reopen` and it will be reopened for a maintainer."
)


def contradictions(checklist: EditedPlan, project: Project) -> dict[int, str]:
    """The ticked lines that cannot be obeyed, by line number."""
    problems: dict[int, str] = {}
    claimed: dict[tuple[int, str], tuple[object, int]] = {}
    closed = {step.number: line for step, line in checklist.ticked.items() if isinstance(step, CloseStep)}
    for step, line in checklist.ticked.items():
        for what, value in _claims(step, project):
            first, at = claimed.setdefault((step.number, what), (value, line))
            if first != value:
                problems[line] = f"#{step.number} gets another {what} on line {at}. Keep one"
        if isinstance(step, CloseStep) and step.original in closed:
            problems[line] = (
                f"#{step.original} is itself closed on line {closed[step.original]}. Keep it open"
            )
        if isinstance(step, LabelStep) and (unknown := next(_unknown(step, project), None)):
            problems[line] = f"the repository has no {unknown}. Correct the name, or create it"
    return problems


def _claims(step: Step, project: Project) -> Iterator[tuple[str, object]]:
    """What an issue can have only one of."""
    if isinstance(step, LabelStep):
        yield from (("type", name.casefold()) for name in step.labels if project.labels.is_type(name))
        yield from (("priority", name.casefold()) for name in step.labels if project.labels.is_priority(name))
        native = (("issue type", step.native_type), ("priority field", step.native_priority))
        yield from ((what, name.casefold()) for what, name in native if name)
    else:
        yield "original" if isinstance(step, CloseStep) else "assignee", step


def _unknown(step: LabelStep, project: Project) -> Iterator[str]:
    labels, repository = project.labels, project.repository
    ours = [name for name in map(labels.name, ROLES) if name]  # created on first use
    for name in (*step.labels, *step.in_place_of):
        if not (labels.exists(name) or _spelled(name, ours)):
            yield f"label `{name}`"
    if step.native_type and not _spelled(step.native_type, repository.native_types):
        yield f"issue type `{step.native_type}`"
    if step.native_priority and not _spelled(step.native_priority, repository.native_priorities):
        yield f"priority `{step.native_priority}`"


def _spelled(name: str | None, known: Sequence[str]) -> str | None:
    return next((each for each in known if name and each.casefold() == name.casefold()), None)


def owners_in(steps: Sequence[Step]) -> Owners:
    return Owners(tiers=tuple(Tier("in the plan", (s.login,)) for s in steps if isinstance(s, AssignStep)))


def close_in(steps: Sequence[Step]) -> CloseStep | None:
    return next((step for step in steps if isinstance(step, CloseStep)), None)


def decide_ticked(facts: DecisionInput, steps: Sequence[Step], origin: PlanOrigin) -> Decision:
    """For one issue's steps. Raises `SkipIssue` if nothing is to be written."""
    history, close = facts.history, close_in(steps)
    mark = history.project.labels.mark
    plan, left_out = _classifying(history, steps, facts.load)
    announced = bool(close and history.pointer == BotComment("closed", close.original))
    closed = announced and history.closed_by_us
    if close and not closed:
        if objection := _against_closing(facts, close, origin):
            left_out.append(objection)
        else:
            comment = None if announced else _comment(close, history.project.config)
            plan = replace(plan, comment=comment, close_as_duplicate_of=close.original)
    since_mark = history.after(history.marks[-1] if history.marks else None)
    unmarked = any(event.at >= origin.as_of and _is_planned(history, event, steps) for event in since_mark)
    if not history.was_removed(mark) and (plan != Plan() or (unmarked and not left_out)):
        plan = replace(plan, mark=mark)
    if plan == Plan():
        raise SkipIssue(left_out[0] if left_out else DONE)
    if history.snapshot.locked or not (history.snapshot.is_open or closed):
        raise SkipIssue("it is locked" if history.snapshot.locked else "it is closed")
    if _was_changed(history, steps, origin):
        raise SkipIssue("people have changed it since the plan was made")
    closing = close is not None and (closed or plan.close_as_duplicate_of is not None)
    return Decision(
        plan,
        history.type,
        history.priority,
        {"skipped": f"the rest is left out, since {' and '.join(left_out)}"} if left_out else {},
        resolution=Resolution(close.original, close=True) if close and closing else Resolution(),
        comment=BotComment("closed", close.original) if close and plan.comment else None,
    )


def _classifying(history: History, steps: Sequence[Step], load: Mapping[str, int]) -> tuple[Plan, list[str]]:
    """Also says why anything is left out."""
    labels, repository, snapshot = history.project.labels, history.project.repository, history.snapshot
    lines = [step for step in steps if isinstance(step, LabelStep)]
    replaced = [name for step in lines for name in step.in_place_of if history.has(name)]
    remove = [name for name in replaced if history.set_by("labeled", name) is Actor.FORM]
    staying = [name for name in snapshot.labels if not _spelled(name, remove)]
    wanted = [name for step in lines for name in step.labels if not history.has(name)]
    families = (
        (labels.is_type, snapshot.native_type),
        (labels.is_priority, snapshot.native_priority),
    )
    taken = [
        name
        for name in wanted
        for belongs, native in families
        if belongs(name) and (any(map(belongs, staying)) or (native and labels.as_type(name) != "spam"))
    ]
    plan = with_labels(history, (name for name in wanted if name not in taken), remove, None, False)
    left_out = ["it has another type or priority"] if taken else []
    if len(plan.add_labels) < len({name.casefold() for name in wanted if name not in taken}):
        left_out.append("a person has removed the label, or it is archived")
    if len(remove) < len(replaced):
        left_out.append("a label to replace is a person's")
    plan = replace(plan, if_ignored=(), remove_labels=() if left_out else plan.remove_labels)

    def native(name: str | None, has: object, known: Sequence[str], now: str | None) -> str | None:
        if name and has and not _spelled(name, [now or ""]):
            left_out.append("it has or had another type or priority")
        return None if has else _spelled(name, known)

    for step in lines:
        typed = history.typed_by or history.events("untyped")
        ranked = history.prioritised_by or history.events("unprioritised")
        kind = native(step.native_type, typed, repository.native_types, snapshot.native_type)
        level = native(step.native_priority, ranked, repository.native_priorities, snapshot.native_priority)
        plan = replace(
            plan, native_type=kind or plan.native_type, native_priority=level or plan.native_priority
        )
    owners = owners_in(steps)
    if owners.logins and not _spelled(owners.logins[0], snapshot.assignees):
        plan = replace(plan, assignee=assign(history, owners, load).assignee)
        left_out += [] if plan.assignee else ["it has or had an assignee, or the login cannot be assigned"]
    return plan, left_out


def _against_closing(facts: DecisionInput, close: CloseStep, origin: PlanOrigin) -> str | None:
    history, original = facts.history, facts.original
    if not history.snapshot.is_open:
        return "it is closed"
    if was_kept_open(history):
        return "it was reopened, or a person said that it is no duplicate"
    if origin.from_file and (work := work_under_way(history)):
        return f"{work[0]}, which the tracker file did not show"
    if original is None:
        return "the original is no issue here"
    if close.fixed and (original.snapshot.is_open or original.snapshot.close_reason != "completed"):
        return "the other issue is not closed as completed"
    if not close.fixed and (unfit := unfit_as_original(original)):
        return unfit[0]
    return "the original was edited since the plan was made" if original.edited_since(origin.as_of) else None


def _comment(close: CloseStep, config: Config) -> str:
    """A team's own wording wins."""
    if "closed" not in config.comments.model_fields_set:
        wording = config.comments.model_copy(
            update={"closed": _OLD_AND_FIXED if close.fixed else _OLD_DUPLICATE}
        )
        config = config.model_copy(update={"comments": wording})
    return write_comment(BotComment("closed", close.original), config)


def _is_planned(history: History, event: TimelineEvent, steps: Sequence[Step]) -> bool:
    """A write of ours for these steps. Under a personal token, a killed run's looks like a person's."""
    subjects = [*owners_in(steps).logins]
    for step in steps:
        if isinstance(step, LabelStep):
            subjects += [*step.labels, *step.in_place_of, step.native_type or "", step.native_priority or ""]
    if event.kind == "closed":
        return close_in(steps) is not None and history.closed_by_us
    kinds = ("labeled", "typed", "prioritised", "assigned")
    replaced = event.kind == "unlabeled" and any(
        isinstance(step, LabelStep) and _spelled(event.subject, step.in_place_of) for step in steps
    )
    added = event.kind in kinds and _spelled(event.subject, subjects) is not None
    return event.actor in history.accounts and (added or replaced)


def _was_changed(history: History, steps: Sequence[Step], origin: PlanOrigin) -> bool:
    """Closing its twin shows on an issue's timeline too, and is no change to it."""
    edits = (e.at for e in history.snapshot.revisions[1:] if not history.project.is_automation(e.editor))
    return any(at >= origin.as_of for at in edits) or any(
        event.at >= origin.as_of
        and history.actor(event) in PEOPLE
        and not _is_planned(history, event, steps)
        and not (event.kind == "marked_duplicate" and event.actor in history.accounts)
        for event in history.snapshot.events
    )

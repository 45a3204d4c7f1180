"""Decides the writes for an issue's ticked lines, from the issue alone, so that a rerun does the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from triage.backlog.plan import AssignStep, CloseStep, LabelStep, PlanOrigin, Step
from triage.model.errors import SkipIssue
from triage.model.timeline import TimelineEvent
from triage.project.config import Config
from triage.rules.assessment import Candidates, Owners
from triage.rules.authorship import PEOPLE, Actor
from triage.rules.closing import Occasion, ProposedClose, check_close
from triage.rules.comments import BotComment, write_comment
from triage.rules.decide import Decision
from triage.rules.decision_input import DecisionInput
from triage.rules.duplicates import Resolution
from triage.rules.history import History
from triage.rules.labelling import addable, label_writes, with_mark
from triage.rules.owner import choose_owner
from triage.rules.writes import CloseAsDuplicate, PostComment, SetPriority, SetType, Write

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


@dataclass
class TickedSteps:
    """All that a plan asks for on one issue."""

    close: CloseStep | None = None
    assignee: str | None = None
    labels: list[str] = field(default_factory=list)
    in_place_of: list[str] = field(default_factory=list)
    native_type: str | None = None
    native_priority: str | None = None

    def add(self, step: Step) -> None:
        if isinstance(step, CloseStep):
            self.close = step
        elif isinstance(step, AssignStep):
            self.assignee = step.login
        elif isinstance(step, LabelStep):
            self.labels += step.labels
            self.in_place_of += step.in_place_of
            self.native_type = step.native_type or self.native_type
            self.native_priority = step.native_priority or self.native_priority


def decide_steps(facts: DecisionInput, steps: TickedSteps, origin: PlanOrigin) -> Decision:
    """Returns the writes that are still to be made. Raises `SkipIssue` if there are none."""
    history, close = facts.history, steps.close
    left_out: list[str] = []  # each step adds why it cannot be done
    together = [
        *_label_writes(history, steps, left_out),
        *_field_writes(history, steps, left_out),
        *_assignee_writes(facts, steps, left_out),
    ]
    closed_before = bool(close and history.closed_by_us and _is_announced(history, close))
    closing = _close_writes(facts, close, origin, left_out) if close and not closed_before else []

    was_interrupted = any(
        event.at >= origin.as_of and _is_planned(history, event, steps) for event in history.snapshot.events
    )
    # An issue that has the mark is not marked again, which would use up one of its second looks.
    if not history.marked and (closing or together or (was_interrupted and not left_out)):
        together = with_mark(history, together)
    writes = [*closing, *together]
    if not writes:
        raise SkipIssue(left_out[0] if left_out else DONE)
    if history.snapshot.locked:
        raise SkipIssue("it is locked")
    if not (history.snapshot.is_open or closed_before):
        raise SkipIssue("it is closed")
    if _was_changed(history, steps, origin):
        raise SkipIssue("people have changed it since the plan was made")
    return Decision(
        writes=writes,
        type=history.type,
        priority=history.priority,
        reasons={"skipped": f"the rest is left out, since {' and '.join(left_out)}"} if left_out else {},
        resolution=Resolution(close.original, close=True)
        if close and (closing or closed_before)
        else Resolution(),
    )


def _spelled(name: str | None, known: Sequence[str | None]) -> str | None:
    """Returns the one of `known` that differs from the name in letter case at most."""
    return next((each for each in known if name and each and each.casefold() == name.casefold()), None)


def _label_writes(history: History, steps: TickedSteps, left_out: list[str]) -> list[Write]:
    labels, snapshot = history.project.labels, history.snapshot
    to_replace = [name for name in steps.in_place_of if history.has(name)]
    remove = [name for name in to_replace if history.set_by("labeled", name) is Actor.FORM]
    staying = [name for name in snapshot.labels if not _spelled(name, remove)]

    def has_a_rival(name: str) -> bool:
        if labels.is_type(name):
            return any(map(labels.is_type, staying)) or bool(
                snapshot.native_type and labels.as_type(name) != "spam"
            )
        return labels.is_priority(name) and bool(
            any(map(labels.is_priority, staying)) or snapshot.native_priority
        )

    wanted = [name for name in steps.labels if not history.has(name)]
    add = [name for name in wanted if not has_a_rival(name)]
    problems = []
    if len(add) < len(wanted):
        problems.append("it has another type or priority")
    if len(addable(history, add)) < len({name.casefold() for name in add}):
        problems.append("a person has removed the label, or it is archived")
    if len(remove) < len(to_replace):
        problems.append("a label to replace is a person's")
    left_out += problems
    return label_writes(history, add, () if problems else remove)


def _field_writes(history: History, steps: TickedSteps, left_out: list[str]) -> list[Write]:
    """Sets the issue type and the Priority field, where the issue has never had either in any form."""
    repository, snapshot = history.project.repository, history.snapshot
    writes: list[Write] = []
    if (kind := _spelled(steps.native_type, repository.native_types)) and kind != snapshot.native_type:
        if history.typed_by or history.events("untyped"):
            left_out.append("it has or had another type")
        else:
            writes.append(SetType(kind))
    option = _spelled(steps.native_priority, repository.native_priorities)
    if option and option != snapshot.native_priority:
        if history.prioritised_by or history.events("unprioritised"):
            left_out.append("it has or had another priority")
        else:
            writes.append(SetPriority(option))
    return writes


def _assignee_writes(facts: DecisionInput, steps: TickedSteps, left_out: list[str]) -> list[Write]:
    if not steps.assignee or _spelled(steps.assignee, facts.history.snapshot.assignees):
        return []
    owners = Owners(candidates=(Candidates("in the plan", (steps.assignee,)),))
    writes = choose_owner(facts.history, owners, facts.load).writes
    if not writes:
        left_out.append("it has or had an assignee, or the login cannot be assigned")
    return writes


def _is_announced(history: History, close: CloseStep) -> bool:
    return history.pointer == BotComment("closed", close.original)


def _close_writes(
    facts: DecisionInput, close: CloseStep, origin: PlanOrigin, left_out: list[str]
) -> list[Write]:
    if facts.original is None:
        left_out.append("the original is no issue here")
        return []
    proposed = ProposedClose(
        occasion=Occasion.APPLY,
        issue=facts.history,
        original=facts.original,
        by_fix=close.fixed,
        cutoff=origin.as_of,
        plan_is_from_file=origin.from_file,
    )
    if not (check := check_close(proposed)).allowed:
        left_out.append(check.sentences[0])
        return []
    if _is_announced(facts.history, close):
        return [CloseAsDuplicate(close.original)]
    return [_closing_comment(close, facts.history.project.config), CloseAsDuplicate(close.original)]


def _closing_comment(close: CloseStep, config: Config) -> PostComment:
    """Returns a comment that is worded for an old issue, unless the team has its own wording."""
    if "closed" not in config.comments.model_fields_set:
        wording = config.comments.model_copy(
            update={"closed": _OLD_AND_FIXED if close.fixed else _OLD_DUPLICATE}
        )
        config = config.model_copy(update={"comments": wording})
    comment = BotComment("closed", close.original)
    return PostComment(comment, write_comment(comment, config))


def _is_planned(history: History, event: TimelineEvent, steps: TickedSteps) -> bool:
    """Returns whether an event is our write for these steps, which may look like a token owner's own."""
    if event.kind == "closed":
        return steps.close is not None and history.closed_by_us
    if event.actor not in history.accounts:
        return False
    if event.kind == "unlabeled":
        return _spelled(event.subject, steps.in_place_of) is not None
    added = [*steps.labels, steps.native_type, steps.native_priority, steps.assignee]
    return event.kind in ("labeled", "typed", "prioritised", "assigned") and bool(
        _spelled(event.subject, added)
    )


def _was_changed(history: History, steps: TickedSteps, origin: PlanOrigin) -> bool:
    """Returns whether a person has edited the issue, or done anything to it, since the plan was made."""
    for edit in history.snapshot.revisions[1:]:
        if edit.at >= origin.as_of and not history.project.is_automation(edit.editor):
            return True
    for event in history.snapshot.events:
        # Closing a duplicate of this issue shows on its timeline too, and is no change to it.
        is_our_link = event.kind == "marked_duplicate" and event.actor in history.accounts
        is_ours = is_our_link or _is_planned(history, event, steps)
        if event.at >= origin.as_of and history.actor(event) in PEOPLE and not is_ours:
            return True
    return False

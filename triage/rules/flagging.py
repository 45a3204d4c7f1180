"""Decides which flags go on and come off for what people have said: alerts, answers and objections."""

from dataclasses import dataclass, field

from triage.model.issues import Priority
from triage.project.labels import NEEDS_TRIAGE, WITHDRAWN
from triage.rules import attention, follow_ups
from triage.rules.alerts import FLAG_OF, RaisedAlert
from triage.rules.assessment import Assessment
from triage.rules.authorship import PEOPLE
from triage.rules.history import History
from triage.rules.states import State


@dataclass(frozen=True)
class FlagChanges:
    """These go on even if someone once removed them, since they answer new words."""

    add: list[str] = field(default_factory=list)
    remove: list[str] = field(default_factory=list)
    reasons: dict[str, str] = field(default_factory=dict)
    needs_person: bool = False


def is_appeal(history: History, state: State, assessment: Assessment) -> bool:
    """Returns whether the reporter, or a maintainer with `/reopen`, wants the action's close undone."""
    return state is State.APPEALED or (
        history.closed_by_us and _reporter_does(assessment, "reporter_objects")
    )


def _has_unfinished_appeal(history: History) -> bool:
    """Returns whether a run undid the action's close, and died before it could ask for a maintainer."""
    returned_at = history.returned_at
    if not (history.we_closed_at and returned_at) or history.has_response_since(returned_at):
        return False
    reopened_by = {event.actor for event in history.events("reopened") if event.at == returned_at}
    was_disputed = history.comments_by(*PEOPLE, after=history.pointed_in)
    return bool(was_disputed and reopened_by & history.accounts)


def _reporter_does(assessment: Assessment, what: str) -> bool:
    text, verdict = assessment.text, assessment.verdict
    has_written = any(words.author == text.issue.author for words in text.new_words)
    return has_written and verdict is not None and what in verdict.follow_up


def flag_changes(
    history: History,
    state: State,
    assessment: Assessment,
    alert: RaisedAlert | None,
    priority: Priority | None,
) -> FlagChanges:
    """Returns the changes. `priority` is as it will stand."""
    verdict, roles, reasons = assessment.verdict, [], {}
    if alert and not (alert.kind == "p0" and priority == "p0"):
        roles += [FLAG_OF[alert.kind], NEEDS_TRIAGE]
    if alert and alert.quote:
        reasons["alert"] = alert.quote
    reopens = is_appeal(history, state, assessment) or (history.closed_by_us and alert)
    if reopens or _has_unfinished_appeal(history):
        roles.append(NEEDS_TRIAGE)
        reasons["appeal"] = "Reopened, for good: its close was disputed."
    elif state is State.OBJECTED and (not verdict or "other_objects" in verdict.follow_up):
        roles.append(NEEDS_TRIAGE)
        reasons["objection"] = "Someone has commented against its close."
    elif history.snapshot.is_open and _reporter_does(assessment, "withdraws"):
        roles += [WITHDRAWN, NEEDS_TRIAGE]
        reasons["withdrawn"] = "The reporter has withdrawn it."
    elif history.marked and assessment.refusal:
        roles.append(NEEDS_TRIAGE)

    labels = history.project.labels
    answered = follow_ups.answered_labels(history, verdict)
    if answered:
        reasons["reply"] = "The request has been answered."
    settled = [label for label in attention.answered_flags(history) if labels.role(label) not in roles]
    if settled:
        reasons["responded"] = "A maintainer has responded."
    present = set(map(labels.role, history.snapshot.labels))
    add = [name for role in roles if role not in present and (name := labels.name(role))]
    return FlagChanges(add, [*answered, *settled], reasons, needs_person=bool(roles))

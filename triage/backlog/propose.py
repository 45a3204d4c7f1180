"""What a backlog plan offers. It fills gaps: what people set or removed is never offered again."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from triage.backlog.duplicate_groups import DuplicatePair, group_twins
from triage.backlog.plan import AssignStep, BacklogPlan, LabelStep, PlanLine
from triage.model.issues import IssueType, Priority
from triage.model.verdicts import Verdict
from triage.rules import classify
from triage.rules.assessment import Assessment
from triage.rules.classify import Choice
from triage.rules.decide import with_labels
from triage.rules.history import History
from triage.rules.owner import assign
from triage.rules.states import Scope, State, state_of

_EVER = datetime.min.replace(tzinfo=UTC)
WHOLE_BACKLOG = Scope(_EVER, _EVER)
_UNSURE = "the model is not sure"


@dataclass(frozen=True)
class AssessedIssue:
    history: History
    assessment: Assessment
    twin: DuplicatePair | None = None


def belongs_in_a_plan(history: History) -> bool:
    left_alone = (State.LOCKED, State.IGNORED, State.BOOKKEEPING)
    return history.snapshot.is_open and state_of(history, WHOLE_BACKLOG) not in left_alone


def propose(
    findings: Sequence[AssessedIssue], everything: Iterable[History], failures: Mapping[int, str], local: bool
) -> BacklogPlan:
    """`everything` is all the open issues, which show how much each owner holds."""
    judged = [(found, found.assessment.verdict) for found in findings if found.assessment.verdict]
    spam = {f.history.issue.number for f, verdict in judged if _kind(f.history, verdict) == "spam"}
    groups = group_twins(
        {
            twin.history.issue.number: twin
            for found in findings
            if (twin := found.twin) and not spam & {twin.history.issue.number, twin.original.issue.number}
        }
    )
    closing = {o.step.number for group in groups for o in group.offers if not (o.against or local)}
    staying = [(found, verdict) for found, verdict in judged if found.history.issue.number not in closing]
    labels = [offer for found, verdict in staying if (offer := _labelling(found, verdict, local))]
    load = Counter(login.casefold() for history in everything for login in history.snapshot.assignees)
    owners = [offer for found, verdict in staying if (offer := _assigning(found, verdict, load, local))]
    refused = {f.history.issue.number: f.assessment.refusal for f in findings if f.assessment.refusal}
    return BacklogPlan(
        tuple(group for group in groups if group.original.is_open),
        tuple(group for group in groups if not group.original.is_open),
        tuple(offer for offer in labels if offer.step.number in spam),
        tuple(offer for offer in labels if offer.step.number not in spam),
        tuple(owners),
        dict(sorted({**refused, **failures}.items())),
        local,
    )


def _typing(history: History, verdict: Verdict) -> tuple[IssueType | None, Choice]:
    """A form's type has stood for long enough on an old issue, so only spam replaces it."""
    kind, choice = classify.choose_type(history, verdict, second_look=False)
    if not history.project.config.type or (history.typed_by and kind != "spam"):
        return history.type, Choice()
    return kind, choice


def _kind(history: History, verdict: Verdict) -> IssueType:
    return _typing(history, verdict)[0] or classify.judged_type(history, verdict)


def _level(found: AssessedIssue, verdict: Verdict) -> Priority:
    kind = _kind(found.history, verdict)
    return classify.judged_priority(found.history, verdict, kind, found.assessment.report)


def _labelling(found: AssessedIssue, verdict: Verdict, local: bool) -> PlanLine | None:
    history, level = found.history, _level(found, verdict)
    typing, ranking = _typing(history, verdict)[1], Choice()
    if history.project.config.priority and not history.prioritised_by:
        ranking = classify.choose_priority(history, verdict, level, second_look=False)[1]
    plan = with_labels(history, [typing.add, ranking.add], typing.remove, None, needs_person=False)
    if not (plan.add_labels or typing.native or ranking.native):
        return None
    step = LabelStep(
        history.issue.number, plan.add_labels, typing.native or None, ranking.native, plan.remove_labels
    )
    checks = {
        _UNSURE: not (local or classify.is_sure(history, verdict)),
        "a p0 is rare on an old issue": level == "p0" and bool(ranking.add or ranking.native),
        "a maintainer has looked at it": _kind(history, verdict) == "spam" and history.seen_by_maintainer,
    }
    against = tuple(reason for reason, applies in checks.items() if applies)
    why = f"Reads like {verdict.type}." if local else verdict.why
    return PlanLine(step, history.issue.title, why, verdict.confidence, against)


def _assigning(found: AssessedIssue, verdict: Verdict, load: Counter[str], local: bool) -> PlanLine | None:
    history, owners = found.history, found.assessment.owners
    if not owners or not history.project.config.assigns(_kind(history, verdict), _level(found, verdict)):
        return None
    chosen = assign(history, owners, {login: load[login.casefold()] for login in owners.logins})
    if not chosen.assignee:
        return None
    load[chosen.assignee.casefold()] += 1
    why = f"The fix probably goes in {verdict.file}. {chosen.reason}" if verdict.file else chosen.reason
    against = () if local or classify.is_sure(history, verdict) else (_UNSURE,)
    return PlanLine(
        AssignStep(history.issue.number, chosen.assignee), history.issue.title, why, None, against
    )

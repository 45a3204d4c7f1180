"""Decides what a backlog plan offers. It fills gaps: what people set or removed is never offered again."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from triage.backlog.duplicate_groups import DuplicateGrouper, DuplicatePair
from triage.backlog.plan import AssignStep, BacklogPlan, LabelStep, PlanLine
from triage.model.issues import IssueType, Priority
from triage.model.verdicts import Verdict
from triage.rules import classify
from triage.rules.alerts import reported_harm
from triage.rules.assessment import Assessment
from triage.rules.classify import Choice
from triage.rules.history import History
from triage.rules.labelling import addable
from triage.rules.owner import choose_owner
from triage.rules.states import EVER, Scope, State, state_of

WHOLE_BACKLOG = Scope(start=EVER, touched_since=EVER)
_UNSURE = "the model is not sure"


@dataclass(frozen=True)
class _JudgedIssue:
    history: History
    assessment: Assessment
    verdict: Verdict
    type_choice: Choice
    type: IssueType  # the issue's own, or else the judged one
    judged_priority: Priority

    @property
    def number(self) -> int:
        return self.history.issue.number


def belongs_in_a_plan(history: History) -> bool:
    left_alone = (State.LOCKED, State.IGNORED, State.BOOKKEEPING)
    return history.snapshot.is_open and state_of(history, WHOLE_BACKLOG) not in left_alone


def propose(
    assessments: Mapping[int, Assessment],
    histories: Mapping[int, History],
    failures: Mapping[int, str],
    planned_at: datetime,
    *,
    local: bool,
) -> BacklogPlan:
    """Returns the plan. `histories` holds every open issue, and the closed ones that are originals."""
    assessments = {number: each for number, each in assessments.items() if not each.is_bookkeeping}
    judged = [_judged(histories[n], each, each.verdict) for n, each in assessments.items() if each.verdict]
    spam = {issue.number for issue in judged if issue.type == "spam"}
    pairs = []
    for number, assessment in assessments.items():
        original = histories.get(histories[number].original_for(assessment.comparison) or 0)
        if original and not spam & {number, original.issue.number}:
            pairs.append(
                DuplicatePair(issue=histories[number], original=original, comparison=assessment.comparison)
            )
    priorities = {issue.number: issue.judged_priority for issue in judged}
    alarming = {issue.number for issue in judged if reported_harm(issue.verdict, issue.assessment.text)}
    grouper = DuplicateGrouper(priorities=priorities, alarming=alarming, planned_at=planned_at, local=local)
    groups = grouper.groups(pairs)

    closing = {line.step.number for group in groups for line in group.lines if not (line.against or local)}
    staying = [issue for issue in judged if issue.number not in closing]
    labels = [line for issue in staying if (line := _label_line(issue, local))]
    still_open = [history.snapshot for history in histories.values() if history.snapshot.is_open]
    load = Counter(login.casefold() for issue in still_open for login in issue.assignees)
    refused = {number: each.refusal for number, each in assessments.items() if each.refusal}
    return BacklogPlan(
        duplicates=tuple(group for group in groups if group.original.is_open),
        fixed=tuple(group for group in groups if not group.original.is_open),
        spam=tuple(line for line in labels if line.step.number in spam),
        labels=tuple(line for line in labels if line.step.number not in spam),
        owners=tuple(line for issue in staying if (line := _assign_line(issue, load, local))),
        unjudged=dict(sorted({**refused, **failures}.items())),
        preview=local,
    )


def _judged(history: History, assessment: Assessment, verdict: Verdict) -> _JudgedIssue:
    kind, choice = classify.choose_type(history, verdict, second_look=False)
    # A form's type has stood for long enough on an old issue, so only spam replaces it.
    if not history.project.config.type or (history.typed_by and kind != "spam"):
        kind, choice = history.type, Choice()
    kind = kind or classify.judged_type(history, verdict)
    priority = classify.judged_priority(history, verdict, kind, assessment.text)
    return _JudgedIssue(history, assessment, verdict, type_choice=choice, type=kind, judged_priority=priority)


def _label_line(issue: _JudgedIssue, local: bool) -> PlanLine | None:
    history, verdict, typing, ranking = issue.history, issue.verdict, issue.type_choice, Choice()
    if history.project.config.prioritises(issue.type) and not history.prioritised_by:
        _, ranking = classify.choose_priority(history, verdict, issue.judged_priority, second_look=False)
    labels = addable(history, [typing.add, ranking.add])
    if not (labels or typing.native or ranking.native):
        return None
    against = []
    if not local and not classify.is_sure(history, verdict):
        against.append(_UNSURE)
    if issue.judged_priority == "p0" and (ranking.add or ranking.native):
        against.append("a p0 is rare on an old issue")
    if issue.type == "spam" and history.seen_by_maintainer:
        against.append("a maintainer has looked at it")
    step = LabelStep(issue.number, labels, typing.native or None, ranking.native, in_place_of=typing.remove)
    why = f"Reads like {verdict.type}." if local else verdict.why
    return PlanLine(step, history.issue.title, why, verdict.confidence, tuple(against))


def _assign_line(issue: _JudgedIssue, load: Counter[str], local: bool) -> PlanLine | None:
    """Returns the line that assigns the issue, and counts the issue in its assignee's `load`."""
    history, owners, verdict = issue.history, issue.assessment.owners, issue.verdict
    if not owners or not history.project.config.assigns(issue.type, issue.judged_priority):
        return None
    held = {login: load[login.casefold()] for login in owners.logins}
    chosen = choose_owner(history, owners, held, kind=issue.type)
    if not chosen.assignee:
        return None
    load[chosen.assignee.casefold()] += 1
    why = f"The fix probably goes in {verdict.file}. {chosen.reason}" if verdict.file else chosen.reason
    against = () if local or classify.is_sure(history, verdict) else (_UNSURE,)
    return PlanLine(AssignStep(issue.number, chosen.assignee), history.issue.title, why, against=against)

"""Turns an assessment and the freshly read issue into a list of writes, with their reasons."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from triage.model.errors import SkipIssue
from triage.model.issues import IssueType, Priority
from triage.model.verdicts import IssueText
from triage.project.labels import LOW_CONFIDENCE
from triage.rules import classify, replies
from triage.rules.alerts import RaisedAlert, alert_for, reported_harm, was_flagged
from triage.rules.assessment import Assessment
from triage.rules.attention import own_flags, waits_for_more_than_triage
from triage.rules.authorship import Actor
from triage.rules.classify import Choice
from triage.rules.closing import Fact
from triage.rules.comments import BotComment, write_comment
from triage.rules.decision_input import DecisionInput
from triage.rules.duplicates import Resolution, resolve
from triage.rules.flagging import flag_changes, is_appeal
from triage.rules.history import History
from triage.rules.labelling import label_writes, needs_triage_label, with_mark
from triage.rules.owner import OwnerChoice, choose_owner
from triage.rules.states import State, revises
from triage.rules.writes import CloseAsDuplicate, PostComment, Reopen, SetPriority, SetType, Write


@dataclass(frozen=True, kw_only=True)
class Decision:
    writes: Sequence[Write] = ()  # in order
    label_if_ignored: str | None = None  # added if GitHub silently drops a label or the assignee
    judged: IssueText | None = None  # the words that it rests on, if more of them could change it
    type: IssueType | None  # as they will stand, whoever set them
    priority: Priority | None
    reasons: Mapping[str, str] = field(default_factory=dict)  # a sentence for each part
    owners: tuple[str, ...] = ()
    needs_person: bool = False
    resolution: Resolution = field(default_factory=Resolution)
    alert: RaisedAlert | None = None
    fact_to_read: Fact | None = None  # read it, and decide again


@dataclass(frozen=True)
class _Statements:
    """What a triage tells the team and the reporter."""

    alert: RaisedAlert | None
    resolution: Resolution
    comment: BotComment | None
    original: History | None  # the open issue that this one seems to repeat


@dataclass(frozen=True, kw_only=True)
class _Classification:
    """The type and the priority as they will stand, and how that is brought about."""

    type: IssueType | None
    priority: Priority | None
    type_choice: Choice
    priority_choice: Choice
    # What the other rules go by, also where no label will show it:
    effective_type: IssueType | None
    effective_priority: Priority | None


def decide(facts: DecisionInput, assessment: Assessment) -> Decision:
    history, state, verdict = facts.history, facts.state, assessment.verdict
    if state in (State.LOCKED, State.CLOSED):
        reasons = {"skipped": f"Nothing is written: {state.value}."}
        return Decision(
            type=history.type or (verdict.type if verdict else None),
            priority=history.priority,
            reasons=reasons,
        )
    if history.closed_by_us:
        alert = alert_for(history, assessment, history.priority, facts.original)
        reopens = is_appeal(history, state, assessment) or alert is not None
        if state is State.UNFINISHED or (verdict and (reopens or not history.marked)):
            return _triage(facts, assessment, reopens=reopens)
        return _follow_up(facts, assessment, reopens=reopens)
    if state is State.DEFERRED:
        return _deferred_close(facts)
    keeps_its_triage = state is State.FOLLOWED_UP or (state is State.ANSWERED and not verdict)
    if keeps_its_triage or (assessment.is_bookkeeping and history.marked):
        return _follow_up(facts, assessment, reopens=False)
    if assessment.is_bookkeeping and not alert_for(history, assessment, history.priority, None):
        reasons = {"skipped": f"It only gets the label for triaged issues: {State.BOOKKEEPING.value}."}
        return Decision(
            writes=with_mark(history, []), type=history.type, priority=history.priority, reasons=reasons
        )
    return _triage(facts, assessment, reopens=False)


def _deferred_close(facts: DecisionInput) -> Decision:
    """Decides on a close that the hourly limit had put off. Raises `SkipIssue` if it may not be made."""
    history = facts.history
    resolution = resolve(facts, None, history.type, history.priority)
    writes: list[Write] = []
    if resolution.close and resolution.original:
        if resolution.comment:
            comment = BotComment("closed", resolution.original)
            writes.append(PostComment(comment, write_comment(comment, history.project.config)))
        writes.append(CloseAsDuplicate(resolution.original))
        # Lists of issues show no comments, so there only the mark tells that this close is ours.
        writes += with_mark(history, label_writes(history, add=(), remove=own_flags(history)))
    elif not resolution.fact_to_read:
        raise SkipIssue(next(iter(resolution.kept_open_by), "its original is gone"))
    return Decision(
        writes=writes,
        type=history.type,
        priority=history.priority,
        resolution=resolution,
        fact_to_read=resolution.fact_to_read,
    )


def _follow_up(facts: DecisionInput, assessment: Assessment, *, reopens: bool) -> Decision:
    """Decides on what people have said or done on a triaged issue. Its type, priority and owner stay."""
    history = facts.history
    alert = alert_for(history, assessment, history.priority, facts.original)
    flags = flag_changes(history, facts.state, assessment, alert, history.priority)
    writes = label_writes(history, add=(), remove=flags.remove, add_anew=flags.add)
    if assessment.verdict or assessment.refusal:
        writes = with_mark(history, writes)
    stays_closed = history.closed_by_us and not reopens
    return Decision(
        writes=[Reopen(), *writes] if reopens else writes,
        judged=assessment.text if assessment.verdict else None,
        type=history.type,
        priority=history.priority,
        reasons=flags.reasons,
        needs_person=flags.needs_person,
        resolution=Resolution(history.original_for(None), close=True) if stays_closed else Resolution(),
        alert=alert,
    )


def _triage(facts: DecisionInput, assessment: Assessment, *, reopens: bool) -> Decision:
    """Decides on everything: in a first triage, a second look, or on an issue that is reopened."""
    history, config, verdict = facts.history, facts.history.project.config, assessment.verdict
    is_later_look = history.marked and (reopens or facts.state is State.UPDATED)
    second_look = is_later_look and revises(history, facts.scope)
    sure = verdict is None or classify.is_sure(history, verdict)

    found = _classify(history, assessment, second_look)
    typing, ranking = found.type_choice, found.priority_choice
    said = _what_to_say(facts, assessment, found, reopens=reopens)
    resolution, reply_labels = said.resolution, replies.labels_of(history, said.comment)
    flags = flag_changes(history, facts.state, assessment, said.alert, found.priority)

    gets_owner = config.assigns(found.effective_type, found.effective_priority) and not resolution.close
    may_choose = sure or not second_look or reopens or history.returned_at
    owners = assessment.owners if gets_owner and may_choose else None
    owner = OwnerChoice()
    if owners:
        owner = choose_owner(history, owners, facts.load, said.original, found.effective_type)

    # Once a maintainer has responded, only new words call for one again.
    is_unseen = not (history.responses or resolution.close or resolution.note == "deferred")
    lacks_owner = owner.needs_person and is_unseen and not history.is_a_maintainers_own
    is_stuck = is_unseen and (typing.needs_person or ranking.needs_person or bool(assessment.refusal))
    needs_person = is_stuck or flags.needs_person or (lacks_owner and not facts.author_is_maintainer)

    add, remove = [typing.add, ranking.add], [*typing.remove, *ranking.remove]
    is_unsure = not sure and (typing.rests_on_verdict or ranking.rests_on_verdict)
    if is_unsure and not (is_later_look or history.responses):
        add.append(history.project.labels.name(LOW_CONFIDENCE))
    if verdict and found.effective_type != "spam" and (not history.marked or (second_look and sure)):
        add += classify.extra_labels(history, verdict)
    if (not history.marked or (is_later_look and verdict)) and (not is_unsure or resolution.close):
        may_be_a_duplicate = bool(resolution.original or history.pointer)
        must_be_seen = is_unseen and (found.priority in ("p0", "p1") or may_be_a_duplicate)
        remove += _settled_flags(history, needs_person, keep_forms=must_be_seen)
    remove += [label for label in flags.remove if label not in reply_labels]
    flag = needs_triage_label(history, remove)

    add += [*owner.labels, flag if needs_person else None, *reply_labels]
    together = label_writes(history, add, remove, add_anew=flags.add)
    if typing.native is not None:
        together.append(SetType(typing.native))
    if ranking.native:
        together.append(SetPriority(ranking.native))
    together += owner.writes

    writes: list[Write] = [Reopen()] if reopens else []
    if said.comment:
        writes.append(PostComment(said.comment, write_comment(said.comment, config)))
    if resolution.close and resolution.original and history.snapshot.is_open:
        writes.append(CloseAsDuplicate(resolution.original))
    if writes or together or is_later_look or not history.has(history.project.labels.mark):
        writes += with_mark(history, together)

    author_matters = lacks_owner and facts.author_is_maintainer is None
    return Decision(
        writes=writes,
        label_if_ignored=None if needs_person else flag,
        fact_to_read=resolution.fact_to_read or (Fact.AUTHOR if author_matters else None),
        judged=assessment.text if verdict and not resolution.close else None,
        type=found.type,
        priority=found.priority,
        reasons=_given(type=typing.reason, priority=ranking.reason, owner=owner.reason, **flags.reasons),
        owners=assessment.owners.named if assessment.owners and (owners or said.alert) else (),
        needs_person=needs_person,
        resolution=resolution,
        alert=said.alert,
    )


def _what_to_say(
    facts: DecisionInput, assessment: Assessment, found: _Classification, *, reopens: bool
) -> _Statements:
    """Decides on the alert, the close and the comment. Nothing is said in public of a vulnerability."""
    history, kind, level = facts.history, found.effective_type, found.effective_priority
    resolution = Resolution() if reopens else resolve(facts, assessment.comparison, kind, level)
    original = None if reopens else _open_original(facts, resolution)
    alert = alert_for(history, assessment, found.priority, original)
    if (
        (alert and alert.kind == "vulnerability")
        or "vulnerability" in reported_harm(assessment.verdict, assessment.text)
        or was_flagged(history, "vulnerability")
    ) and not history.closed_by_us:
        reasons = ("it may report a vulnerability",) if resolution.original else ()
        return _Statements(alert, Resolution(kept_open_by=reasons), comment=None, original=original)
    if alert and resolution.original:
        resolution = resolve(facts, assessment.comparison, kind, level, is_alarming=True)
    comment = replies.compose(facts, assessment, resolution, is_spam=kind == "spam")
    return _Statements(alert, resolution, comment, original)


def _classify(history: History, assessment: Assessment, second_look: bool) -> _Classification:
    verdict, config = assessment.verdict, history.project.config
    kind, type_choice = history.type, Choice()
    priority, priority_choice = history.priority, Choice()
    effective_type, level = kind, None
    if verdict:
        if config.type:
            kind, type_choice = classify.choose_type(history, verdict, second_look=second_look)
        effective_type = (
            kind if kind and not type_choice.needs_person else classify.judged_type(history, verdict)
        )
        level = classify.judged_priority(history, verdict, effective_type, assessment.text)
        if config.prioritises(effective_type):
            priority, priority_choice = classify.choose_priority(
                history, verdict, level, second_look=second_look
            )
    return _Classification(
        type=kind,
        priority=priority,
        type_choice=type_choice,
        priority_choice=priority_choice,
        effective_type=effective_type,
        effective_priority=priority or level,
    )


def _open_original(facts: DecisionInput, resolution: Resolution) -> History | None:
    """Returns the open issue that this one seems to repeat, unless a person has said otherwise."""
    history, original = facts.history, facts.original
    overruled = history.reopened or history.events("unmarked_duplicate")
    is_pointed_to = resolution.original or (history.pointer and not overruled)
    return original if is_pointed_to and original and original.snapshot.is_open else None


def _settled_flags(history: History, needs_person: bool, *, keep_forms: bool) -> list[str]:
    """Returns the labels that ask for a look, if the form or the action added them and the need is over."""
    labels = history.project.labels
    still_waits = needs_person or waits_for_more_than_triage(history)
    flags = [] if still_waits else list(filter(labels.is_needs_triage, history.snapshot.labels))
    flags += [name for name in history.snapshot.labels if labels.role(name) == LOW_CONFIDENCE]
    added_by = (Actor.THE_ACTION,) if keep_forms else (Actor.THE_ACTION, Actor.FORM)
    return [name for name in flags if history.set_by("labeled", name) in added_by]


def _given(**reasons: str) -> dict[str, str]:
    return {part: reason for part, reason in reasons.items() if reason}

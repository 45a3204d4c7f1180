"""Sorts the open issues that repeat another into groups. Each has one original, so there are no chains."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from triage.backlog.plan import CloseStep, DuplicateGroup, PlanLine
from triage.model.issues import Issue
from triage.model.verdicts import Comparison
from triage.rules.authorship import Actor
from triage.rules.duplicates import NOT_QUOTED, NOT_SURE, ONLY_SUGGESTING, cites, doubts, unfit_as_original
from triage.rules.history import History

DISCUSSION = 3  # comments by others than the reporter
FOLLOWING = 5  # people who reacted


@dataclass(frozen=True)
class DuplicatePair:
    """An open issue, and the one that it was found to repeat."""

    history: History
    original: History
    why: str
    confidence: float | None = None
    doubts: tuple[str, ...] = ()
    same: bool = False  # and not just covered, so either could stand for both


def twin_of(
    history: History, original: History, compared: Comparison | None, local: bool
) -> DuplicatePair | None:
    """Without a comparison, it rests on a comment of an earlier run's."""
    config, other = history.project.config, original.as_people_left_it()
    fits = could_stand_for(other, history.issue) and not (other.is_open and unfit_as_original(original))
    if not fits or config.duplicates == "off" or was_kept_open(history):
        return None
    if compared is None:
        return DuplicatePair(
            history, original, "An earlier run pointed to it.", doubts=("it was not compared again",)
        )
    opinion = compared.opinion
    if opinion.chance <= config.thresholds.suggest:
        return None
    # The local judge is never sure and quotes nothing, which the plan says once.
    found = [d for d in doubts(history, original, compared) if not (local and d in (NOT_SURE, NOT_QUOTED))]
    why = "Alike in wording." if local else opinion.why
    return DuplicatePair(history, original, why, opinion.chance, tuple(found), opinion.relation == "same")


def could_stand_for(other: Issue, issue: Issue) -> bool:
    """An older issue that is open, or one that was fixed after this one was opened."""
    if other.closed_at is None:
        return other.order < issue.order
    return other.fixed and other.duplicate_of is None and other.closed_at > issue.created_at


def was_kept_open(history: History) -> bool:
    """A person has undone a close or a link before. `/reopen` would not work on it either."""
    return history.reopened or bool(history.events("unmarked_duplicate"))


def work_under_way(history: History) -> list[str]:
    checks = {
        "it has an assignee": history.snapshot.assignees,
        "it has a linked pull request or issue": history.events("linked"),
    }
    return [reason for reason, applies in checks.items() if applies]


def _stakes(history: History) -> list[str]:
    """What would be lost from sight if it were closed."""
    others = history.comments(Actor.MAINTAINER, Actor.OTHER_PERSON)
    checks = {
        "it has a discussion of its own": len(others) >= DISCUSSION or any(c.by_maintainer for c in others),
        "other issues were merged into it": history.merged_titles,
        "many people have reacted to it": len(history.snapshot.reactors) >= FOLLOWING,
        "it has a milestone": history.events("milestoned"),
    }
    return work_under_way(history) + [reason for reason, applies in checks.items() if applies]


def group_twins(twins: Mapping[int, DuplicatePair]) -> list[DuplicateGroup]:
    """`twins` is by issue number. The largest groups come first."""
    links = dict(twins)
    for members in _by_root(twins).values():
        fixed_at = twins[members[0]].original.snapshot.closed_at
        for number in members:
            if fixed_at and twins[number].history.issue.created_at > fixed_at:
                # It was reported again after the fix, which then did not resolve the earlier report.
                links.pop(_path(twins, number)[-2], None)
    groups = [_group([links[number] for number in members]) for members in _by_root(links).values()]
    return sorted(groups, key=lambda group: (-len(group.offers), group.original.order))


def _path(twins: Mapping[int, DuplicatePair], number: int) -> list[int]:
    """Each link leads to an older issue or a closed one, so it ends."""
    path = [number]
    while path[-1] in twins:
        path.append(twins[path[-1]].original.issue.number)
    return path


def _by_root(twins: Mapping[int, DuplicatePair]) -> dict[int, list[int]]:
    """Oldest first, so the first member is linked to the root itself."""
    members = defaultdict(list)
    for number in sorted(twins, key=lambda number: twins[number].history.issue.order):
        members[_path(twins, number)[-1]].append(number)
    return members


def _group(twins: list[DuplicatePair]) -> DuplicateGroup:
    """The oldest is kept, unless all the attention has gone to a twin."""
    kept = root = twins[0].original
    if root.snapshot.is_open and not _stakes(root):
        rivals = (t for t in twins if t.same and t.original.issue.number == root.issue.number)
        heir = next((t for t in rivals if _stakes(t.history) and not unfit_as_original(t.history)), None)
        if heir and not was_kept_open(root):
            kept = heir.history
            turned = DuplicatePair(
                root, kept, heir.why, heir.confidence, (*heir.doubts, "it is the older of the two")
            )
            twins = [turned, *(twin for twin in twins if twin is not heir)]
    return DuplicateGroup(kept.as_people_left_it(), tuple(_offer(twin, kept) for twin in twins))


def _offer(twin: DuplicatePair, kept: History) -> PlanLine:
    history, fixed_at = twin.history, kept.snapshot.closed_at
    config, number, compared = history.project.config, history.issue.number, twin.original.issue.number
    checks = {
        f"it was compared with #{compared} only": compared != kept.issue.number,
        "one of the two cites the other": cites(history, kept.issue.number) or cites(kept, number),
        "people have been active on it since the fix": fixed_at and history.touched_at > fixed_at,
        "the fix may cover only part of it": fixed_at and not twin.same,
        "it is p0": history.priority == "p0",
        "its author is a maintainer": history.author_is_maintainer
        and not config.close_maintainers_duplicates,
        ONLY_SUGGESTING: config.duplicates != "close",
    }
    against = (*twin.doubts, *_stakes(history), *(reason for reason, applies in checks.items() if applies))
    step = CloseStep(number, kept.issue.number, fixed_at is not None)
    return PlanLine(step, history.issue.title, twin.why, twin.confidence, against)

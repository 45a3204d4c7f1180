"""Sorts the open issues that repeat another into groups. Each has one original, so there are no chains."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from triage.backlog.assess import could_stand_for
from triage.backlog.plan import CloseStep, DuplicateGroup, PlanLine
from triage.model.issues import Priority
from triage.model.verdicts import Comparison
from triage.rules.closing import (
    NOT_QUOTED,
    NOT_SURE,
    CloseCheck,
    Occasion,
    ProposedClose,
    ReasonKind,
    check_close,
)
from triage.rules.history import History


@dataclass(frozen=True, kw_only=True)
class DuplicatePair:
    """An open issue, and the one that it was found to repeat."""

    issue: History
    original: History
    comparison: Comparison | None  # None where it rests on an earlier run's comment


@dataclass(frozen=True, kw_only=True)
class DuplicateGrouper:
    priorities: Mapping[int, Priority]  # as the verdicts would set them, by issue
    alarming: set[int]  # the issues that report a vulnerability or a loss of data
    planned_at: datetime
    local: bool

    def groups(self, found: list[DuplicatePair]) -> list[DuplicateGroup]:
        """Returns the groups, the largest first."""
        pairs = {pair.issue.issue.number: pair for pair in found if self._is_worth_a_line(pair)}
        believed = dict(pairs)
        for members in _by_root(pairs):
            fixed_at = members[0].original.snapshot.closed_at
            for pair in members:
                if fixed_at and pair.issue.issue.created_at > fixed_at:
                    # It was reported again after the fix, which then did not resolve the earlier report.
                    believed.pop(_chain(pairs, pair)[-1].issue.issue.number, None)
        groups = [self._group(members) for members in _by_root(believed)]
        return sorted(groups, key=lambda group: (-len(group.lines), group.original.order))

    def _check(self, pair: DuplicatePair, occasion: Occasion) -> CloseCheck:
        issue = pair.issue
        levels = [issue.priority, self.priorities.get(issue.issue.number)]
        close = ProposedClose(
            occasion=occasion,
            issue=issue,
            original=pair.original,
            by_fix=not pair.original.snapshot.is_open,
            priority=min(filter(None, levels), default=None),
            is_alarming=bool(self.alarming & {issue.issue.number, pair.original.issue.number}),
            comparison=pair.comparison,
            author_is_maintainer=issue.author_is_maintainer,
            cutoff=self.planned_at,
        )
        return check_close(close)

    def _is_worth_a_line(self, pair: DuplicatePair) -> bool:
        """Returns whether the two are alike enough, and `apply` would make the close if it were ticked."""
        config = pair.issue.project.config
        return (
            config.duplicates != "off"
            and (pair.comparison is None or pair.comparison.opinion.chance > config.thresholds.suggest)
            and could_stand_for(pair.original.as_people_left_it(), pair.issue.issue)
            and self._check(pair, Occasion.APPLY).allowed
        )

    def _has_attention(self, pair: DuplicatePair) -> bool:
        """Returns whether closing the pair's issue would lose people's work or interest."""
        return any(reason.kind is ReasonKind.ATTENTION for reason in self._check(pair, Occasion.PLAN).reasons)

    def _group(self, pairs: list[DuplicatePair]) -> DuplicateGroup:
        """Keeps the oldest issue open, unless all the attention has gone to an equal one."""
        root = kept = pairs[0].original
        for pair in pairs:
            turned = replace(pair, issue=pair.original, original=pair.issue)
            is_equal = (
                pair.original is root and pair.comparison and pair.comparison.opinion.relation == "same"
            )
            takes_over = is_equal and self._has_attention(pair) and not self._has_attention(turned)
            if takes_over and self._check(turned, Occasion.APPLY).allowed:
                kept = pair.issue
                pairs = [turned, *(other for other in pairs if other is not pair)]
                break
        lines = [self._line(replace(pair, original=kept)) for pair in pairs]
        return DuplicateGroup(kept.as_people_left_it(), tuple(lines))

    def _line(self, pair: DuplicatePair) -> PlanLine:
        issue, original = pair.issue.issue, pair.original
        step = CloseStep(issue.number, original.issue.number, fixed=not original.snapshot.is_open)
        against = self._check(pair, Occasion.PLAN).sentences
        if pair.comparison is None:
            return PlanLine(
                step, issue.title, "An earlier run suggested it as the original.", against=against
            )
        why = pair.comparison.opinion.why
        if self.local:  # it is never sure and quotes nothing, which the plan says once
            why, against = "Alike in wording.", tuple(r for r in against if r not in (NOT_SURE, NOT_QUOTED))
        return PlanLine(step, issue.title, why, pair.comparison.opinion.chance, against)


def _chain(pairs: Mapping[int, DuplicatePair], pair: DuplicatePair) -> list[DuplicatePair]:
    """Follows a pair's original, and that one's, to the end. Each is older or closed, so there is an end."""
    chain = [pair]
    while further := pairs.get(chain[-1].original.issue.number):
        chain.append(further)
    return chain


def _by_root(pairs: Mapping[int, DuplicatePair]) -> list[list[DuplicatePair]]:
    """Sorts the pairs by where their chains end. The oldest comes first, and points straight there."""
    members = defaultdict(list)
    for pair in sorted(pairs.values(), key=lambda pair: pair.issue.issue.order):
        members[_chain(pairs, pair)[-1].original.issue.number].append(pair)
    return list(members.values())

"""What is worth interrupting a team for: a p0, a possible one, and a burst of reports of one problem."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from triage.core.authorship import Actor
from triage.core.history import History
from triage.core.models import Alert, Assessment, Priority
from triage.core.text import clean
from triage.policy.classify import judged_priority
from triage.policy.quotes import SHORT_QUOTE, is_quoted, reporters_words
from triage.policy.situation import Situation
from triage.policy.states import State

BURST_SIZES = (3, 10)
BURST_WITHIN = timedelta(days=1)


def alert_for(
    situation: Situation, assessment: Assessment, priority: Priority | None, original: History | None
) -> Alert | None:
    """`priority` is as it will stand, and `original` is the open issue that this one seems to repeat."""
    history = situation.history
    known = history.marked and history.priority == "p0"
    if situation.state not in (State.NEW, State.UPDATED) or known or (original and original.priority == "p0"):
        return None
    if priority == "p0":
        return "p0"
    verdict, report = assessment.verdict, assessment.report
    if (
        not verdict
        or verdict.type != "bug"
        or verdict.priority > "p1"
        or Actor.MAINTAINER in history.prioritised_by
    ):
        return None
    quote = verdict.p0_quotes[0]
    words = _added_words(history) if history.marked else reporters_words(report)
    if not is_quoted(quote, words, SHORT_QUOTE) or (original and _may_have_alerted(original, history)):
        return None
    unlabelled_p0 = (
        not history.project.config.priority and judged_priority(history, verdict, "bug", report) == "p0"
    )
    return "p0" if unlabelled_p0 else "possible-p0"


def _added_words(history: History) -> list[str]:
    """What the last look had read has had its alert."""
    later = history.comments_by(Actor.REPORTER, after=history.marks[-1])
    read = set(clean(history.body_at_last_look).split("\n"))
    edited = "\n".join(line for line in clean(history.issue.body).split("\n") if line not in read)
    return [edited, *(clean(comment.subject) for comment in later)]


def _may_have_alerted(original: History, copy: History) -> bool:
    """A possible p0 leaves no label. Further copies are a burst, which has its own alert."""
    return (
        original.priority in ("p1", None) and copy.issue.created_at - original.issue.created_at < BURST_WITHIN
    )


@dataclass(frozen=True)
class Burst:
    first: int
    reports: int


def find_bursts(
    opened: Mapping[int, datetime], originals: Mapping[int, int], news: Collection[int]
) -> list[Burst]:
    """The problems for which one of the `news` was the third or the tenth report in a day.

    `originals` says where the action pointed each copy, in the order that it did.
    """
    copies: dict[int, list[int]] = {}
    for number, first in originals.items():
        for _ in originals:  # a copy may point to another copy
            if first not in originals:
                break
            first = originals[first]
        copies.setdefault(first, []).append(number)
    bursts = []
    for first, numbers in copies.items():
        reports = [(number, opened[number]) for number in (first, *numbers) if number in opened]
        sizes = [
            sum(abs(at - other) < BURST_WITHIN for _, other in reports[: place + 1])
            for place, (_, at) in enumerate(reports)
        ]
        # Only when the count rises to the mark, so that a steady trickle does not alert every day.
        reached = (
            size
            for (n, _), size, before in zip(reports, sizes, [0, *sizes], strict=False)
            if n in news and size > before
        )
        if any(size in BURST_SIZES for size in reached):
            bursts.append(Burst(first, max(sizes)))
    return bursts

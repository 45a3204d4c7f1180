"""What is worth interrupting a team for: a p0, a possible one, and a burst of reports of one problem."""

import re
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
_PRODUCTION = re.compile(r"\b(production|prod|outage)\b", re.IGNORECASE)


def alert_for(
    situation: Situation, assessment: Assessment, priority: Priority | None, original: History | None
) -> Alert | None:
    """`priority` is as it will stand, and `original` is the open issue that this one seems to repeat."""
    history, verdict = situation.history, assessment.verdict
    if situation.state not in (State.NEW, State.UPDATED) or (history.marked and history.priority == "p0"):
        return None
    words = _added_words(history) if history.marked else reporters_words(assessment.report)
    is_news = [is_quoted(quote, words, SHORT_QUOTE) for quote in (verdict.p0_quotes if verdict else ())]
    alert: Alert | None = None
    if priority == "p0" and (not history.marked or history.priority or any(is_news)):
        alert = "p0"
    elif (
        verdict
        and verdict.type == "bug"
        and verdict.priority <= "p1"
        and Actor.MAINTAINER not in history.prioritised_by
    ):
        in_full = judged_priority(history, verdict, "bug", assessment.report) == "p0"
        if in_full and any(is_news) and not history.project.config.priority:
            alert = "p0"
        elif is_news[0]:
            alert = "possible-p0"
    return None if alert and original and was_told(alert, original, history.issue.created_at) else alert


def was_told(alert: Alert, earlier: History, now: datetime) -> bool:
    """Whether an earlier report of the same problem raised this alert. Further copies are a burst.

    An alert without a label leaves no trace, so one is assumed where that report, too, speaks of production.
    """
    if earlier.priority == "p0":
        return earlier.snapshot.is_open
    project = earlier.project
    traceless = alert != "p0" or not (
        project.config.priority and (project.labels.name("p0") or project.labels.native_priority("p0"))
    )
    recent = (
        earlier.marked and now - earlier.issue.created_at < BURST_WITHIN and earlier.priority in ("p1", None)
    )
    return traceless and recent and bool(_PRODUCTION.search(f"{earlier.issue.title}\n{earlier.issue.body}"))


def _added_words(history: History) -> list[str]:
    """What the last look had read has had its alert."""
    later = history.comments_by(Actor.REPORTER, after=history.marks[-1])
    read = set(clean(history.body_at_last_look).split("\n"))
    edited = "\n".join(line for line in clean(history.issue.body).split("\n") if line not in read)
    return [edited, *(clean(comment.subject) for comment in later)]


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

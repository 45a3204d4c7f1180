"""Decides whether an issue is worth interrupting a team for: a p0, or a possible one."""

import re
from datetime import datetime, timedelta

from triage.model.issues import Alert, Priority
from triage.rules.assessment import Assessment
from triage.rules.authorship import Actor
from triage.rules.classify import judged_priority
from triage.rules.decision_input import DecisionInput
from triage.rules.history import History
from triage.rules.quotes import SHORT_QUOTE, is_quoted, reporters_words
from triage.rules.states import State
from triage.text.cleaning import clean

BURST_WITHIN = timedelta(days=1)
_PRODUCTION = re.compile(r"\b(production|prod|outage)\b", re.IGNORECASE)


def alert_for(
    facts: DecisionInput, assessment: Assessment, priority: Priority | None, original: History | None
) -> Alert | None:
    """Returns the alert that this triage raises, if any.

    `priority` is as it will stand, and `original` is the open issue that this one seems to repeat.
    """
    history, verdict = facts.history, assessment.verdict
    if facts.state not in (State.NEW, State.UPDATED) or (history.marked and history.priority == "p0"):
        return None
    words = _added_words(history) if history.marked else reporters_words(assessment.text)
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
        in_full = judged_priority(history, verdict, "bug", assessment.text) == "p0"
        if in_full and any(is_news) and not history.project.config.priority:
            alert = "p0"
        elif is_news[0]:
            alert = "possible-p0"
    return None if alert and original and was_alerted(alert, original, history.issue.created_at) else alert


def was_alerted(alert: Alert, earlier: History, now: datetime) -> bool:
    """Returns whether an earlier report of the same problem raised this alert.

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
    """Returns the text added since the last triage. Only that can raise a new alert."""
    read = set(clean(history.body_at_last_look).split("\n"))
    edited = "\n".join(line for line in clean(history.issue.body).split("\n") if line not in read)
    return [edited, *(clean(comment.subject) for comment in history.unread_comments)]

"""Which issues a run takes up, and which of them need a verdict at all."""

from datetime import datetime, timedelta

from triage.core.history import History
from triage.core.project import Project

DAY = timedelta(hours=24)
REACH = timedelta(days=30)  # how far back a sweep catches up, and looks for appeals
SETTLING = timedelta(minutes=5)  # a newer issue still has its own run


def start_of(project: Project, now: datetime) -> datetime:
    """A day before the action first ran here. What came before is backlog."""
    marks = [label for label in project.repository.labels if project.labels.is_mark(label.name)]
    return min((label.created_at or now for label in marks), default=now) - DAY


def catch_up_from(start: datetime, now: datetime) -> datetime:
    return min(now - DAY, max(start, now - REACH))


def why_untouchable(history: History) -> str | None:
    """A reason to write nothing, even for an issue that is named by number."""
    if history.snapshot.locked:
        return "it is locked"
    return None if history.snapshot.is_open else "it is closed"


def why_not_due(history: History, start: datetime) -> str | None:
    if reason := why_untouchable(history):
        return reason
    if history.marked:
        return "it was triaged before"
    ignore = history.project.config.ignore
    author = history.issue.author.casefold().removesuffix("[bot]")
    if author in (login.casefold().removesuffix("[bot]") for login in ignore.authors):
        return "the config ignores its author"
    if any(map(history.has, ignore.labels)):
        return "the config ignores one of its labels"
    if history.issue.created_at < start and type_is_settled(history) and not history.we_labelled:
        return "a maintainer gave it a type before the action was set up"
    return None


def type_is_settled(history: History) -> bool:
    if history.typed_by_form_alone:
        return history.judged_before or history.author_is_maintainer
    return bool(history.type_labels or history.snapshot.native_type)


def needs_verdict(history: History) -> bool:
    """False when nothing that a model could say would change what is written."""
    config = history.project.config
    if history.appealed:
        return config.assignment and not history.snapshot.assignees
    settled = [
        *([history.has_priority] if config.priority else []),
        *([bool(history.snapshot.assignees)] if config.assignment else []),
    ]
    if not all(settled) or (config.extra_labels and not (config.type or settled)):
        return True
    if config.type and not type_is_settled(history):
        return True
    triaged_by_hand = bool(config.type or settled) and not history.we_labelled
    return config.duplicates != "off" and not history.bot_comment and not triaged_by_hand

"""Makes an issue's digest item: from its timeline, or from the run's record where that cannot be read."""

from collections.abc import Sequence
from dataclasses import replace

from triage.project.labels import LOW_CONFIDENCE
from triage.project.project import Project
from triage.rules.authorship import STAMP_LAG, Actor
from triage.rules.comments import CommentKind
from triage.rules.history import History
from triage.run.outcome import Record
from triage.slack.digest import DigestItem


def item_of_history(history: History, record: Record | None) -> DigestItem:
    """Returns the item for an issue as it stands on GitHub.

    `record` adds what the timeline does not hold: a possible p0, and the owners in CODEOWNERS.
    """
    project, snapshot = history.project, history.snapshot
    added_by_us = history.we_added("labeled")
    labels = [name for name in snapshot.labels if project.labels.role(name) or name in added_by_us]
    teams = _teams_by_label(project, snapshot.labels)
    needs_triage = any(project.labels.is_needs_triage(name) for name in snapshot.labels)
    waits_for_team = bool(teams) and not snapshot.assignees
    # Without a record, `needs-triage` tells a reopening on appeal from a maintainer's own.
    was_appealed = record.reopened if record else needs_triage
    return DigestItem(
        number=history.issue.number,
        title=history.issue.title,
        opened_at=history.issue.created_at,
        owners=snapshot.assignees or teams or _teams_in_codeowners(record),
        labels=_without_mark(project, [*labels, snapshot.native_type, snapshot.native_priority]),
        priority=history.priority,
        is_open=snapshot.is_open,
        alert=record.alert if record else None,
        low_confidence=_has_low_confidence(project, snapshot.labels),
        waiting=history.marked and (needs_triage or waits_for_team),
        comment=_comment_to_show(history),
        original=history.pointer.original if history.pointer else None,
        objection=_has_open_objection(history),
        reopened=bool(history.we_closed_at) and snapshot.is_open and was_appealed,
    )


def _comment_to_show(history: History) -> CommentKind | None:
    """Returns the kind of the action's comment that names an original, unless people have since decided."""
    if not history.pointer:
        return None
    if history.closed_by_us or (history.snapshot.is_open and not _is_comment_answered(history)):
        return history.pointer.kind
    return None


def _is_comment_answered(history: History) -> bool:
    """Returns whether the issue was reopened, or a maintainer acted after the action named an original."""
    our_comment = history.pointed_in
    if not our_comment:
        return False
    if history.reopened or any(
        history.actor(event) is Actor.MAINTAINER for event in history.after(our_comment)
    ):
        return True
    # Nobody's access is looked up for a digest, so a maintainer who only comments counts as another person.
    comments = history.comments(Actor.OTHER_PERSON)
    return any(comment.by_maintainer and comment.created_at >= our_comment.at for comment in comments)


def _has_open_objection(history: History) -> bool:
    """Returns whether the reporter or an outsider objected to a close, and no maintainer has acted since."""
    objection = history.objection
    if not objection:
        return False
    if objection.actor in history.snapshot.insiders and objection.actor != history.issue.author:
        return False
    for event in history.after(objection):
        # Under a personal token, the action's own `needs-triage` looks like a maintainer's.
        adds_needs_triage = event.kind == "labeled" and history.project.labels.is_needs_triage(event.subject)
        if history.actor(event) is Actor.MAINTAINER and not adds_needs_triage:
            return False
    return True


def only_what_changed(item: DigestItem, history: History) -> DigestItem:
    """Returns the item without its priority and its comment, unless the latest triage wrote them.

    This is for an issue that an earlier digest has counted, so that nothing is announced twice.
    """
    since = history.marks[-2].at + STAMP_LAG if len(history.marks) > 1 else None
    events = [event for event in history.snapshot.events if since and event.at > since]
    is_priority = history.project.labels.is_priority
    has_new_priority = any(
        event.kind == "prioritised" or (event.kind == "labeled" and is_priority(event.subject))
        for event in events
    )
    if not has_new_priority:
        item = replace(item, priority=None)
    if history.pointed_in not in events and not item.objection:
        item = replace(item, comment=None)
    return item


def item_of_record(record: Record, project: Project) -> DigestItem:
    """Returns the item for an issue from what this run wrote, or in a dry run would write."""
    assert record.created_at
    teams = _teams_by_label(project, record.labels_added)
    assignees = (record.assignee,) if record.assignee else ()
    comment: CommentKind | None = None
    if record.closed:
        comment = "closed"
    elif record.duplicate_of:
        comment = record.comment
    return DigestItem(
        number=record.number,
        title=record.title,
        opened_at=record.created_at,
        owners=assignees or teams or _teams_in_codeowners(record),
        labels=_without_mark(project, [*record.labels_added, record.native_type, record.native_priority]),
        priority=record.priority,
        is_open=not (record.closed or record.objection),
        alert=record.alert,
        low_confidence=_has_low_confidence(project, record.labels_added),
        waiting=record.needs_person or (bool(teams) and not assignees),
        comment=comment,
        original=record.duplicate_of,
        objection=record.objection,
        reopened=record.reopened,
    )


def _without_mark(project: Project, names: Sequence[str | None]) -> tuple[str, ...]:
    return tuple(name for name in names if name and not project.labels.is_mark(name))


def _has_low_confidence(project: Project, labels: Sequence[str]) -> bool:
    return any(project.labels.role(name) == LOW_CONFIDENCE for name in labels)


def _teams_by_label(project: Project, labels: Sequence[str]) -> tuple[str, ...]:
    """Returns the configured teams whose label is among `labels`."""
    present = {name.casefold() for name in labels}
    teams = project.config.teams
    return tuple(name for name, team in teams.items() if team.label and team.label.casefold() in present)


def _teams_in_codeowners(record: Record | None) -> tuple[str, ...]:
    """Returns the teams among the owners that the run found, as `org/team`."""
    owners = record.owners if record else ()
    return tuple(owner.removeprefix("@") for owner in owners if owner.startswith("@") and "/" in owner)

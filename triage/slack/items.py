"""An issue as the digest sees it: from its timeline, or from a record where that cannot be read."""

from collections.abc import Sequence
from dataclasses import replace

from triage.project.labels import LOW_CONFIDENCE
from triage.project.project import Project
from triage.rules.authorship import Actor
from triage.rules.history import History
from triage.run.outcome import Record
from triage.slack.digest import Item


def item_of_history(history: History, record: Record | None) -> Item:
    """`record` adds what the timeline does not hold: a possible p0, and the owners in CODEOWNERS."""
    project, snapshot, pointer = history.project, history.snapshot, history.pointer
    ours, teams = history.we_added("labeled"), _teams(project, snapshot.labels)
    counted = [name for name in snapshot.labels if project.labels.role(name) or name in ours]
    answered = Actor.MAINTAINER in map(history.actor, history.after(history.pointed_in)) or history.reopened
    answered |= any(
        c.by_maintainer
        for c in history.comments(Actor.OTHER_PERSON)
        if history.pointed_in and c.created_at >= history.pointed_in.at
    )
    flagged = any(map(project.labels.is_needs_triage, snapshot.labels))
    return Item(
        history.issue.number,
        history.issue.title,
        history.issue.created_at,
        snapshot.assignees or teams or _handles(record.owners if record else ()),
        _countable(project, [*counted, snapshot.native_type, snapshot.native_priority]),
        history.priority,
        snapshot.is_open,
        record.alert if record else None,
        unsure=LOW_CONFIDENCE in map(project.labels.role, snapshot.labels),
        waiting=history.marked and (flagged or bool(teams and not snapshot.assignees)),
        pointer=pointer.kind
        if pointer and (history.closed_by_us or (snapshot.is_open and not answered))
        else None,
        original=pointer.original if pointer else None,
        objection=bool(
            history.objection and history.objection.actor not in snapshot.insiders - {history.issue.author}
        )
        and not _is_dealt_with(history),
        reopened=bool(history.we_closed_at) and snapshot.is_open and (record.reopened if record else flagged),
    )


def _is_dealt_with(history: History) -> bool:
    """A maintainer has acted since the objection. Under a personal token, our own flag looks like that."""
    is_flag = history.project.labels.is_needs_triage
    later = (e for e in history.after(history.objection) if not (e.kind == "labeled" and is_flag(e.subject)))
    return Actor.MAINTAINER in map(history.actor, later)


def only_what_changed(item: Item, history: History) -> Item:
    """Of an issue that an earlier digest counted, only what the last look wrote is news."""
    look = history.after(history.marks[-2]) if len(history.marks) > 1 else ()
    is_priority = history.project.labels.is_priority
    raised = any(e.kind == "prioritised" or (e.kind == "labeled" and is_priority(e.subject)) for e in look)
    pointed = history.pointed_in in look or item.objection
    return replace(
        item, priority=item.priority if raised else None, pointer=item.pointer if pointed else None
    )


def item_of_record(record: Record, project: Project) -> Item:
    assert record.created_at
    teams = _teams(project, record.labels_added)
    return Item(
        record.number,
        record.title,
        record.created_at,
        (record.assignee,) if record.assignee else teams or _handles(record.owners),
        _countable(project, [*record.labels_added, record.native_type, record.native_priority]),
        record.priority,
        not (record.closed or record.objection),
        record.alert,
        unsure=LOW_CONFIDENCE in map(project.labels.role, record.labels_added),
        waiting=record.needs_person or bool(teams and not record.assignee),
        pointer="closed" if record.closed else record.comment if record.duplicate_of else None,
        original=record.duplicate_of,
        objection=record.objection,
        reopened=record.reopened,
    )


def _countable(project: Project, names: Sequence[str | None]) -> tuple[str, ...]:
    return tuple(name for name in names if name and not project.labels.is_mark(name))


def _teams(project: Project, labels: Sequence[str]) -> tuple[str, ...]:
    present = set(map(str.casefold, labels))
    return tuple(
        name for name, team in project.config.teams.items() if (team.label or "").casefold() in present
    )


def _handles(owners: Sequence[str]) -> tuple[str, ...]:
    return tuple(owner[1:] for owner in owners if owner.startswith("@") and "/" in owner)

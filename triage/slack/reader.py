"""Gathers a digest. It reads the issues back from GitHub, so that it includes the work of other runs."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from triage.evaluate.audit import MAX_ISSUES, audit_of
from triage.github.reader import GitHub
from triage.model.timeline import IssueSummary
from triage.project.labels import NEEDS_TRIAGE
from triage.project.project import Project
from triage.project.workflow import ScheduledRun
from triage.rules.alerts import BURST_WITHIN, was_alerted
from triage.rules.history import History
from triage.run.outcome import Record
from triage.slack.bursts import find_bursts
from triage.slack.digest import BurstItem, Digest, DigestItem
from triage.slack.items import item_of_history, item_of_record, only_what_changed

WEEK = timedelta(days=7)
MAX_RECENT = 96  # issues read to count a burst
MAX_WAITING = 96  # the oldest


def digest_of_records(records: Iterable[Record], project: Project, only_alerts: bool) -> Digest:
    """Returns a digest of this run's records alone, which takes no request."""
    counted, changed = [], []
    for record in records:
        item = item_of_record(record, project)
        if record.look == 1 and not only_alerts:
            counted.append(item)
        else:
            changed.append(item)
    return Digest(counted=counted, changed=changed, only_alerts=only_alerts)


class DigestReader:
    """Gathers the digest for one run, and reads each issue at most once.

    The *daily lists* are the older issues that still need someone: open p0s, undecided duplicates, and issues
    that wait for a person. `daily_lists_sent_at` is when they last went out, if the cache knows.
    """

    def __init__(
        self,
        github: GitHub,
        project: Project,
        records: Collection[Record],
        dry_run: bool,
        daily_lists_sent_at: datetime | None,
    ) -> None:
        self._github = github
        self._project = project
        self._records = {record.number: record for record in records}
        self._dry_run = dry_run
        self._daily_lists_sent_at = daily_lists_sent_at
        self._histories: dict[int, History] = {}
        self._requested: set[int] = set()

    def after_single_run(self) -> Digest:
        """Returns the alerts and bursts that a run for named issues has raised."""
        copies = list(self._originals_in_records())
        if copies:
            since = self._github.now() - 2 * BURST_WITHIN
            summaries = self._github.survey(since)
            recent = [each.number for each in summaries if each.created_at >= since and each.added_to]
            self._read(recent[-MAX_RECENT:])
        bursts = self._bursts(copies)
        items = [item_of_record(record, self._project) for record in self._records.values()]
        changed = [self._without_repeated_alert(item) for item in items]
        return Digest(changed=changed, bursts=bursts, only_alerts=True)

    def after_sweep(
        self, surveyed: Mapping[int, IssueSummary], scheduled: ScheduledRun | None, start: datetime
    ) -> Digest:
        """Returns every run's work since the last digest if the sweep is scheduled, or else only its own.

        `surveyed` holds the issues that the sweep listed, and `start` is when the action began work here.
        """
        since = self._covers_since(scheduled) if scheduled else None
        active = self._active_since(surveyed, since) if since else []
        self._read([*self._records, *active[-MAX_ISSUES:]])

        counted, changed, newer = [], [], 0
        for number in sorted({*self._records, *self._histories}):
            record = self._records.get(number)
            history = self._histories.get(number)
            item = self._item(number)
            newly_triaged = record is not None and record.look == 1
            if scheduled and item.opened_at >= scheduled.at:
                # The next digest counts it, but an alert cannot wait.
                if newly_triaged:
                    newer += 1
                if item.alert:
                    changed.append(item)
            elif newly_triaged or (history and since and self._is_uncounted(history, since)):
                counted.append(item)
            elif history and record and self._dry_run:
                changed.append(item)  # nothing was written, so the timeline cannot show what changed
            elif history and (record or (since and self._has_changed(history, since))):
                changed.append(only_what_changed(item, history))

        bursts = self._bursts([*(item.number for item in counted + changed), *self._records])
        digest = Digest(counted=counted, changed=changed, bursts=bursts, newer=newer)
        if scheduled:
            return self._add_daily_lists(digest, surveyed, scheduled, start)
        return digest

    def _covers_since(self, scheduled: ScheduledRun) -> datetime:
        """Returns the start of the period that this digest covers: where the last one ended, if known.

        That makes up for a run that GitHub dropped, and keeps a very late one from counting issues twice.
        """
        last_end = self._project.stored_dates.digest
        if not last_end:
            return scheduled.previous
        earliest = scheduled.previous - WEEK
        return min(max(last_end, earliest), scheduled.at)

    def _active_since(self, surveyed: Mapping[int, IssueSummary], since: datetime) -> list[int]:
        """Returns the issues that were updated in the period, and are either new or triaged."""
        has_mark = self._project.labels.has_mark
        return [
            number
            for number, summary in surveyed.items()
            if summary.updated_at >= since and (summary.created_at >= since or has_mark(summary.labels))
        ]

    def _is_uncounted(self, history: History, since: datetime) -> bool:
        """Returns whether the issue is triaged, and was opened or triaged too late for the last digest."""
        if not history.marked:
            return False
        if history.issue.created_at >= since:
            return True
        last_sent = self._project.stored_dates.sent
        return bool(last_sent and history.marked_at and history.marked_at > last_sent)

    def _has_changed(self, history: History, since: datetime) -> bool:
        """Returns whether the issue was triaged again, reopened or objected to after the last digest."""
        last_sent = self._project.stored_dates.sent or since
        if history.objection and history.objection.at >= last_sent:
            return True
        events = list(history.marks[1:])
        if history.we_closed_at:
            events += history.events("reopened")[:1]
        return any(event.at > last_sent for event in events)

    def _add_daily_lists(
        self, digest: Digest, surveyed: Mapping[int, IssueSummary], scheduled: ScheduledRun, start: datetime
    ) -> Digest:
        """Returns the digest with the daily lists and the week's audit, if they are due."""
        has_news = bool(digest.counted or digest.changed or digest.newer)
        if not self._may_daily_lists_be_due(scheduled, has_news):
            return digest
        open_p0s = self._open_p0s()
        if not (open_p0s or has_news):
            return digest
        # Without a cache, a later run of the day has to infer whether the first one sent the lists.
        # It did if a p0 was open by then.
        must_infer = not (scheduled.asked_for or self._daily_lists_sent_at or scheduled.first_of_day)
        if must_infer and any(not scheduled.is_same_day(summary.created_at) for summary in open_p0s):
            return digest

        week_ago = self._github.now() - WEEK
        waiting = self._waiting(start)
        this_week = [
            number
            for number, summary in surveyed.items()
            if summary.updated_at >= week_ago and self._project.labels.has_mark(summary.labels)
        ]
        urgent = [summary.number for summary in open_p0s]
        numbers = self._read([*urgent, *waiting[:MAX_WAITING], *this_week[-MAX_ISSUES:]])
        audit = audit_of(self._histories.values(), week_ago).one_line(WEEK.days)
        return replace(digest, older=[self._item(number) for number in numbers], audit=audit, is_daily=True)

    def _may_daily_lists_be_due(self, scheduled: ScheduledRun, has_news: bool) -> bool:
        """Returns False where the dates alone show that this run should not send the daily lists.

        They go out once a day. Without a cache to say when they last did, that is with the day's first
        scheduled run, or with the day's first news if that run had nothing to say.
        """
        if scheduled.asked_for:
            return True
        if self._daily_lists_sent_at:
            return not scheduled.is_same_day(self._daily_lists_sent_at)
        last_digest = self._project.stored_dates.digest
        if not last_digest:
            return scheduled.first_of_day
        if scheduled.is_same_day(last_digest):
            return False
        return scheduled.first_of_day or has_news

    def _open_p0s(self) -> list[IssueSummary]:
        """Lists the open issues that are p0 by a label or by the Priority field."""
        labels = self._project.labels
        found = self._github.open_with(labels.names("p0"))
        for option in self._project.repository.native_priorities:
            if labels.native_as_priority(option) == "p0":
                found += self._github.open_at_priority(option)
        return found

    def _waiting(self, start: datetime) -> list[int]:
        """Lists the open, triaged issues that have `needs-triage` or a team's label, oldest first."""
        labels = self._project.labels
        team_labels = [team.label for team in self._project.config.teams.values() if team.label]
        found = self._github.open_with([*labels.names(NEEDS_TRIAGE), *team_labels], start)
        return [summary.number for summary in found if labels.has_mark(summary.labels)]

    def _read(self, numbers: Iterable[int]) -> list[int]:
        """Reads the issues that have not been read yet, and returns those of `numbers` that exist."""
        wanted = list(dict.fromkeys(numbers))
        found = self._github.read([number for number in wanted if number not in self._requested])
        self._requested.update(wanted)
        self._histories |= {number: History(snapshot, self._project) for number, snapshot in found.items()}
        return [number for number in wanted if number in self._histories]

    def _item(self, number: int) -> DigestItem:
        """Returns an issue's item from its timeline, unless that is unread or lacks a dry run's writes."""
        record, history = self._records.get(number), self._histories.get(number)
        if history and not (record and self._dry_run):
            return item_of_history(history, record)
        return item_of_record(self._records[number], self._project)

    def _without_repeated_alert(self, item: DigestItem) -> DigestItem:
        """Returns the item without its alert, if an earlier copy of the same original has raised it."""
        if not item.alert:
            return item
        for number, history in self._histories.items():
            has_same_original = history.pointer and history.pointer.original == item.original
            if (
                number < item.number
                and has_same_original
                and was_alerted(item.alert, history, item.opened_at)
            ):
                return replace(item, alert=None)
        return item

    def _originals_in_records(self) -> dict[int, int]:
        """Returns the original that this run's comment names, for each issue that got such a comment."""
        return {
            number: record.duplicate_of
            for number, record in self._records.items()
            if record.comment and record.duplicate_of
        }

    def _bursts(self, new_reports: Collection[int]) -> list[BurstItem]:
        """Returns the bursts that any of these issues brought about."""
        comments = sorted(
            (history.pointed_in.at, number, history.pointer.original)
            for number, history in self._histories.items()
            if history.pointed_in and history.pointer
        )
        originals = {number: original for _, number, original in comments} | self._originals_in_records()
        if originals.keys().isdisjoint(new_reports):
            return []
        self._read(originals.values())
        opened = {number: self._item(number).opened_at for number in (*self._histories, *self._records)}
        return [
            BurstItem(self._item(burst.first), burst.reports)
            for burst in find_bursts(opened, originals, new_reports)
            if burst.first in opened
        ]

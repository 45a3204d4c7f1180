"""Reads what Slack is told back from the tracker, so that it includes the work of other runs."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from triage.evaluate.audit import MAX_ISSUES, audit_of
from triage.github.reader import GitHub
from triage.model.timeline import IssueSummary
from triage.project.labels import NEEDS_TRIAGE
from triage.project.project import Project
from triage.project.workflow import ScheduledRun
from triage.rules.alerts import BURST_WITHIN, was_told
from triage.rules.history import History
from triage.run.outcome import Record
from triage.slack.bursts import find_bursts
from triage.slack.digest import BurstItem, Digest, Item
from triage.slack.items import item_of_history, item_of_record, only_what_changed

WEEK = timedelta(days=7)
MAX_RECENT = 96  # issues read to count a burst
MAX_WAITING = 96  # the oldest


def own_digest(records: Iterable[Record], project: Project, only_alerts: bool) -> Digest:
    """What the run knows without a further request."""
    items = [(record, item_of_record(record, project)) for record in records]
    first_looks = [item for record, item in items if record.look == 1 and not only_alerts]
    return Digest(
        first_looks, [item for _, item in items if item not in first_looks], only_alerts=only_alerts
    )


class DigestReader:
    def __init__(
        self,
        github: GitHub,
        project: Project,
        records: Collection[Record],
        dry_run: bool,
        last_standing: datetime | None,
    ) -> None:
        self._github = github
        self._project = project
        self._records = {record.number: record for record in records}
        self._dry_run = dry_run
        self._last_standing = last_standing
        self._histories: dict[int, History] = {}
        self._asked: set[int] = set()

    def after_single_run(self) -> Digest:
        pointed = [
            number for number, record in self._records.items() if record.comment and record.duplicate_of
        ]
        if pointed:
            since = self._github.now() - 2 * BURST_WITHIN
            recent = [s.number for s in self._github.survey(since) if s.created_at >= since and s.added_to]
            self._read(recent[-MAX_RECENT:])
        bursts = self._bursts(pointed)
        alerts = [
            self._unless_told(item_of_record(record, self._project)) for record in self._records.values()
        ]
        return Digest(changed=alerts, bursts=bursts, only_alerts=True)

    def after_sweep(
        self, surveyed: Mapping[int, IssueSummary], firing: ScheduledRun | None, start: datetime
    ) -> Digest:
        """With a `firing`, it covers every run's work since the last digest. Otherwise, only this run's."""
        since = firing and self._window_start(firing)
        has_mark = self._project.labels.has_mark
        active = [
            n
            for n, s in surveyed.items()
            if since and s.updated_at >= since and (s.created_at >= since or has_mark(s.labels))
        ]
        self._read([*self._records, *active[-MAX_ISSUES:]])
        counted, changed, newer = [], [], 0
        for number in sorted({*self._records, *self._histories}):
            record, history, item = self._records.get(number), self._histories.get(number), self._item(number)
            first_look = record is not None and record.look == 1
            if firing and item.opened_at >= firing.at:  # it is the next digest's, but an alert cannot wait
                newer += first_look
                changed += [item] if item.alert else []
            elif first_look or (history and since and self._is_uncounted(history, since)):
                counted.append(item)
            elif history and (record or (since and self._has_changed(history, since))):
                changed.append(item if record and self._dry_run else only_what_changed(item, history))
        pointed = [item.number for item in (*counted, *changed)] + list(self._records)
        digest = Digest(counted, changed, bursts=self._bursts(pointed), newer=newer)
        return self._with_standing(digest, surveyed, firing, start) if firing else digest

    def _window_start(self, firing: ScheduledRun) -> datetime:
        """The last digest's end covers a dropped run, and keeps a very late one from counting twice."""
        last = self._project.stored_dates.digest
        return min(max(last, firing.previous - WEEK), firing.at) if last else firing.previous

    def _is_uncounted(self, history: History, since: datetime) -> bool:
        """Opened since the last digest, or opened before it and triaged only after it had gone out."""
        sent, marked_at = self._project.stored_dates.sent, history.marked_at
        return history.marked and (
            history.issue.created_at >= since or bool(sent and marked_at and marked_at > sent)
        )

    def _has_changed(self, history: History, since: datetime) -> bool:
        sent = self._project.stored_dates.sent or since
        events = [*history.marks[1:], *(history.events("reopened")[:1] if history.we_closed_at else [])]
        return any(event.at > sent for event in events) or bool(
            history.objection and history.objection.at >= sent
        )

    def _with_standing(
        self, digest: Digest, surveyed: Mapping[int, IssueSummary], firing: ScheduledRun, start: datetime
    ) -> Digest:
        """Once a day. Without a cache to say when they last went out, that is with the day's first firing, or
        with its first news if that firing had nothing to say."""
        labels, config, last = self._project.labels, self._project.config, self._project.stored_dates.digest
        has_news = bool(digest.counted or digest.changed or digest.newer)
        if firing.asked_for or self._last_standing:
            due = certain = (
                not (self._last_standing and firing.is_same_day(self._last_standing)) or firing.asked_for
            )
        else:
            certain = firing.first_of_day
            due = (not firing.is_same_day(last) and (certain or has_news)) if last else certain
        if not due:
            return digest
        urgent = self._github.open_with(labels.names("p0"))
        for option in self._project.repository.native_priorities:
            urgent += (
                self._github.open_at_priority(option) if labels.native_as_priority(option) == "p0" else []
            )
        told_today = not certain and not all(firing.is_same_day(summary.created_at) for summary in urgent)
        if told_today or not (urgent or has_news):
            return digest
        flags = [*labels.names(NEEDS_TRIAGE), *(team.label for team in config.teams.values() if team.label)]
        waiting = [s.number for s in self._github.open_with(flags, start) if labels.has_mark(s.labels)]
        week_ago = self._github.now() - WEEK
        week = [
            n
            for n, summary in surveyed.items()
            if summary.updated_at >= week_ago and labels.has_mark(summary.labels)
        ]
        standing = self._read([*(s.number for s in urgent), *waiting[:MAX_WAITING], *week[-MAX_ISSUES:]])
        audit = audit_of(self._histories.values(), week_ago).one_line(WEEK.days)
        return replace(
            digest, standing=[self._item(number) for number in standing], audit=audit, is_daily=True
        )

    def _read(self, numbers: Iterable[int]) -> list[int]:
        wanted = list(dict.fromkeys(numbers))
        found = self._github.read([number for number in wanted if number not in self._asked])
        self._asked.update(wanted)
        self._histories |= {number: History(snapshot, self._project) for number, snapshot in found.items()}
        return [number for number in wanted if number in self._histories]

    def _item(self, number: int) -> Item:
        record, history = self._records.get(number), self._histories.get(number)
        if history and not (record and self._dry_run):
            return item_of_history(history, record)
        return item_of_record(self._records[number], self._project)

    def _unless_told(self, item: Item) -> Item:
        """Another copy of the same original may have raised the alert."""
        copies = (
            h
            for n, h in self._histories.items()
            if n < item.number and h.pointer and h.pointer.original == item.original
        )
        told = item.alert and any(was_told(item.alert, copy, item.opened_at) for copy in copies)
        return replace(item, alert=None) if told else item

    def _bursts(self, news: Collection[int]) -> list[BurstItem]:
        said = sorted(
            (h.pointed_in.at, n, h.pointer.original)
            for n, h in self._histories.items()
            if h.pointed_in and h.pointer
        )
        originals = {number: original for _, number, original in said}
        originals |= {n: r.duplicate_of for n, r in self._records.items() if r.comment and r.duplicate_of}
        if not originals.keys() & set(news):
            return []
        self._read(originals.values())
        opened = {number: self._item(number).opened_at for number in (*self._histories, *self._records)}
        return [
            BurstItem(self._item(b.first), b.reports)
            for b in find_bursts(opened, originals, news)
            if b.first in opened
        ]

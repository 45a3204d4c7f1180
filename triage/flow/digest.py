"""Reads what Slack is told back from the tracker, so that it includes the work of other runs."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from triage.core.history import History
from triage.core.labels import NEEDS_TRIAGE
from triage.core.outcome import Record
from triage.core.project import Project
from triage.core.snapshots import IssueSummary
from triage.core.workflow import Firing
from triage.flow.audit import MAX_ISSUES, audit_of
from triage.flow.items import item_of_history, item_of_record
from triage.policy.alerts import BURST_WITHIN, find_bursts
from triage.report.digest import BurstItem, Digest, Item, is_urgent
from triage.tracker.github.reader import GitHub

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
    def __init__(self, github: GitHub, project: Project, records: Collection[Record], dry_run: bool) -> None:
        self._github = github
        self._project = project
        self._records = {record.number: record for record in records}
        self._dry_run = dry_run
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
        return replace(
            own_digest(self._records.values(), self._project, only_alerts=True), bursts=self._bursts(pointed)
        )

    def after_sweep(
        self, surveyed: Mapping[int, IssueSummary], firing: Firing | None, start: datetime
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
            if not (record or (history and history.marked)):
                continue
            if firing and item.opened_at >= firing.at:
                newer += first_look
                changed += [item] if record and (item.alert or is_urgent(item) or not first_look) else []
            elif first_look or (since and item.opened_at >= since):
                counted.append(item)
            elif record or (history and firing and since and _changed_between(history, since, firing.at)):
                changed.append(item)
        pointed = [item.number for item in (*counted, *changed)] + list(self._records)
        digest = Digest(counted, changed, bursts=self._bursts(pointed), newer=newer)
        return self._with_standing(digest, surveyed, firing, start) if firing else digest

    def _window_start(self, firing: Firing) -> datetime:
        """The last digest's end covers a dropped run, and keeps a very late one from counting twice."""
        last = self._project.bookmark.digest
        return min(max(last, firing.previous - WEEK), firing.at) if last else firing.previous

    def _with_standing(
        self, digest: Digest, surveyed: Mapping[int, IssueSummary], firing: Firing, start: datetime
    ) -> Digest:
        """Once a day: with its first firing, or with its first news if that firing had nothing to say."""
        labels, config, last = self._project.labels, self._project.config, self._project.bookmark.digest
        has_news = bool(digest.counted or digest.changed or digest.newer)
        if not firing.asked_for and (firing.is_same_day(last) if last else not firing.first_of_day):
            return digest
        if not (firing.first_of_day or has_news):
            return digest
        urgent = self._github.open_with(labels.names("p0"))
        for option in self._project.repository.native_priorities:
            urgent += (
                self._github.open_at_priority(option) if labels.native_as_priority(option) == "p0" else []
            )
        told_today = not firing.first_of_day and not all(firing.is_same_day(s.created_at) for s in urgent)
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
        return replace(digest, standing=[self._item(number) for number in standing], audit=audit)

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


def _changed_between(history: History, since: datetime, until: datetime) -> bool:
    events = [*history.marks[1:], *filter(None, [history.objection])]
    events += history.events("reopened")[:1] if history.we_closed_at else []
    return any(since <= event.at < until for event in events)

"""Gathers what Slack is told. It goes by what the issues show, so it includes the work of other runs."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta

from triage.evaluate.audit import MAX_ISSUES, audit_of
from triage.github.reader import GitHub
from triage.model.timeline import IssueSummary
from triage.project.workflow import ScheduledRun
from triage.rules.alerts import BURST_WITHIN, has_raised
from triage.rules.attention import REASON_OF_ALERT, Need, Reason, need_of
from triage.rules.history import History
from triage.rules.projection import after_writes
from triage.rules.states import EVER
from triage.rules.writes import totals_of
from triage.run.command import FinishedRun
from triage.run.outcome import Record
from triage.run.reread import history_of
from triage.run.select import MAX_LOOKED_UP, Selection
from triage.slack.bursts import find_bursts
from triage.slack.digest import Digest
from triage.slack.queue import QueueItem, teams_of

WEEK = timedelta(days=7)
MAX_RECENT = 96  # issues read to count a burst
_SECOND = timedelta(seconds=1)


class DigestReader:
    """Gathers one run's digest. It reads only the issues that the run has not read already."""

    def __init__(
        self, run: FinishedRun, selection: Selection, now: datetime, channels: Sequence[str]
    ) -> None:
        """`channels` names the teams that have one of their own."""
        self._github: GitHub | None = run.github
        self._project = run.project
        self._selection = selection
        self._now = now
        handles = [*channels, *run.project.config.teams, *run.project.config.slack_ids]
        self._known_teams = [handle for handle in dict.fromkeys(handles) if "/" in handle]
        self._finished = run.outcome.records
        self._records = {record.number: record for record in (*run.outcome.unwritten_alerts, *self._finished)}
        self._histories = dict(selection.histories)
        for record in self._records.values():
            assert record.history
            self._histories[record.number] = after_writes(record.history, totals_of(record.writes), now)
        alerting = [record.number for record in self._records.values() if record.alert]
        self._alerts = [
            number for number in alerting if selection.allowance.take_alert(self._histories[number])
        ]
        self._held_alerts = len(alerting) - len(self._alerts)

    def alerts(self, new_p0s: Collection[int]) -> Digest:
        """Returns the alerts and bursts of a run for some issues. `new_p0s` are p0 by a person's hand."""
        if self._github and any(record.comment and record.duplicate_of for record in self._finished):
            since = self._now - 2 * BURST_WITHIN
            recent = [
                each for each in self._github.survey(since) if each.created_at >= since and each.added_to
            ]
            self._read(summary.number for summary in recent[-MAX_RECENT:])
        numbers = [
            number for number in self._alerts if not self._another_copy_has_alerted(self._records[number])
        ]
        items = self._items([*numbers, *new_p0s], since=EVER, new_reports=self._records)
        return Digest(items=items, only_alerts=True)

    def own_work(self, started: datetime) -> Digest:
        """Returns what a sweep that no schedule started has done. It takes no request."""
        counted = [self._histories[record.number] for record in self._finished if record.look == 1]
        items = self._items(self._records, since=started - _SECOND, new_reports=())
        news = [item for item in items if item.is_new]
        return Digest(counted=counted, items=news, held_back=self._held_back(), held_alerts=self._held_alerts)

    def since_last_digest(self, scheduled: ScheduledRun) -> Digest:
        """Returns every run's work since the last digest. The day's first also holds the whole queue."""
        dates, surveyed = self._project.stored_dates, self._selection.surveyed.values()
        since = self._covers_since(scheduled)
        is_first = not scheduled.is_same_day(dates.digest) if dates.digest else scheduled.first_of_day
        is_daily, week_ago = is_first or scheduled.asked_for, self._now - WEEK
        read_from = min(since, week_ago) if is_daily else since
        has_mark = self._project.labels.has_mark
        active = [each.number for each in surveyed if each.updated_at >= read_from and has_mark(each.labels)]
        self._read(active[-MAX_ISSUES:])
        if is_daily:
            self._read(summary.number for summary in self._older_candidates())

        counted = [
            history for history in self._histories.values() if self._is_counted(history, since, scheduled)
        ]
        counted.sort(key=lambda history: history.issue.number)
        new_reports = [*self._records, *(history.issue.number for history in counted)]
        items = self._items(self._histories, since=dates.sent or since, new_reports=new_reports)
        return Digest(
            counted=counted,
            items=items if is_daily else [item for item in items if item.is_new],
            held_back=self._held_back() if is_daily else (),
            held_alerts=self._held_alerts,
            audit=audit_of(self._histories.values(), week_ago).one_line(WEEK.days) if is_daily else None,
        )

    def stop_reading(self) -> None:
        """Makes do with what is known, after GitHub has failed."""
        self._github = None

    def _covers_since(self, scheduled: ScheduledRun) -> datetime:
        """Returns the start of the period that this digest counts: where the last one ended, if known.

        That makes up for a run that GitHub dropped, and keeps a very late one from counting issues twice.
        """
        last_end = self._project.stored_dates.digest
        if not last_end:
            return scheduled.previous
        return min(max(last_end, scheduled.previous - WEEK), scheduled.at)

    def _is_counted(self, history: History, since: datetime, scheduled: ScheduledRun) -> bool:
        """Returns whether it was triaged too late for the last digest, and opened in time for this one."""
        record, opened_at = self._records.get(history.issue.number), history.issue.created_at
        if not history.marked or opened_at >= scheduled.at:
            return False
        if record and (record.look == 1 or record not in self._finished):
            return record in self._finished
        last_sent = self._project.stored_dates.sent
        was_late = bool(last_sent and history.marked_at and history.marked_at > last_sent)
        # What `apply` has marked is older than the start.
        return opened_at >= since or (was_late and opened_at >= self._selection.scope.start)

    def _older_candidates(self) -> list[IssueSummary]:
        """Lists the open issues that may need a person with no flag, however old: by priority or by team."""
        assert self._github
        labels, start = self._project.labels, self._selection.scope.start
        team_labels = self._project.config.team_labels
        found = {"p0": self._github.open_with(labels.names("p0"))}
        found["p1"] = self._github.open_with([*labels.names("p1"), *filter(labels.exists, team_labels)])
        for option in self._project.repository.native_priorities:
            if (level := labels.native_as_priority(option) or "") in found:
                found[level] += self._github.open_at_priority(option)
        triaged = [each for each in found["p1"] if labels.has_mark(each.labels) and each.created_at >= start]
        return found["p0"] + triaged

    def _read(self, numbers: Iterable[int]) -> None:
        """Reads the issues that are not known yet, and looks up who on them is a maintainer."""
        if not self._github:
            return
        unread = [number for number in dict.fromkeys(numbers) if number not in self._histories]
        for place, (number, issue) in enumerate(self._github.read(unread).items()):
            if place < MAX_LOOKED_UP:
                history = history_of(issue, self._project, self._github, self._selection.scope)
            else:
                history = History(issue, self._project)
            self._histories[number] = history

    def _items(
        self, numbers: Iterable[int], since: datetime, new_reports: Collection[int]
    ) -> list[QueueItem]:
        """Returns an item for each of the issues that needs a person, and for each burst."""
        needs = {number: self._need(number) for number in numbers}
        bursts = self._bursts(new_reports)
        for first in bursts:
            need = needs.get(first)
            needs[first] = need if need and need.reason.is_urgent else Need(Reason.BURST, self._now)
        return [
            self._item(number, need, since, bursts.get(number, 0)) for number, need in needs.items() if need
        ]

    def _need(self, number: int) -> Need | None:
        """Returns why the issue needs a person. An alert of this run counts even if no label shows it."""
        need = need_of(self._histories[number], self._selection.scope.start)
        if number in self._alerts and (alert := self._records[number].alert):
            return Need(REASON_OF_ALERT[alert], self._now, need.label if need else None)
        return need

    def _item(self, number: int, need: Need, since: datetime, reports: int) -> QueueItem:
        history, record = self._histories[number], self._records.get(number)
        members_of = self._github.team_members if self._github else lambda team: None
        is_inside = history.is_a_maintainers_own or self._project.is_automation(history.issue.author)
        return QueueItem(
            number=number,
            title=history.issue.title,
            outsider=None if is_inside else history.issue.author,
            opened_at=history.issue.created_at,
            need=need,
            is_new=bool(reports) or max(need.since, history.marked_at or need.since) > since,
            reports=reports,
            assignees=history.snapshot.assignees,
            teams=teams_of(history, record.owners if record else (), self._known_teams, members_of),
            original=history.pointer.original if history.pointer else None,
            quote=record.reasons.get("alert", "") if record and number in self._alerts else "",
        )

    def _held_back(self) -> list[str]:
        return list(self._selection.allowance.held_back.values())

    def _another_copy_has_alerted(self, record: Record) -> bool:
        """Returns whether an earlier copy of the same original has raised this alert."""
        return any(
            record.alert
            and number < record.number
            and history.pointer
            and history.pointer.original == record.duplicate_of
            and has_raised(history, record.alert)
            for number, history in self._histories.items()
        )

    def _bursts(self, new_reports: Collection[int]) -> dict[int, int]:
        """Returns the first issue of each burst that one of these brought about, and its size."""
        comments = sorted(
            (history.pointed_in.at, number, history.pointer.original)
            for number, history in self._histories.items()
            if history.pointed_in
            and history.pointer
            and history.issue.created_at >= self._selection.scope.start
        )
        originals = {number: original for _, number, original in comments}
        if originals.keys().isdisjoint(new_reports):
            return {}
        self._read(originals.values())
        opened = {number: history.issue.created_at for number, history in self._histories.items()}
        bursts = find_bursts(opened, originals, new_reports)
        return {burst.first: burst.reports for burst in bursts if burst.first in opened}

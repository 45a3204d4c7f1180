"""Tells Slack what a run found, or shows in a dry run what it would tell."""

from dataclasses import dataclass, field
from datetime import datetime

from triage.commands.wiring import Wiring
from triage.core.errors import RetryLater, StopRun
from triage.core.outcome import Outcome
from triage.core.project import Project
from triage.core.workflow import DAY, Firing, last_firing
from triage.flow.cache import Progress
from triage.flow.digest import DigestReader, own_digest
from triage.flow.select import SETTLING, Selection, Trigger
from triage.report import slack
from triage.report.digest import Message, compose
from triage.tracker.github.labels import LabelStore
from triage.tracker.github.reader import GitHub


@dataclass(frozen=True)
class Run:
    """What a run has to tell, as far as it got."""

    project: Project
    outcome: Outcome
    selection: Selection
    github: GitHub | None = None
    start: datetime | None = None
    labels: LabelStore | None = None
    remembered: Progress = field(default_factory=Progress)  # in the cache


def notify(wiring: Wiring, trigger: Trigger, run: Run) -> tuple[Message | None, Outcome]:
    """The message, and what went wrong with it."""
    settings, project, outcome = wiring.settings, run.project, run.outcome
    if not settings.slack_webhook_url:
        return None, Outcome()
    firing, faults = _firing(wiring, trigger, project), Outcome()
    digest = own_digest(outcome.records, project, only_alerts=bool(trigger.numbers))
    try:
        if run.github and run.start:
            # A red run may not save the cache, so that an outage would repeat the lists every time.
            last_standing = None if outcome.failed else run.remembered.standing_told
            reader = DigestReader(run.github, project, outcome.records, wiring.dry_run, last_standing)
            digest = (
                reader.after_single_run()
                if trigger.numbers
                else reader.after_sweep(run.selection.surveyed, firing, run.start)
            )
    except (RetryLater, StopRun) as error:
        faults = Outcome(errors=(str(error),), warnings=("The Slack message holds only what this run did.",))
    complete = faults == Outcome() and run.github is not None
    troubles = outcome + faults if _tells_troubles(wiring, trigger, run, firing) else Outcome()
    message = compose(digest, troubles, project.repository, settings.run_url, project.config.slack_id)
    if not message or wiring.dry_run:
        return message, faults
    try:
        slack.post(settings.slack_webhook_url, slack.blocks_of(message, wiring.hide), wiring.deadline)
    except RetryLater as error:
        return message, faults + Outcome(errors=(str(error),))
    if firing and digest.is_daily:
        run.remembered.standing_told = firing.at
    if run.labels and firing and complete and (digest.counted or digest.changed or digest.newer):
        try:
            run.labels.save_digest_time(firing.at, wiring.deadline.clock.now())
        except (RetryLater, StopRun) as error:
            faults += Outcome(
                warnings=(f"The digest's time was not saved, so the next may repeat it. {error}",)
            )
    return message, faults


def _firing(wiring: Wiring, trigger: Trigger, project: Project) -> Firing | None:
    now = wiring.deadline.started
    if trigger.kind == "schedule":
        return last_firing(trigger.cron, project.repository.workflow, now)
    return Firing(now - DAY, now, asked_for=True) if wiring.settings.digest and not trigger.numbers else None


def _tells_troubles(wiring: Wiring, trigger: Trigger, run: Run, firing: Firing | None) -> bool:
    """A run from the button tells them all. A schedule tells new ones at once, and repeated ones daily."""
    if trigger.numbers or not firing:
        return not trigger.numbers and wiring.settings.run_url is not None
    stuck = [run.selection.surveyed.get(number) for number in (*run.outcome.failures, *run.outcome.left)]
    is_new = bool(stuck) and all(each and each.created_at >= firing.previous - SETTLING for each in stuck)
    return firing.first_of_day or is_new

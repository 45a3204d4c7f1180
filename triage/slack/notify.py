"""Tells Slack what a run found, or shows in a dry run what it would tell."""

from dataclasses import dataclass, field
from datetime import datetime

from triage.github.labels import LabelStore
from triage.github.reader import GitHub
from triage.model.errors import RetryNextRun, StopRun
from triage.project.project import Project
from triage.project.workflow import DAY, ScheduledRun, last_scheduled_run
from triage.run.cache import CacheState
from triage.run.context import Context
from triage.run.outcome import Outcome
from triage.run.select import SETTLING, Selection, Trigger
from triage.slack import webhook as slack
from triage.slack.digest import Message, compose
from triage.slack.reader import DigestReader, own_digest


@dataclass(frozen=True)
class Run:
    """What a run has to tell, as far as it got."""

    project: Project
    outcome: Outcome
    selection: Selection
    github: GitHub | None = None
    start: datetime | None = None
    labels: LabelStore | None = None
    remembered: CacheState = field(default_factory=CacheState)  # in the cache


def notify(context: Context, trigger: Trigger, run: Run) -> tuple[Message | None, Outcome]:
    """The message, and what went wrong with it."""
    settings, project, outcome = context.settings, run.project, run.outcome
    if not settings.slack_webhook_url:
        return None, Outcome()
    firing, faults = _firing(context, trigger, project), Outcome()
    digest = own_digest(outcome.records, project, only_alerts=bool(trigger.numbers))
    try:
        if run.github and run.start:
            # A red run may not save the cache, so that an outage would repeat the lists every time.
            last_standing = None if outcome.failed else run.remembered.standing_told
            reader = DigestReader(run.github, project, outcome.records, context.dry_run, last_standing)
            digest = (
                reader.after_single_run()
                if trigger.numbers
                else reader.after_sweep(run.selection.surveyed, firing, run.start)
            )
    except (RetryNextRun, StopRun) as error:
        faults = Outcome(errors=(str(error),), warnings=("The Slack message holds only what this run did.",))
    complete = faults == Outcome() and run.github is not None
    troubles = outcome + faults if _tells_troubles(context, trigger, run, firing) else Outcome()
    message = compose(digest, troubles, project.repository, settings.run_url, project.config.slack_id)
    if not message or context.dry_run:
        return message, faults
    try:
        slack.post(settings.slack_webhook_url, slack.blocks_of(message, context.hide), context.deadline)
    except RetryNextRun as error:
        return message, faults + Outcome(errors=(str(error),))
    if firing and digest.is_daily:
        run.remembered.standing_told = firing.at
    if run.labels and firing and complete and (digest.counted or digest.changed or digest.newer):
        try:
            run.labels.save_digest_time(firing.at, context.deadline.clock.now())
        except (RetryNextRun, StopRun) as error:
            faults += Outcome(
                warnings=(f"The digest's time was not saved, so the next may repeat it. {error}",)
            )
    return message, faults


def _firing(context: Context, trigger: Trigger, project: Project) -> ScheduledRun | None:
    now = context.deadline.started
    if trigger.kind == "schedule":
        return last_scheduled_run(trigger.cron, project.repository.workflow, now)
    return (
        ScheduledRun(now - DAY, now, asked_for=True)
        if context.settings.digest and not trigger.numbers
        else None
    )


def _tells_troubles(context: Context, trigger: Trigger, run: Run, firing: ScheduledRun | None) -> bool:
    """A run from the button tells them all. A schedule tells new ones at once, and repeated ones daily."""
    if trigger.numbers or not firing:
        return not trigger.numbers and context.settings.run_url is not None
    stuck = [run.selection.surveyed.get(number) for number in (*run.outcome.failures, *run.outcome.left)]
    is_new = bool(stuck) and all(each and each.created_at >= firing.previous - SETTLING for each in stuck)
    return firing.first_of_day or is_new

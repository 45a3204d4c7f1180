"""Tells Slack what a run found, or shows in a dry run what it would tell."""

from triage.model.errors import RetryNextRun, StopRun
from triage.project.workflow import DAY, ScheduledRun, last_scheduled_run
from triage.run.command import FinishedRun
from triage.run.context import Context
from triage.run.outcome import Outcome
from triage.run.select import SETTLING, Trigger
from triage.slack import webhook
from triage.slack.digest import Digest, compose, preview
from triage.slack.reader import DigestReader, digest_of_records
from triage.text.document import Block


def notify(context: Context, trigger: Trigger, run: FinishedRun) -> tuple[list[Block], Outcome]:
    """Posts the message. Returns its preview in a dry run, and what went wrong."""
    settings, project = context.settings, run.project
    if not settings.slack_webhook_url:
        return [], Outcome()
    scheduled, faults = _scheduled_run(context, trigger, run), Outcome()
    whole_digest = None
    try:
        whole_digest = _read_digest(context, trigger, run, scheduled)
    except (RetryNextRun, StopRun) as error:
        faults = Outcome(errors=(str(error),), warnings=("The Slack message holds only what this run did.",))
    only_alerts = bool(trigger.numbers)
    digest = whole_digest or digest_of_records(run.outcome.records, project, only_alerts=only_alerts)
    troubles = run.outcome + faults if _tells_troubles(context, trigger, run, scheduled) else Outcome()
    message = compose(digest, troubles, project.repository, settings.run_url, project.config.slack_id)
    if not message:
        return [], faults
    if context.dry_run:
        return preview(message), faults
    try:
        webhook.post(
            settings.slack_webhook_url, webhook.payload_of(message, context.console.hide), context.deadline
        )
    except RetryNextRun as error:
        return [], faults + Outcome(errors=(str(error),))
    if scheduled and whole_digest:
        faults += _save_digest_time(context, run, scheduled, whole_digest)
    return [], faults


def _read_digest(
    context: Context, trigger: Trigger, run: FinishedRun, scheduled: ScheduledRun | None
) -> Digest | None:
    """Reads the digest from GitHub, so that it holds other runs' work too. None if it was never reached."""
    if not (run.github and run.selection):
        return None
    # A red run may not save the cache, so that an outage would repeat the daily lists every time.
    last_daily = None if run.outcome.failed else run.cache_state.daily_digest_at
    reader = DigestReader(run.github, run.project, run.outcome.records, context.dry_run, last_daily)
    if trigger.numbers:
        return reader.after_single_run()
    return reader.after_sweep(run.selection.surveyed, scheduled, run.selection.scope.start)


def _save_digest_time(context: Context, run: FinishedRun, scheduled: ScheduledRun, digest: Digest) -> Outcome:
    if digest.is_daily:
        run.cache_state.daily_digest_at = scheduled.at
    if run.labels and (digest.counted or digest.changed or digest.newer):
        try:
            run.labels.save_digest_time(scheduled.at, context.deadline.clock.now())
        except (RetryNextRun, StopRun) as error:
            return Outcome(warnings=(f"The digest's time was not saved, so the next may repeat it. {error}",))
    return Outcome()


def _scheduled_run(context: Context, trigger: Trigger, run: FinishedRun) -> ScheduledRun | None:
    """Returns the span of time that the digest covers. None if the run tells only its own work."""
    now = context.deadline.started
    if trigger.kind == "schedule":
        return last_scheduled_run(trigger.cron, run.project.repository.workflow, now)
    if context.settings.digest and not trigger.numbers:
        return ScheduledRun(now - DAY, now, asked_for=True)
    return None


def _tells_troubles(
    context: Context, trigger: Trigger, run: FinishedRun, scheduled: ScheduledRun | None
) -> bool:
    """Returns whether Slack hears of failures: all from the button; from a schedule, repeated ones daily."""
    if trigger.numbers:
        return False
    if not scheduled:
        return context.settings.run_url is not None
    surveyed = run.selection.surveyed if run.selection else {}
    unfinished = [surveyed.get(number) for number in (*run.outcome.failures, *run.outcome.left)]
    are_new = all(each and each.created_at >= scheduled.previous - SETTLING for each in unfinished)
    return scheduled.first_of_day or (bool(unfinished) and are_new)

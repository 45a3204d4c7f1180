"""Tells Slack what a run found, or shows in a dry run what it would tell."""

from datetime import timedelta

from triage.model.errors import RetryNextRun, StopRun
from triage.project.workflow import DAY, ScheduledRun, last_scheduled_run
from triage.rules.authorship import Actor
from triage.run.command import FinishedRun
from triage.run.context import Context
from triage.run.outcome import Outcome
from triage.run.select import SETTLING, Trigger
from triage.slack import webhook
from triage.slack.digest import Composer, Digest
from triage.slack.message import preview
from triage.slack.reader import DigestReader
from triage.text.document import Block

JUST_SET = timedelta(minutes=30)  # a run may wait this long for a runner


def notify(context: Context, trigger: Trigger, run: FinishedRun) -> tuple[list[Block], Outcome]:
    """Posts a message to each channel that has news. Returns a dry run's previews, and what went wrong."""
    settings = context.settings
    if not (settings.slack_webhook_url or settings.slack_team_webhooks):
        return [], Outcome()
    scheduled = _scheduled_run(context, trigger, run)
    digest, faults = _read_digest(context, trigger, run, scheduled)
    troubles = run.outcome + faults if _tells_troubles(context, trigger, run, scheduled) else Outcome()
    composer = Composer(run.project, run.now or context.deadline.clock.now(), settings.run_url)
    channels = [("Slack", settings.slack_webhook_url, composer.compose(digest, troubles))]
    for team, url in settings.slack_team_webhooks.items():
        channels.append((f"The channel of {team}", url, composer.compose(digest.for_team(team), Outcome())))

    previews: list[Block] = []
    delivered = []
    for channel, address, message in channels:
        if address and message and context.dry_run:
            previews.append(preview(message, channel))
        elif address and message:
            try:
                webhook.post(address, webhook.payload_of(message, context.console.hide), context.deadline)
                delivered.append(address)
            except RetryNextRun as error:
                faults += Outcome(errors=(str(error) if channel == "Slack" else f"{channel}: {error}",))
    # If the main channel has missed this digest, the next must make up for it.
    has_arrived = settings.slack_webhook_url in delivered or (delivered and not settings.slack_webhook_url)
    if scheduled and has_arrived and digest.is_worth_sending and not faults.warnings:
        faults += _save_digest_time(context, run, scheduled)
    return previews, faults


def _read_digest(
    context: Context, trigger: Trigger, run: FinishedRun, scheduled: ScheduledRun | None
) -> tuple[Digest, Outcome]:
    """Returns the digest, and what went wrong. If GitHub fails, it still holds this run's own work."""
    if not (run.selection and run.now):
        return Digest(), Outcome()
    reader = DigestReader(run, run.selection, run.now, list(context.settings.slack_team_webhooks))
    started = min(context.deadline.started, run.now)
    try:
        if trigger.numbers:
            return reader.alerts(_new_p0s(trigger, run)), Outcome()
        if scheduled and run.github:
            return reader.since_last_digest(scheduled), Outcome()
        return reader.own_work(started), Outcome()
    except (RetryNextRun, StopRun) as error:
        reader.stop_reading()
        digest = reader.alerts(_new_p0s(trigger, run)) if trigger.numbers else reader.own_work(started)
        warning = "The Slack message holds only what this run did."
        return digest, Outcome(errors=(str(error),), warnings=(warning,))


def _new_p0s(trigger: Trigger, run: FinishedRun) -> list[int]:
    """Returns the issue of this run's event, if that event is someone else's making it a p0."""
    assert run.selection and run.now
    history = run.selection.histories.get(trigger.numbers[0])
    if not history or history.priority != "p0" or not history.snapshot.is_open:
        return []
    if not history.marked and history.issue.created_at >= run.selection.scope.start:
        return []  # its first triage alerts
    if trigger.added_label:
        is_p0 = run.project.labels.as_priority(trigger.added_label) == "p0"
        is_news = is_p0 and history.set_by("labeled", trigger.added_label) is not Actor.THE_ACTION
    else:
        set_lately = [event for event in history.events("prioritised") if event.at > run.now - JUST_SET]
        is_news = trigger.sets_a_field and any(
            history.actor(e) is not Actor.THE_ACTION for e in set_lately[-1:]
        )
    return [history.issue.number] if is_news else []


def _save_digest_time(context: Context, run: FinishedRun, scheduled: ScheduledRun) -> Outcome:
    try:
        if run.labels:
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

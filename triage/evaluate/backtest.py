"""Replays a tracker's history, in order, through the same steps as a live run."""

from __future__ import annotations

from triage.evaluate.backtest_report import score_report
from triage.evaluate.download import download
from triage.judge.claude import prices
from triage.judge.claude.bulk import Voice
from triage.model.errors import FixInput
from triage.replay.format import read_tracker
from triage.rules.states import Scope
from triage.run.context import Context
from triage.run.index_loader import FileIndexLoader
from triage.run.outcome import Outcome, record_fields
from triage.run.paying import bulk_sender, stop_if_spent
from triage.run.reread import history_of
from triage.run.result import Result
from triage.run.rounds import in_rounds
from triage.run.scheduler import schedule
from triage.text.escaping import plural

POINTS_RESERVE = 400  # a download in Actions leaves these for the fixes, and for other workflows


def backtest(context: Context, voice: Voice) -> Result:
    settings = context.settings
    if settings.provider != "local" and not settings.last:
        raise FixInput("A backtest with Claude costs money, so it needs --last N. --provider local is free.")
    settings.require_model_access()
    source = None if context.files.issues else context.github()
    if source:

        def affordable() -> bool:
            return context.deadline.within(1 / 3) and source.has_points(POINTS_RESERVE)

        file, total = download(source, context.project(source.repository), affordable, context.progress)
        if not file.issues:
            raise FixInput(f"{source.repository.name} has no issues to replay.")
        if len(file.issues) < total:
            context.warn(
                f"Only the {len(file.issues):,} most recently updated of {total:,} issues were read."
            )
    else:
        assert context.files.issues
        file = read_tracker(context.files.issues)

    numbers = [issue.number for issue in file.issues[-(settings.last or 0) :]]
    tracker, repository = context.replay(file, numbers, source)
    project = context.project(repository)
    bulk = bulk_sender(context, voice, batched=True) if settings.batch and not context.local else None
    if not (context.local or bulk):
        cost = prices.estimate(settings.model, settings.duplicate_model, len(numbers))
        price = (
            "an unknown amount: no price is on file for the model" if cost is None else f"about ${cost:.2f}"
        )
        voice.confirm(f"Replaying {plural(len(numbers), 'issue')} with {settings.model} will cost {price}.")
    scope = Scope(file.issues[0].created_at, file.issues[0].created_at, named=True)
    assessor = context.assessor(
        tracker, project, FileIndexLoader(file.issues), file.issues[-len(numbers) :], bulk
    )
    steps = context.steps(assessor, scope, replay=True)
    work = {
        number: steps.triage(history_of(found, project, tracker, scope))
        for number, found in tracker.read(numbers).items()
    }
    if bulk:
        work = in_rounds(work, bulk.flush, lambda: stop_if_spent(context, tracker), context.progress)
    with context.progress("Replaying") as advance:
        outcome = context.outcome(
            schedule(work, context.deadline, tracker.has_points, advance), Outcome(dry_run=True)
        )
    return Result(
        outcome,
        lambda: score_report(file, outcome, project, context.local),
        map(record_fields, outcome.records),
    )

"""Replays a tracker's history, in order, through the same steps as a live run."""

from __future__ import annotations

from triage.commands.paying import bulk_sender, stop_if_spent
from triage.commands.result import Result
from triage.commands.score import score_report
from triage.commands.wiring import Wiring
from triage.core.errors import FixInput
from triage.core.outcome import Outcome
from triage.flow.archive import FileArchive
from triage.flow.download import download
from triage.flow.refresh import history_of
from triage.flow.rounds import in_rounds
from triage.flow.scheduler import schedule
from triage.judges.claude import prices
from triage.judges.claude.bulk import Voice
from triage.policy.states import Scope
from triage.report.text import plural, record_fields
from triage.tracker.file.format import read_tracker

POINTS_RESERVE = 400  # a download in Actions leaves these for the fixes, and for other workflows


def backtest(wiring: Wiring, voice: Voice) -> Result:
    settings = wiring.settings
    if settings.provider != "local" and not settings.last:
        raise FixInput("A backtest with Claude costs money, so it needs --last N. --provider local is free.")
    settings.require_model_access()
    source = None if wiring.files.issues else wiring.github()
    if source:

        def affordable() -> bool:
            return wiring.deadline.within(1 / 3) and source.has_points(POINTS_RESERVE)

        file, total = download(source, wiring.project(source.repository), affordable, wiring.progress)
        if not file.issues:
            raise FixInput(f"{source.repository.name} has no issues to replay.")
        if len(file.issues) < total:
            wiring.warn(f"Only the {len(file.issues):,} most recently updated of {total:,} issues were read.")
    else:
        assert wiring.files.issues
        file = read_tracker(wiring.files.issues)

    numbers = [issue.number for issue in file.issues[-(settings.last or 0) :]]
    tracker, repository = wiring.replay(file, numbers, source)
    project = wiring.project(repository)
    bulk = bulk_sender(wiring, voice, batched=True) if settings.batch and not wiring.local else None
    if not (wiring.local or bulk):
        cost = prices.estimate(settings.model, settings.duplicate_model, len(numbers))
        price = (
            "an unknown amount: no price is on file for the model" if cost is None else f"about ${cost:.2f}"
        )
        voice.confirm(f"Replaying {plural(len(numbers), 'issue')} with {settings.model} will cost {price}.")
    scope = Scope(file.issues[0].created_at, file.issues[0].created_at, named=True)
    assessor = wiring.assessor(tracker, project, FileArchive(file.issues), file.issues[-len(numbers) :], bulk)
    steps = wiring.steps(assessor, scope, replay=True)
    work = {
        number: steps.triage(history_of(found, project, tracker, scope))
        for number, found in tracker.read(numbers).items()
    }
    if bulk:
        work = in_rounds(work, bulk.flush, lambda: stop_if_spent(wiring, tracker), wiring.progress)
    with wiring.progress("Replaying") as advance:
        outcome = wiring.outcome(
            schedule(work, wiring.deadline, tracker.has_points, advance), Outcome(dry_run=True)
        )
    return Result(
        outcome,
        lambda: score_report(file, outcome, project, wiring.local),
        map(record_fields, outcome.records),
    )

"""Replays a tracker's history, in order, through the same pipeline as a live run."""

from __future__ import annotations

from collections.abc import Callable

from triage.commands.wiring import Workbench
from triage.core.errors import FixInput
from triage.core.history import History
from triage.flow.recent import RecentCloses
from triage.judges.claude import prices
from triage.report.backtest import score_report
from triage.report.document import Block
from triage.report.text import plural
from triage.tracker.file.format import read_tracker

POINTS_RESERVE = 400  # a download in Actions leaves these for the fixes, and for other workflows


def backtest(bench: Workbench, confirm: Callable[[str], None]) -> Callable[[], list[Block]]:
    """Leaves the records in the outcome, and returns what scores them. `confirm` is shown the cost first."""
    settings = bench.settings
    if settings.provider != "local" and not settings.last:
        raise FixInput("A backtest with Claude costs money, so it needs --last N. --provider local is free.")
    settings.require_model_access()
    source = None if bench.files.issues else bench.github()
    if source:
        from triage.flow.download import download

        def affordable() -> bool:
            return bench.deadline.within(1 / 3) and source.has_points(POINTS_RESERVE)

        file, total = download(source, bench.rules(source), affordable, bench.progress)
        if not file.issues:
            raise FixInput(f"{source.repository.name} has no issues to replay.")
        if len(file.issues) < total:
            bench.warn(f"Only the {len(file.issues):,} most recently updated of {total:,} issues were read.")
    else:
        assert bench.files.issues
        file = read_tracker(bench.files.issues)

    numbers = [issue.number for issue in file.issues[-(settings.last or 0) :]]
    tracker = bench.offline(file, numbers, source)
    rules = bench.rules(tracker)
    if settings.provider != "local":
        cost = prices.estimate(settings.model, settings.duplicate_model, len(numbers))
        price = (
            "an unknown amount: no price is on file for the model" if cost is None else f"about ${cost:.2f}"
        )
        confirm(f"Replaying {plural(len(numbers), 'issue')} with {settings.model} will cost {price}.")
    pipeline = bench.pipeline(tracker, tracker, rules, file.issues[0].created_at, many=True)
    pipeline.named, pipeline.closes = True, RecentCloses(tracker, rules, replay=True)
    bench.outcome.dry_run = True
    with bench.progress("Replaying") as advance:
        pipeline.run([History(snapshot, rules) for snapshot in tracker.read(numbers).values()], advance)
    return lambda: score_report(
        file, bench.outcome, rules, pipeline.gatherer.codeowners, settings.provider == "local"
    )

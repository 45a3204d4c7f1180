"""`backtest`: replays a tracker's history, in order, through the same flow as a live run."""

from triage.evaluate.backtest_report import score_report
from triage.evaluate.download import download
from triage.github.reader import GitHub
from triage.model.errors import FixInput
from triage.replay.format import TrackerFile, read_tracker
from triage.rules.states import Scope
from triage.run.assess import Assessor
from triage.run.chunk import LARGE_CHUNK
from triage.run.context import Context
from triage.run.flow import Flow
from triage.run.index_loader import FileIndexLoader
from triage.run.judging import gatherer_for, judge_for_long_command
from triage.run.outcome import Outcome, record_fields
from triage.run.reread import Mode, Rereader, history_of
from triage.run.result import Result
from triage.run.write import IssueWriter

POINTS_RESERVE = 400  # a download in Actions leaves these for the fixes, and for other workflows


def backtest(context: Context) -> Result:
    settings, files = context.settings, context.files
    if not context.local and not settings.last:
        raise FixInput("A backtest with Claude costs money, so it needs --last N. --provider local is free.")
    settings.require_model_access()
    if files.issues:
        source, file = None, read_tracker(files.issues)
    else:
        source = context.github()
        file = _download(context, source)

    issues = file.issues[-settings.last :] if settings.last else file.issues
    numbers = [issue.number for issue in issues]
    tracker, repository = context.replay(file, numbers, source)
    project = context.project(repository)
    scope = Scope(start=file.issues[0].created_at, touched_since=file.issues[0].created_at, named=True)
    due = [history_of(found, project, tracker, scope) for found in tracker.read(numbers).values()]

    purpose = f"backtest {files.issues} {files.tree} {files.checkout}"
    judge = judge_for_long_command(context, project, due, purpose)
    assessor = Assessor(gatherer_for(context, tracker, project, FileIndexLoader(file.issues)), judge)
    rereader = Rereader(tracker, project, scope, context.deadline.clock, Mode.REPLAY)
    flow = Flow(assessor, IssueWriter(rereader, github=None), context.messages.meter)
    with context.progress("Replaying") as advance:
        replayed = flow.triage(due, LARGE_CHUNK, lambda: context.why_stop(tracker), advance)
    outcome = context.outcome(replayed, Outcome(dry_run=True))
    return Result(
        outcome,
        lambda: score_report(file, outcome, project, context.local),
        map(record_fields, outcome.records),
    )


def _download(context: Context, github: GitHub) -> TrackerFile:
    """Reads as much of the tracker as a third of the time and the rate limit allow."""

    def affordable() -> bool:
        return context.deadline.within(1 / 3) and github.has_points(POINTS_RESERVE)

    file, total = download(github, context.project(github.repository), affordable, context.progress)
    if not file.issues:
        raise FixInput(f"{github.repository.name} has no issues to replay.")
    if len(file.issues) < total:
        context.warn(f"Only the {len(file.issues):,} most recently updated of {total:,} issues were read.")
    return file

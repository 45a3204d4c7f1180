"""`backlog`: judges every open issue, writes nothing to GitHub, and makes a plan for a person to edit."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import timedelta
from pathlib import Path
from typing import Any, cast

from triage.backlog.assess import Hindsight, ReadOnce, look_back, quick_search, whole_search
from triage.backlog.later_fixes import LaterFixes
from triage.backlog.plan import BacklogPlan, PlanOrigin
from triage.backlog.plan_writer import sections, write_plan
from triage.backlog.propose import AssessedIssue, belongs_in_a_plan, propose
from triage.backlog.reading import read_histories
from triage.backlog.report import backlog_report
from triage.judge.claude.bulk import Bulk, Unfinished, Voice
from triage.model.clock import Deadline
from triage.model.errors import RetryNextRun, StopRun
from triage.model.issues import Issue
from triage.model.tracker import Tracker
from triage.project.project import Project
from triage.replay.format import read_tracker
from triage.run.context import Context
from triage.run.index_loader import Budget, FileIndexLoader, GitHubIndexLoader, IndexLoader
from triage.run.outcome import Outcome
from triage.run.paying import POINTS_RESERVE, bulk_sender, stop_if_spent
from triage.run.result import Result
from triage.run.rounds import in_rounds
from triage.run.scheduler import schedule


@dataclass(frozen=True)
class _Source:
    tracker: Tracker
    project: Project
    archive: IndexLoader
    fixes: LaterFixes
    open_issues: Sequence[Issue]
    origin: PlanOrigin


def backlog(context: Context, voice: Voice, go_on: str) -> tuple[Result, str | None]:
    """Also gives the plan, unless the run had to stop. `go_on` then tells the user what to do."""
    context.settings.require_model_access()
    bulk = None if context.local else bulk_sender(context, voice, context.settings.batch is not False)
    source = _from_file(context, context.files.issues) if context.files.issues else _from_github(context)
    repository, proposal, plan = source.project.repository, None, None
    try:
        proposal, read, outcome = _propose(context, source, bulk)
        plan = write_plan(proposal, source.origin, repository.url, read)
    except Unfinished as stop:
        outcome = Outcome(warnings=(f"{stop} {go_on}",))
    except (RetryNextRun, StopRun) as fault:
        outcome = Outcome(errors=(str(fault),), advice=(go_on,))
    outcome = context.outcome(outcome)
    return Result(outcome, lambda: backlog_report(outcome, repository, proposal), _rows(proposal)), plan


def _from_file(context: Context, path: Path) -> _Source:
    """A file does not say whose issues it holds, so `repo` names that. GitHub is not asked."""
    file, name = read_tracker(path), context.settings.repo
    tracker, repository = context.replay(file, ())
    if name:
        server = re.sub(r"(?<=//)api\.|(/api/v3)?/*$", "", context.settings.github_api_url)
        repository = replace(repository, name=name, url=f"{server}/{name}")
    times = [*file.updated.values(), *(issue.closed_at or issue.created_at for issue in file.issues)]
    open_issues = [issue for issue in file.issues if issue.is_open]
    times += [said.created_at for issue in open_issues for said in file.comments.get(issue.number, ())]
    origin = PlanOrigin(name, max(times) + timedelta(seconds=1), from_file=True)
    if context.local:
        archive, fixes = quick_search(file.issues)
    else:
        archive = FileIndexLoader(file.issues)
        fixes = whole_search(archive, tracker, open_issues)
    return _Source(tracker, context.project(repository), archive, fixes, open_issues, origin)


def _from_github(context: Context) -> _Source:
    cache, github = context.cache(save=True), context.github()
    origin = PlanOrigin(github.repository.name, github.now())
    project = context.project(github.repository, github)
    cache.claim(github.repository.id, github.now())
    budget = Budget(sys.maxsize, POINTS_RESERVE, Deadline(context.deadline.clock))
    archive = GitHubIndexLoader(github, cache, project, budget, context.progress)
    archive.update()
    issues = filter(None, map(archive.index.get, list(archive.index.slots)))
    open_issues = [issue for issue in issues if issue.is_open]
    return _Source(github, project, archive, whole_search(archive, github, open_issues), open_issues, origin)


def _propose(context: Context, source: _Source, bulk: Bulk | None) -> tuple[BacklogPlan, int, Outcome]:
    tracker = ReadOnce(source.tracker)
    oldest_first = [issue.number for issue in sorted(source.open_issues, key=lambda issue: issue.order)]
    everything = read_histories(
        context, cast(Tracker, tracker), source.project, oldest_first, "Reading the open issues"
    ).values()
    stop_if_spent(context, source.tracker)  # an index that is not whole has used up the points
    due = list(filter(belongs_in_a_plan, everything))[-(context.settings.last or 0) :]
    issues = [history.issue for history in due]
    assessor = context.assessor(cast(Tracker, tracker), source.project, source.archive, issues, bulk)
    unreadable = dict(source.tracker.unreadable)
    judge = Hindsight(assessor, tracker, source.fixes, bulk.kept.settle if bulk else lambda case: case)
    found: dict[int, AssessedIssue] = {}
    rest = in_rounds(
        {history.issue.number: look_back(judge, history, found) for history in due},
        bulk.flush if bulk else lambda: None,
        lambda: stop_if_spent(context, source.tracker),
        context.progress,
    )
    # All is done by now, so neither the time nor the rate limit is a reason to stop.
    outcome = schedule(rest, Deadline(context.deadline.clock), lambda _: True, lambda *_: None)
    outcome += Outcome(failures=unreadable)
    findings = [found[issue.number] for issue in issues if issue.number in found]
    return propose(findings, everything, outcome.failures, context.local), len(due), outcome


def _rows(proposal: BacklogPlan | None) -> Iterator[dict[str, Any]]:
    for offers in sections(proposal).values() if proposal else ():
        for offer in offers:
            facts = asdict(offer)
            ticked = bool(proposal and proposal.is_ticked(offer))
            yield {"step": type(offer.step).__name__.lower(), **facts.pop("step"), "ticked": ticked, **facts}

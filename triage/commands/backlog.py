"""`backlog`: judges every open issue, writes nothing to GitHub, and makes a plan for a person to edit."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import timedelta
from pathlib import Path
from typing import Any, cast

from triage.commands.paying import POINTS_RESERVE, bulk_sender, stop_if_spent
from triage.commands.reading import read_histories
from triage.commands.result import Result
from triage.commands.wiring import Wiring
from triage.core.backlog import Origin, Proposal
from triage.core.clock import Deadline
from triage.core.errors import RetryLater, StopRun
from triage.core.models import Issue
from triage.core.outcome import Outcome
from triage.core.project import Project
from triage.evidence.issues.later import LaterFixes
from triage.flow.archive import Archive, Budget, FileArchive, GitHubArchive
from triage.flow.backlog import (
    Hindsight,
    ReadOnce,
    look_back,
    quick_search,
    whole_search,
)
from triage.flow.rounds import in_rounds
from triage.flow.scheduler import schedule
from triage.judges.claude.bulk import Bulk, Unfinished, Voice
from triage.policy.backlog import Finding, belongs_in_a_plan, propose
from triage.report.backlog import backlog_report
from triage.report.plan import sections, write_plan
from triage.tracker.base import Tracker
from triage.tracker.file.format import read_tracker


@dataclass(frozen=True)
class _Source:
    tracker: Tracker
    project: Project
    archive: Archive
    fixes: LaterFixes
    open_issues: Sequence[Issue]
    origin: Origin


def backlog(wiring: Wiring, voice: Voice, go_on: str) -> tuple[Result, str | None]:
    """Also gives the plan, unless the run had to stop. `go_on` then tells the user what to do."""
    wiring.settings.require_model_access()
    bulk = None if wiring.local else bulk_sender(wiring, voice, wiring.settings.batch is not False)
    source = _from_file(wiring, wiring.files.issues) if wiring.files.issues else _from_github(wiring)
    repository, proposal, plan = source.project.repository, None, None
    try:
        proposal, read, outcome = _propose(wiring, source, bulk)
        plan = write_plan(proposal, source.origin, repository.url, read)
    except Unfinished as stop:
        outcome = Outcome(warnings=(f"{stop} {go_on}",))
    except (RetryLater, StopRun) as fault:
        outcome = Outcome(errors=(str(fault),), advice=(go_on,))
    outcome = wiring.outcome(outcome)
    return Result(outcome, lambda: backlog_report(outcome, repository, proposal), _rows(proposal)), plan


def _from_file(wiring: Wiring, path: Path) -> _Source:
    """A file does not say whose issues it holds, so `repo` names that. GitHub is not asked."""
    file, name = read_tracker(path), wiring.settings.repo
    tracker, repository = wiring.replay(file, ())
    if name:
        server = re.sub(r"(?<=//)api\.|(/api/v3)?/*$", "", wiring.settings.github_api_url)
        repository = replace(repository, name=name, url=f"{server}/{name}")
    times = [*file.updated.values(), *(issue.closed_at or issue.created_at for issue in file.issues)]
    open_issues = [issue for issue in file.issues if issue.is_open]
    times += [said.created_at for issue in open_issues for said in file.comments.get(issue.number, ())]
    origin = Origin(name, max(times) + timedelta(seconds=1), from_file=True)
    if wiring.local:
        archive, fixes = quick_search(file.issues)
    else:
        archive = FileArchive(file.issues)
        fixes = whole_search(archive, tracker, open_issues)
    return _Source(tracker, wiring.project(repository), archive, fixes, open_issues, origin)


def _from_github(wiring: Wiring) -> _Source:
    cache, github = wiring.cache(save=True), wiring.github()
    origin = Origin(github.repository.name, github.now())
    project = wiring.project(github.repository, github)
    cache.claim(github.repository.id, github.now())
    budget = Budget(sys.maxsize, POINTS_RESERVE, Deadline(wiring.deadline.clock))
    archive = GitHubArchive(github, cache, project, budget, wiring.progress)
    archive.update()
    issues = filter(None, map(archive.index.get, list(archive.index.slots)))
    open_issues = [issue for issue in issues if issue.is_open]
    return _Source(github, project, archive, whole_search(archive, github, open_issues), open_issues, origin)


def _propose(wiring: Wiring, source: _Source, bulk: Bulk | None) -> tuple[Proposal, int, Outcome]:
    tracker = ReadOnce(source.tracker)
    oldest_first = [issue.number for issue in sorted(source.open_issues, key=lambda issue: issue.order)]
    everything = read_histories(
        wiring, cast(Tracker, tracker), source.project, oldest_first, "Reading the open issues"
    ).values()
    stop_if_spent(wiring, source.tracker)  # an index that is not whole has used up the points
    due = list(filter(belongs_in_a_plan, everything))[-(wiring.settings.last or 0) :]
    issues = [history.issue for history in due]
    assessor = wiring.assessor(cast(Tracker, tracker), source.project, source.archive, issues, bulk)
    unreadable = dict(source.tracker.unreadable)
    judge = Hindsight(assessor, tracker, source.fixes, bulk.kept.settle if bulk else lambda case: case)
    found: dict[int, Finding] = {}
    rest = in_rounds(
        {history.issue.number: look_back(judge, history, found) for history in due},
        bulk.flush if bulk else lambda: None,
        lambda: stop_if_spent(wiring, source.tracker),
        wiring.progress,
    )
    # All is done by now, so neither the time nor the rate limit is a reason to stop.
    outcome = schedule(rest, Deadline(wiring.deadline.clock), lambda _: True, lambda *_: None)
    outcome += Outcome(failures=unreadable)
    findings = [found[issue.number] for issue in issues if issue.number in found]
    return propose(findings, everything, outcome.failures, wiring.local), len(due), outcome


def _rows(proposal: Proposal | None) -> Iterator[dict[str, Any]]:
    for offers in sections(proposal).values() if proposal else ():
        for offer in offers:
            facts = asdict(offer)
            ticked = bool(proposal and proposal.is_ticked(offer))
            yield {"step": type(offer.step).__name__.lower(), **facts.pop("step"), "ticked": ticked, **facts}

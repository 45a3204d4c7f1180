"""Opens what a backlog plan is made from: a repository on GitHub, or a tracker file."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

from triage.backlog.later_fixes import LaterFixes
from triage.backlog.plan import PlanOrigin
from triage.model.clock import Deadline
from triage.model.issues import Issue
from triage.model.tracker import Tracker
from triage.project.project import Project
from triage.replay.format import read_tracker
from triage.run.context import LAST_POINTS, Context
from triage.run.index_loader import FileIndexLoader, GitHubIndexLoader, IndexLoader, ReadingBudget
from triage.search.issues.index import IssueIndex

_SECOND = timedelta(seconds=1)
PREVIEW_SAMPLE = 300  # closed issues, to learn the labels from
PREVIEW_FLOOR = 0.35  # the share of an issue's terms that a later fix must have


@dataclass(frozen=True, kw_only=True)
class BacklogSource:
    tracker: Tracker
    project: Project
    loader: IndexLoader
    later_fixes: LaterFixes
    open_issues: Sequence[Issue]  # oldest first
    origin: PlanOrigin


def source_from_file(context: Context, path: Path) -> BacklogSource:
    """Reads a tracker file. It does not say whose issues it holds, so `repo` may. GitHub is not asked."""
    file, name = read_tracker(path), context.settings.repo
    tracker, repository = context.replay(file, ())
    if name:
        server = re.sub(r"(?<=//)api\.|(/api/v3)?/*$", "", context.settings.github_api_url)
        repository = replace(repository, name=name, url=f"{server}/{name}")
    open_issues = [issue for issue in file.issues if issue.is_open]
    times = [*file.updated.values(), *(issue.closed_at or issue.created_at for issue in file.issues)]
    times += [said.created_at for issue in open_issues for said in file.comments.get(issue.number, ())]
    after_all = tracker.now() + _SECOND
    if context.local:
        loader = FileIndexLoader(_preview_sample(file.issues))
        fixed = IssueIndex()
        fixed.add(issue for issue in file.issues if issue.fixed)
        later_fixes = LaterFixes(fixed, after_all, PREVIEW_FLOOR)
    else:
        loader = FileIndexLoader(file.issues)
        loader.index.add(file.issues)
        later_fixes = LaterFixes(loader.index, after_all)
    return BacklogSource(
        tracker=tracker,
        project=context.project(repository),
        loader=loader,
        later_fixes=later_fixes,
        open_issues=open_issues,
        origin=PlanOrigin(name, max(times) + _SECOND, from_file=True),
    )


def _preview_sample(issues: Sequence[Issue]) -> list[Issue]:
    """Returns the open issues, their duplicates and a few others. A preview's time goes into embedding."""
    still_open = {issue.number for issue in issues if issue.is_open}
    labelled = [issue.number for issue in issues if issue.labels and not issue.is_open]
    wanted = still_open.union(labelled[:: len(labelled) // PREVIEW_SAMPLE + 1])
    return [issue for issue in issues if issue.number in wanted or issue.duplicate_of in still_open]


def source_from_github(context: Context) -> BacklogSource:
    """Reads the whole tracker into the index, unless the rate limit runs out."""
    cache, github = context.index_cache(save=True), context.github()
    origin = PlanOrigin(github.repository.name, github.now())
    project = context.project(github.repository, github)
    cache.claim(github.repository.id, github.now())
    budget = ReadingBudget(pages=sys.maxsize, reserve=LAST_POINTS, deadline=Deadline(context.deadline.clock))
    loader = GitHubIndexLoader(github, cache, project, budget, context.progress)
    loader.update()
    issues = filter(None, map(loader.index.get, list(loader.index.slots)))
    return BacklogSource(
        tracker=github,
        project=project,
        loader=loader,
        later_fixes=LaterFixes(loader.index, github.now() + _SECOND),
        open_issues=sorted((issue for issue in issues if issue.is_open), key=lambda issue: issue.order),
        origin=origin,
    )

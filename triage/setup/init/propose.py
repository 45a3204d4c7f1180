"""What `init` proposes, from a repository's labels and its newest issues."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from triage.model.timeline import FullIssue
from triage.project.project import Project
from triage.setup.init import labels
from triage.setup.init.proposal import ProposedConfig

MONTH = timedelta(days=365 / 12)
RATE_COUNTED_OVER = timedelta(days=90)


def propose(
    project: Project, issues: Sequence[FullIssue], teams: Mapping[str, Sequence[str]]
) -> ProposedConfig:
    types, levels = labels.native_types(project, issues), labels.native_priority(project, issues)
    return ProposedConfig(
        issues_read=len(issues),
        roles=labels.roles(project, issues, {**types, **levels}),
        native_types=types,
        native_priority=levels,
        topics=labels.topics(project, issues),
        teams=teams,
        has_owners=bool(project.codeowners.rules),
        robots=project.config.robots,
        replies=labels.replies(project, issues),
    )


def issues_a_month(issues: Sequence[FullIssue], are_all: bool, now: datetime) -> float:
    """Over the last 90 days, or as much of them as `issues` cover. A new tracker counts as a month old."""
    ages = [now - each.issue.created_at for each in issues]
    shortest = MONTH if are_all else timedelta(hours=1)
    span = min(max([*ages, shortest]), RATE_COUNTED_OVER)
    return sum(age <= span for age in ages) * (MONTH / span)

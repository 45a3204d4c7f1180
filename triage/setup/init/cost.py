"""Estimates what a month of triage costs, from the rate of new issues."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from triage.model.timeline import FullIssue
from triage.text.escaping import plural

MONTH = timedelta(days=365 / 12)
RATE_COUNTED_OVER = timedelta(days=90)


def issues_a_month(issues: Sequence[FullIssue], are_all: bool, now: datetime) -> float:
    """Returns the rate of new issues over the last 90 days, or as much of them as `issues` cover.

    `are_all` says that the repository has no other issues. It then counts as at least a month old.
    """
    ages = [now - each.issue.created_at for each in issues]
    shortest = MONTH if are_all else timedelta(hours=1)
    span = min(max([*ages, shortest]), RATE_COUNTED_OVER)
    within_span = [age for age in ages if age <= span]
    return len(within_span) * (MONTH / span)


def cost_sentence(rate: float, dollars_an_issue: float | None) -> str:
    """Returns the sentence that gives a month's new issues and their cost."""
    issues = f"about {plural(round(rate), 'new issue')}" if rate >= 1 else "under one new issue"
    if dollars_an_issue is None:
        return f"Expect {issues} a month. The model's price is not known."
    dollars = dollars_an_issue * rate
    cost = f"about ${dollars:,.2f}" if dollars >= 0.01 else "under a cent"
    return f"Expect {issues} a month, which costs {cost} at Claude's list prices."

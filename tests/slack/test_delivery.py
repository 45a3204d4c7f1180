"""A p0 reaches Slack whatever else fails, and a message that did not arrive turns the run red."""

import re

import pytest

from tests.harness import OUTAGE
from tests.standins.runner import schedule
from tests.standins.server import Reply


@pytest.mark.parametrize("fault", [Reply(502, "Bad gateway"), Reply(429, {}, {"retry-after": 3000})])
def test_a_p0_reaches_slack_even_if_the_digest_cannot_be_read(repo, fault):
    repo.world.create_label("p1")  # so that the digest has a list to read
    issue = repo.outage()
    repo.github.intercept = lambda request: fault if "auto-triaged" in issue.labels else None
    assert repo.run(schedule()).status == 1
    assert OUTAGE in repo.told["Now"]
    assert repo.slack.messages[0]["text"].endswith("1 issue triaged, triage failed")


def test_a_p0_whose_alert_failed_is_in_the_next_digest(repo):
    repo.slack.intercept = lambda request: Reply(503, "unavailable")
    assert repo.triage(repo.outage(minutes=0)).status == 1
    repo.slack.intercept = lambda request: None
    repo.morning(days=3)
    assert OUTAGE in repo.told["Now"]


def test_the_digest_lists_every_open_p0_whatever_its_age_and_whoever_set_it(repo):
    repo.world.priorities = ["Urgent", "High", "Medium", "Low"]
    labelled, by_field, fixed = (
        repo.world.open(title, days=400) for title in ("Labelled", "By field", "Fixed")
    )
    for issue in (labelled, fixed):
        repo.world.label(issue, "P0", at=issue.created_at)
    repo.world.set_priority(by_field, "Urgent"), repo.world.close(fixed)
    repo.morning(days=3)
    assert re.findall(r"\|#(\d+)>", repo.told["Now"]) == ["1", "2"]
    assert (labelled.labels, by_field.labels) == (["P0"], [])


def test_only_ok_is_delivery(repo):
    repo.crash()
    step = repo.sweep(slack_webhook_url=f"{repo.slack.url}/services/T000/mistyped-secret")
    assert step.status == 1 and "web page" in step.errors[0]

"""Slack as a team's work list: alerts at once, the rest in the morning, and silence otherwise."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.harness import OUTAGE, P0
from tests.standins.claude import failure
from tests.standins.runner import schedule
from tests.standins.slack import text_of
from triage.slack.bursts import find_bursts

HOURLY = schedule("0 * * * *")


def test_a_burst_alerts_at_the_third_and_the_tenth_report_and_goes_to_one_person(repo):
    repo.installed()
    alerted, issues = [], []
    for report in range(1, 13):
        repo.clock.advance(minutes=5)
        issues.append(repo.hang(minutes=0, author=f"reporter-{report}"))
        before = len(repo.slack.messages)
        repo.triage(issues[-1])
        alerted += [report] * (len(repo.slack.messages) - before)
    assert alerted == [3, 10] and {login for issue in issues for login in issue.assignees} == {"bo"}
    assert re.search(r"\|#1> Downloads hang .* · 10 reports in a day · \d+ min · bo", repo.told["Now"])
    repo.morning()
    assert "12 reports" in repo.told["Now"]


@given(st.lists(st.integers(0, 1400), min_size=1, max_size=25), st.randoms())
def test_reports_within_a_day_alert_exactly_twice_however_they_are_chained(minutes, dice):
    start = datetime(2027, 1, 5, tzinfo=UTC)
    opened = {number: start + timedelta(minutes=at) for number, at in enumerate(sorted(minutes), 1)}
    originals, alerted = {}, []
    for number in list(opened)[1:]:
        originals[number] = dice.randrange(1, number)
        alerted += [(burst.first, burst.reports) for burst in find_bursts(opened, originals, [number])]
    assert alerted == [(1, size) for size in (3, 10) if size <= len(opened)]


def test_a_steady_trickle_of_reports_alerts_only_when_it_first_reaches_three_a_day():
    start = datetime(2027, 1, 5, tzinfo=UTC)
    opened = {number: start + timedelta(hours=10 * number) for number in range(1, 9)}
    originals = dict.fromkeys(range(2, 9), 1)
    assert [number for number in originals if find_bursts(opened, originals, [number])] == [3]


@pytest.mark.parametrize("config", ["", "priority: false"])
def test_copies_of_a_known_p0_are_no_new_p0_alert(repo, config):
    repo.installed(), repo.configure(config)
    for report in range(4):
        repo.clock.advance(minutes=5)
        repo.triage(repo.outage(minutes=0, author=f"reporter-{report}"))
    assert repo.headlines == ["new p0", "many reports of one problem"]


@pytest.mark.parametrize(("config", "labels"), [("", ["p1"]), ("priority: false", [])])
def test_an_outage_without_a_reproducer_stays_p1_and_alerts_once(repo, config, labels):
    repo.configure(f"{config}\nfallback-owner: ada\nslack-ids: {{ada: U012AB3CD}}")
    issue = repo.world.open("Charges", "All production charges fail.")
    repo.claude.verdicts["Charges"] = {"priority": "p1", "production_quote": "All production charges fail"}
    repo.triage(issue)
    repo.says(issue, "I have now also tried another card, another browser and another country, with no luck.")
    assert (issue.labels[1:-1], len(repo.claude.calls), repo.headlines) == (
        [*labels, "needs-triage", "possible-p0"],
        1,
        ["possible p0"],
    )
    assert repo.told["Now"].endswith("“All production charges fail” · 0 min · <@U012AB3CD>")


def hourly_for_two_days(repo, each_hour=lambda: None):
    repo.clock.time = repo.clock.now().replace(hour=0, minute=1) + timedelta(days=1)
    repo.slack.messages.clear()
    for _ in range(48):
        repo.run(HOURLY)
        each_hour()
        repo.clock.time = repo.clock.now().replace(minute=1) + timedelta(hours=1)


def open_an_issue_every_eight_hours(repo):
    if repo.clock.now().hour % 8 == 3:
        repo.world.open(f"At {repo.clock.now()}")


@pytest.mark.parametrize("busy", [False, True])
def test_an_open_p0_is_listed_once_a_day(repo, busy):
    repo.triage(repo.outage()), repo.morning(days=0)
    hourly_for_two_days(repo, lambda: busy and open_an_issue_every_eight_hours(repo))
    assert sum(OUTAGE in text_of(message) for message in repo.slack.messages) == 2


def test_without_a_p0_waiting_issues_are_listed_with_the_days_first_news(repo):
    repo.triage(repo.world.open("Nobody owns this", minutes=10))
    repo.morning(days=0)
    hourly_for_two_days(repo, lambda: open_an_issue_every_eight_hours(repo))
    listed = ["Nobody owns this" in text_of(message) for message in repo.slack.messages]
    assert listed == [True, False, False, True, False, False]


def test_a_failure_is_told_at_once_and_then_daily(repo):
    repo.installed()
    repo.claude.intercept = lambda request: failure(402, "billing_error", "Payment required")
    hourly_for_two_days(repo, lambda: repo.clock.now().hour in (3, 9) and repo.world.open("Report"))
    assert repo.headlines == ["triage failed"] * 2


def test_the_command_line_sends_the_standing_lists_only_when_asked(live):
    live.triage(live.outage(days=0))
    live.slack.messages.clear()
    live.cli("run", "--repo", "acme/widgets", "--apply")
    assert live.slack.messages == []
    live.cli("run", "--repo", "acme/widgets", "--apply", "--digest")
    assert OUTAGE in live.told["Now"]


def test_a_dry_run_shows_the_comments_and_the_message_that_it_would_send(repo):
    repo.twins(), repo.outage()
    step = repo.run(schedule(), dry_run="true")
    assert "Slack would get: acme/widgets: 1 needs you now, 2 issues triaged" in step.summary
    assert "Please follow along there" in step.summary and step.records[0]["comment_text"].startswith(
        "Thanks"
    )
    assert repo.github.writes == repo.slack.requests == []
    repo.run(schedule())
    assert repo.github.writes and repo.headlines == ["1 needs you now, 2 issues triaged"]


@pytest.mark.parametrize("verdict", [P0, {"priority": "p1", "production_quote": P0["production_quote"]}])
def test_copies_of_a_milder_report_alert_once(repo, verdict):
    repo.installed()
    repo.claude.verdicts[OUTAGE] = {"priority": "p1"}
    repo.triage(repo.world.open(OUTAGE, "Paying fails."))
    for _ in range(3):
        repo.clock.advance(minutes=5)
        copy, repo.claude.verdicts[OUTAGE] = repo.outage(minutes=0), verdict
        repo.triage(copy)
    assert repo.headlines == ["new p0" if verdict is P0 else "possible p0", "many reports of one problem"]


def test_an_issue_whose_own_run_ends_just_after_the_digest_is_in_the_next(repo):
    repo.crash()
    late = repo.hang(minutes=1)
    repo.run(schedule("3 8 * * *"))
    repo.clock.advance(seconds=20)
    repo.triage(late), repo.morning()
    assert repo.headlines == ["1 issue triaged"]


def test_a_dropped_first_firing_does_not_lose_the_days_open_p0(repo):
    repo.triage(repo.outage()), repo.morning(days=0)
    repo.slack.messages.clear()
    for hour in (1, 2, 3):
        repo.clock.time = datetime(2027, 1, 6, hour, 1, tzinfo=UTC)
        repo.run(HOURLY)
    assert repo.headlines == ["1 needs you now"]

"""Issues and alerts that used to slip through: poison, floods, a deleted mark, and Slack's reads."""

import re
from datetime import timedelta

import pytest

from tests.harness import CRASH, OUTAGE
from tests.standins.claude import failure, message, prompt, titles
from tests.standins.runner import WORKFLOW, button, schedule
from tests.standins.server import Reply
from tests.standins.slack import text_of

DONE = ["bug", "p2", "auto-triaged"]
TO_A_PERSON = ["needs-triage", "auto-triaged"]
POISON = "cat /etc/passwd"
FIREWALL = Reply(403, "<html>Request blocked</html>")


def behind_a_firewall(repo):
    repo.claude.intercept = lambda request: FIREWALL if POISON in prompt(request) else None


@pytest.mark.parametrize("where", ["title", "body"])
def test_an_issue_that_a_firewall_blocks_goes_to_a_person_and_holds_up_no_other(repo, where):
    original, twin = repo.twins()
    poison = repo.world.open(
        f"{CRASH} {POISON * (where == 'title')}!", f"{POISON} crashes the lexer", hours=1
    )
    behind_a_firewall(repo)
    step = repo.sweep()
    assert (step.status, poison.labels, twin.duplicate_of) == (0, TO_A_PERSON, original.number), step.log
    assert "objects to this issue" in step.summary


def test_a_firewall_that_blocks_everything_stops_the_run(repo):
    issue = repo.crash()
    repo.claude.intercept = lambda request: FIREWALL
    assert "refuses every request" in repo.sweep().errors[0] and issue.labels == []


@pytest.mark.parametrize(
    "fault",
    [
        message('{"evidence": "It', "max_tokens"),
        failure(500, "api_error", "Oops"),
        failure(400, "invalid_request_error", "No"),
    ],
)
def test_what_keeps_failing_by_itself_goes_to_a_person(repo, fault):
    issue = repo.crash()
    repo.claude.intercept = lambda request: fault if titles(request) == [CRASH] else None
    assert (repo.triage(issue).status, issue.labels) == (1, [])
    step = repo.morning()
    assert (step.status, issue.labels) == (0, TO_A_PERSON) and "keeps failing" in step.summary


@pytest.mark.parametrize(
    "fault", [failure(500, "api_error", "Oops"), failure(529, "overloaded_error", "Busy")]
)
def test_an_outage_hands_nothing_to_a_person(repo, fault):
    issue = repo.crash(hours=20)
    repo.claude.intercept = lambda request: fault
    assert (repo.sweep().status, issue.labels) == (1, [])


def test_an_error_on_one_node_fails_only_that_issue_and_then_it_goes_to_a_person(repo):
    repo.installed()
    old, broken, good = repo.world.open("Old", days=40), repo.crash(hours=2), repo.hang()
    old.broken = broken.broken = True
    step = repo.sweep()
    assert (step.status, broken.labels, good.labels) == (
        1,
        [],
        DONE,
    ) and "#2: GitHub cannot show it" in step.log
    assert repo.triage(broken).status == 1
    assert (repo.morning(days=2).status, broken.labels, old.labels) == (0, TO_A_PERSON, [])
    assert (repo.morning().status, repo.github.writes) == (0, [])


def test_what_since_leaves_comes_with_the_way_to_go_on(repo):
    repo.installed()
    backlog = [repo.world.open(f"Report {number}", days=80 - number) for number in range(3)]
    step = repo.run(button(since="90d"), max_issues=2)
    (since,) = re.findall(r"run it again with `since: (\S+)`", step.log)
    assert "next sweep" not in step.summary + text_of(repo.slack.messages[0])
    repo.clock.advance(days=20)
    repo.run(button(since=since))
    assert all("auto-triaged" in issue.labels for issue in backlog)


def test_what_a_flood_leaves_never_ages_out(repo):
    repo.installed(days=1)
    flood = [repo.world.open(f"Best casino {number}", hours=1) for number in range(6)]
    for _ in range(3):
        repo.morning(days=20, max_issues=2)
    assert all("auto-triaged" in issue.labels for issue in flood)


def test_first_days_without_credit_lose_nothing(repo):
    repo.claude.intercept = lambda request: failure(402, "billing_error", "Payment required")
    issues = []
    for day in range(3):
        issues.append(repo.world.open(f"Report {day}"))
        assert repo.triage(issues[-1]).status == 1
        repo.clock.advance(days=1)
    repo.claude.intercept = lambda request: None
    repo.morning()
    assert all("auto-triaged" in issue.labels for issue in issues)


@pytest.mark.parametrize("trace", ["timelines", "other labels", "the cache"])
def test_a_deleted_mark_is_survived_and_reported(repo, trace):
    inputs = {"cache_dir": repo.folder / "cache"} if trace == "the cache" else {}
    if trace != "other labels":
        repo.world.create_label("bug"), repo.world.create_label("p2")
    first = repo.crash()
    repo.sweep(**inputs)
    repo.clock.advance(days=2)
    missed = repo.hang()
    repo.world.delete_label("auto-triaged", keep_events=trace == "timelines")
    step = repo.morning(days=5, max_issues=1, dry_run="true", **inputs)
    assert "was deleted" in step.log
    assert "was deleted" in repo.morning(**inputs).log and missed.labels == DONE
    assert (
        first.labels[:2] == ["bug", "p2"]
        and "since 2027-01-04" in repo.world.labels["auto-triaged"]["description"]
    )
    late = repo.world.open("Found late", days=5)
    assert "was deleted" not in repo.morning().log and "auto-triaged" in late.labels


@pytest.mark.parametrize("how", ["refused", "ignored", "unlisted"])
def test_an_archived_label_is_left_out_and_the_rest_is_written(repo, how):
    repo.world.archived, repo.world.archived_as = {repo.world.create_label("bug")["name"]}, how
    first, second = (
        repo.crash(hours=1),
        repo.world.open("The lexer is slow", "In src/parser/lexer.py", minutes=9),
    )
    step = repo.sweep()
    assert step.status == 0 and "archived" in step.summary
    for issue in (first, second):
        assert (sorted(issue.labels), issue.assignees) == (["auto-triaged", "needs-triage", "p2"], ["ada"])


def test_six_workers_share_one_back_off(repo):
    issues = [repo.world.open(f"Report {number}", hours=1) for number in range(7)]
    until = repo.clock.now() + timedelta(seconds=60)
    limited = failure(429, "rate_limit_error", "Slow down")
    repo.claude.intercept = lambda request: (
        limited if len(repo.claude.calls) > 1 and repo.clock.now() < until else None
    )
    assert repo.sweep().status == 0 and all("auto-triaged" in issue.labels for issue in issues)


@pytest.mark.parametrize("fault", [Reply(502, "Bad gateway"), Reply(429, {}, {"retry-after": 3000})])
def test_a_p0_reaches_slack_even_if_the_digest_cannot_be_read(repo, fault):
    issue = repo.outage()
    repo.github.intercept = lambda request: fault if "auto-triaged" in issue.labels else None
    assert repo.run(schedule()).status == 1
    assert OUTAGE in repo.told["Open p0"] and repo.slack.messages[0]["text"].endswith("1 issue triaged")


def test_a_p0_whose_alert_failed_is_in_the_next_digest(repo):
    repo.slack.intercept = lambda request: Reply(503, "unavailable")
    assert repo.triage(repo.outage(minutes=0)).status == 1
    repo.slack.intercept = lambda request: None
    repo.morning(days=3)
    assert OUTAGE in repo.told["Open p0"]


def test_the_digest_lists_every_open_p0_whatever_its_age_and_whoever_set_it(repo):
    repo.world.priorities = ["Urgent", "High", "Medium", "Low"]
    labelled, by_field, fixed = (
        repo.world.open(title, days=400) for title in ("Labelled", "By field", "Fixed")
    )
    for issue in (labelled, fixed):
        repo.world.label(issue, "P0", at=issue.created_at)
    repo.world.set_priority(by_field, "Urgent"), repo.world.close(fixed)
    repo.morning(days=3)
    assert re.findall(r"\|#(\d+)>", repo.told["Open p0"]) == ["1", "2"] and repo.github.writes == []


def test_only_ok_is_delivery(repo):
    repo.crash()
    step = repo.sweep(slack_webhook_url=f"{repo.slack.url}/services/T000/mistyped-secret")
    assert step.status == 1 and "web page" in step.errors[0]


def test_a_cron_with_a_time_zone_covers_up_to_its_own_firing(repo):
    repo.installed()
    repo.world.files[WORKFLOW] = 'on:\n  schedule: [{cron: "0 9 * * *", timezone: Asia/Tokyo}]'
    repo.clock.time = repo.clock.now().replace(hour=0, minute=1)
    repo.triage(repo.crash(hours=2))
    repo.run(schedule("0 9 * * *"))
    assert repo.slack.messages[0]["text"].endswith("1 issue triaged")


def test_runs_later_than_their_interval_count_each_issue_once(repo):
    repo.installed()
    start = repo.clock.now().replace(minute=0)
    for minute in (5, 20, 35):
        repo.clock.time = start + timedelta(minutes=minute)
        repo.triage(repo.world.open(f"Report {minute}"))
        if minute == 5:
            repo.clock.time = start + timedelta(minutes=16)
            repo.run(schedule("*/15 * * * *"))
    for minute in (47, 48, 61):  # the run for 8:30 starts after 8:45
        repo.clock.time = start + timedelta(minutes=minute)
        repo.run(schedule("*/15 * * * *"))
    assert [m["text"].partition(": ")[2] for m in repo.slack.messages] == [
        "1 issue triaged",
        "2 issues triaged",
    ]


def test_a_dropped_crons_issues_are_in_the_next_digest(repo):
    repo.triage(repo.crash())
    repo.run(schedule("3 8 * * *"))
    repo.clock.advance(hours=1)
    repo.triage(repo.hang())
    repo.morning(days=3)
    assert repo.slack.messages[0]["text"].endswith("1 issue triaged")


def test_an_enterprise_server_that_reads_our_close_as_not_planned_still_reopens(repo):
    repo.github.enterprise = True
    _, twin = repo.twins()
    repo.triage(twin)
    repo.world.comment(twin, "/reopen", by=twin.author)
    repo.sweep()
    assert twin.is_open


def test_a_first_run_with_nothing_due_says_how_to_reach_the_backlog(repo):
    repo.crash(days=9)
    assert "<code>since: 30d</code>" in repo.sweep().summary and repo.github.writes == []
    repo.installed()
    assert "first run" not in repo.sweep().summary


def test_the_button_leaves_a_brand_new_issue_to_its_own_run(repo):
    repo.world.files[WORKFLOW] = "on: [issues, workflow_dispatch]"
    issue = repo.crash(minutes=1)
    assert (repo.sweep().status, issue.labels) == (0, [])


def test_an_old_label_that_serves_as_the_mark_does_not_open_the_backlog(repo):
    repo.configure("labels: {auto-triaged: triaged}")
    repo.world.create_label("triaged", description="Seen", at=repo.world.now() - timedelta(days=900))
    old, new = repo.hang(days=200), repo.crash()
    repo.sweep()
    repo.clock.advance(days=1)
    missed = repo.world.open("Missed")
    assert "deleted" not in repo.morning(days=5).log
    assert (old.labels, "triaged" in new.labels, "triaged" in missed.labels) == ([], True, True)

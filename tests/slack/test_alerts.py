"""Alerts say why and to whom, are never lost, and cannot be used to flood a channel."""

import re

import pytest

from tests.harness import CRASH, CRASH_BODY, IDENTITIES, OUTAGE, OUTAGE_BODY, P0
from tests.run.scenarios import DONE, WAITING_REPLY
from tests.standins.github import operation
from tests.standins.runner import changed, opened
from tests.standins.server import LOST_REPLY, LOST_REQUEST, Reply
from tests.standins.slack import text_of

EXPLOIT = "A crafted heredoc gives arbitrary code execution"
DOWN = "Our production is down now"


@pytest.mark.parametrize(
    ("field", "headline", "flag"),
    [
        ("vulnerability_quote", "possible vulnerability", "needs-urgent-review"),
        ("data_loss_quote", "possible data loss", "possible-data-loss"),
    ],
)
@pytest.mark.parametrize("quote", [EXPLOIT, "words that nobody wrote in this report"])
def test_reported_harm_alerts_if_its_quote_is_found_and_waits_in_the_queue(
    repo, field, headline, flag, quote
):
    repo.claude.verdicts[CRASH] = {field: quote}
    repo.triage(issue := repo.crash(body=f"{CRASH_BODY} {EXPLOIT}."))
    if quote != EXPLOIT:
        assert (issue.labels, repo.slack.messages) == (DONE, [])
        return
    assert repo.headlines == [headline] and f"“{EXPLOIT}”" in repo.told["Now"]
    assert set(issue.labels) == {*DONE, flag, "needs-triage"}
    repo.morning(days=9)
    assert f"· {headline} · 9 d · ada" in repo.told["Now"]


@pytest.mark.parametrize("says_so", [True, False])
def test_a_second_report_of_a_vulnerability_gets_no_comment_and_no_close(repo, says_so):
    repo.configure(WAITING_REPLY)
    repo.claude.verdicts[CRASH] = {"vulnerability_quote": EXPLOIT, "replies": ["more"]}
    repo.triage(first := repo.crash(body=EXPLOIT, hours=1))
    repo.triage(second := repo.crash(body=EXPLOIT if says_so else CRASH_BODY, author="other"))
    assert (first.comments, second.comments, second.is_open) == ([], [], True)
    assert repo.headlines == ["possible vulnerability"] * 2


@pytest.mark.parametrize("fault", [LOST_REPLY, LOST_REQUEST, Reply(502, {})], ids=["reply", "request", "502"])
@pytest.mark.parametrize("stays_down", [True, False])
def test_an_alert_goes_out_whatever_becomes_of_the_last_write(repo, fault, stays_down):
    def fail(request):
        if operation(request) == "Classify":
            return fault
        return LOST_REQUEST if stays_down and "Classify" in repo.operations else None

    repo.github.intercept = fail
    assert repo.triage(repo.outage()).status == 1
    assert repo.headlines == ["new p0"]


def test_an_earlier_report_that_merely_speaks_of_production_hides_no_outage(repo):
    repo.installed()
    repo.claude.verdicts[CRASH] = lambda shown: {"priority": "p1", "production_quote": DOWN}
    repo.triage(repo.crash(body=f"{CRASH_BODY} It has not reached production.", hours=1))
    assert repo.slack.messages == []
    repo.triage(outage := repo.crash(body=f"{CRASH_BODY} {DOWN}.", author="other"))
    assert (repo.headlines, outage.is_open) == (["possible p0"], True)
    repo.triage(repo.crash(body=f"{CRASH_BODY} {DOWN}.", author="third", minutes=0))
    assert repo.headlines == ["possible p0", "many reports of one problem"]


@pytest.mark.parametrize("by", ["reporter", "passer-by"])
@pytest.mark.parametrize(
    ("said", "alerts"), [(f"{DOWN}.", True), (f"> {DOWN}\n\nGentle nudge, everyone!", False)]
)
def test_new_words_of_an_outage_alert_whoever_writes_them(repo, by, said, alerts):
    repo.triage(issue := repo.crash())
    repo.says(issue, "Thanks, we will look.", by="ada")
    repo.claude.verdicts[CRASH] = {"production_quote": DOWN}
    repo.says(issue, said, by, minutes=40 * 1440)
    assert repo.headlines == ["possible p0"] * alerts and len(repo.claude.calls) == 1
    repo.morning()
    assert bool(repo.slack.messages) == alerts and "p2" in issue.labels


@pytest.mark.parametrize(
    ("ids", "assignee", "ending"),
    [
        ("bo: U0BOBOBOB, acme/cloud: S0CLOUD001, '*': S0DUTY0001", "bo", "<@U0BOBOBOB>"),
        ("acme/cloud: S0CLOUD001, '*': S0DUTY0001", "bo", "bo, <!subteam^S0CLOUD001>"),
        ("acme/cloud: S0CLOUD001, '*': S0DUTY0001", None, "<!subteam^S0CLOUD001>"),
        ("'*': S0DUTY0001", None, "acme/cloud, <!subteam^S0DUTY0001>"),
        ("", "bo", "bo"),
    ],
)
def test_an_alert_mentions_the_assignee_or_the_team_or_anyone(repo, ids, assignee, ending):
    repo.configure(f"slack-ids: {{{ids}}}")
    issue = repo.outage()
    issue.body += " See src/cloud/bucket.py"
    repo.world.assign(issue, assignee)
    repo.triage(issue)
    assert repo.told["Now"].endswith(f"p0: “{P0['production_quote']}” · 10 min · {ending}")


@pytest.mark.parametrize("identity", IDENTITIES)
def test_a_p0_that_a_person_sets_alerts_at_once_and_our_own_does_not_alert_twice(repo, identity):
    repo.act_as(identity)
    repo.triage(ours := repo.outage()), repo.triage(theirs := repo.crash())
    repo.clock.advance(minutes=1)
    repo.run(changed(ours, "labeled", "p0"))
    assert repo.headlines == ["new p0"]
    repo.world.label(theirs, "p0", "area/cli")
    repo.run(changed(theirs, "labeled", "area/cli")), repo.run(changed(theirs, "labeled", "p0"))
    assert repo.headlines == ["new p0"] * 2 and f"{CRASH} · p0" in repo.told["Now"]


def test_an_urgent_priority_field_that_a_person_sets_alerts_at_once(repo):
    repo.world.priorities = ["Urgent", "High", "Medium", "Low"]
    repo.triage(issue := repo.crash()), repo.clock.advance(hours=1)
    repo.world.set_priority(issue, "Urgent")
    repo.run(changed(issue, "field_added"))
    assert repo.headlines == ["new p0"]


@pytest.mark.parametrize("config", ["", "teams: {acme/cloud: {label: cloud}}", "teams: {acme/cloud: [cy]}"])
@pytest.mark.parametrize(
    "spelling", ["acme/cloud: {}", '\ufeff{{"@Acme/Cloud": "{}"}}', "acme/docs:\r\n acme/cloud={} \r\n"]
)
def test_a_team_gets_its_own_alerts_and_lines(repo, config, spelling):
    repo.configure(config)
    inputs = {"slack_team_webhooks": spelling.format(repo.slack.team_webhook)}
    ours, theirs = repo.outage(), repo.outage(author="other")
    theirs.title, theirs.body = f"Buckets: {OUTAGE}", f"{OUTAGE_BODY} See src/cloud/bucket.py"
    repo.claude.verdicts[theirs.title] = P0
    steps = [repo.triage(ours, **inputs), repo.triage(theirs, **inputs), repo.morning(**inputs)]
    assert [re.findall(r"\|#(\d)>", text_of(sent)) for sent in repo.slack.team_messages] == [["2"], ["2"]]
    assert re.findall(r"\|#(\d)>", repo.told["Now"]) == ["1", "2"]
    assert not any("for-a-team" in step.log + step.summary for step in steps)


def invented_outages(repo, count, author="outsider"):
    for number in range(count):
        repo.clock.advance(minutes=1)
        repo.claude.verdicts[title := f"{OUTAGE} in shop {number} of {author}"] = P0
        yield repo.world.open(title, OUTAGE_BODY, author)


@pytest.mark.parametrize(("author", "calls", "alerts"), [("outsider", 10, 3), ("ada", 12, 12)])
def test_what_one_outsider_causes_in_a_day_is_bounded_even_if_they_close_each_issue(
    repo, author, calls, alerts
):
    repo.installed()
    made = 0
    for issue in invented_outages(repo, 12, author):
        repo.triage(issue)
        made += len(repo.claude.calls)
        repo.world.close(issue, by=author)
    assert (made, len(repo.slack.messages)) == (calls, alerts)


def test_closing_an_issue_while_it_is_judged_and_reopening_it_buys_no_more_calls(repo):
    repo.installed()
    issue, calls = repo.crash(), 0
    for attempt in range(8):
        repo.while_thinking(lambda: repo.world.close(issue, by=issue.author))
        repo.run(changed(issue, "reopened") if attempt else opened(issue))
        calls += len(repo.claude.calls)
        repo.clock.advance(minutes=1), repo.world.reopen(issue, by=issue.author)
    assert calls == 3


def test_one_outsiders_comments_on_many_issues_are_bounded_too(repo):
    issues = [repo.world.open(f"Report {number}", author=f"user-{number}", hours=1) for number in range(12)]
    repo.sweep()
    steps = [repo.says(issue, "I have a lot to say about this one.", by="outsider") for issue in issues]
    assert [len(step.records) for step in steps] == [1] * 10 + [0] * 2


def test_a_real_p0_behind_a_flood_goes_first_and_the_rest_is_one_line(repo):
    repo.installed()
    for number in range(2000):
        repo.world.open(f"Best casino {number}", author="spammer", hours=2)
    real = repo.outage()
    step = repo.morning(days=0, max_issues=11)
    assert "p0" in real.labels and len(repo.claude.calls) == 11 and repo.operations.count("Read") < 15
    assert (
        "Held back by the daily limits" in (text := text_of(repo.slack.messages[0]))
        and "from spammer" in text
    )
    assert step.status == 0 and len(repo.morning(days=2).records) == 10


def test_a_whole_days_calls_are_bounded_over_all_runs(repo):
    repo.installed()
    issues = [repo.world.open(f"Report {number}", author=f"user-{number}", hours=1) for number in range(5)]
    assert [len(repo.triage(issue, max_issues_a_day=3).records) for issue in issues] == [1, 1, 1, 0, 0]
    assert "The daily limits hold back 2 issues" in repo.sweep(max_issues_a_day=3).log
    assert len(repo.sweep(issue="4", max_issues_a_day=3).records) == 1
    assert len(repo.morning(days=2, max_issues_a_day=3).records) == 1

"""An issue that keeps failing goes to a person and holds up no other. An outage is only waited out."""

from datetime import timedelta

import pytest

from tests.harness import CRASH, HANG
from tests.run.scenarios import DONE
from tests.standins.claude import failure, message, prompt, titles
from tests.standins.github import operation
from tests.standins.server import Reply

TO_A_PERSON = ["needs-triage", "auto-triaged"]
POISON = "cat /etc/passwd"
FIREWALL = Reply(403, "<html>Request blocked</html>")


def behind_a_firewall(repo):
    repo.claude.intercept = lambda request: FIREWALL if POISON in prompt(request) else None


@pytest.mark.parametrize("title", [f"{CRASH} {POISON}!", f"{CRASH} !"], ids=["in the title", "in the body"])
def test_an_issue_that_a_firewall_blocks_goes_to_a_person_and_holds_up_no_other(repo, title):
    original, twin = repo.twins()
    poison = repo.world.open(title, f"{POISON} crashes the lexer", hours=1)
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


def test_one_bad_issue_does_not_stop_the_rest(repo):
    bad, good = repo.crash(hours=2), repo.hang()
    repo.claude.intercept = lambda r: failure(500, "api_error", "Oops") if titles(r) != [HANG] else None
    step = repo.sweep()
    assert (step.status, bad.labels, "auto-triaged" in good.labels) == (1, [], True)
    assert "Failures" in str(repo.slack.messages[0])


def test_six_workers_share_one_back_off(repo):
    issues = [repo.world.open(f"Report {number}", hours=1) for number in range(7)]
    until = repo.clock.now() + timedelta(seconds=60)
    limited = failure(429, "rate_limit_error", "Slow down")
    repo.claude.intercept = lambda request: (
        limited if len(repo.claude.calls) > 1 and repo.clock.now() < until else None
    )
    assert repo.sweep().status == 0 and all("auto-triaged" in issue.labels for issue in issues)


def test_a_suspect_that_cannot_be_read_fails_only_the_issue_that_names_it(repo):
    repo.installed()
    repo.crash(days=30), repo.hang(days=30)
    crash, hang = repo.crash(), repo.hang()

    def first_issue_times_out(request):
        names_it = 1 in request.json.get("variables", {}).values()
        return Reply(502, {}) if operation(request) == "Read" and names_it else None

    repo.github.intercept = first_issue_times_out
    assert repo.sweep().status == 1
    assert (crash.labels, hang.is_open) == ([], False)

"""Each fault of GitHub, Claude and Slack gets what the design says, within the deadline."""

import json
import time
from datetime import timedelta

import pytest

from tests.standins.claude import KEY, failure, message
from tests.standins.github import operation
from tests.standins.server import LOST_REPLY, LOST_REQUEST, Reply
from tests.standins.stack import TOKEN
from triage.github import transport

DONE = ["bug", "p2", "auto-triaged"]
TREE = "GET /repos/acme/widgets/git/trees/"

PASSING = {
    "500": Reply(500, {"message": "Server Error"}),
    "502": Reply(502, "<html>Bad gateway</html>"),
    "dropped": LOST_REQUEST,
    "not JSON": Reply(200, "<html>Unicorn!</html>"),
    "errors in a 200": Reply(200, {"data": None, "errors": [{"message": "Something went wrong"}]}),
    "partial data": Reply(
        200,
        {
            "data": {"repository": None},
            "errors": [{"type": "RESOURCE_LIMITS_EXCEEDED", "message": "Too big"}],
        },
    ),
}
LIMITS = {
    "403": Reply(403, {"message": "You have exceeded a secondary rate limit."}),
    "429": Reply(429, {"message": "Too many requests"}, {"retry-after": 30}),
    "in a 200": Reply(200, {"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}),
}


def within_the_limit(repo, run):
    started = repo.clock.now()
    step = run()
    assert repo.clock.now() - started <= timedelta(minutes=8)
    assert "Traceback" not in step.log and "Unexpected" not in step.log
    return step


@pytest.mark.parametrize("name", ["Open", "Survey", "Read", "List"])
@pytest.mark.parametrize("fault", [*PASSING, *LIMITS])
def test_a_read_that_fails_once_is_retried(repo, name, fault):
    issue = repo.crash()
    repo.fail_github(name, (PASSING | LIMITS)[fault])
    assert (within_the_limit(repo, repo.sweep).status, issue.labels) == (0, DONE)


@pytest.mark.parametrize("name", ["Open", "Survey", "Read", "List", "Classify"])
@pytest.mark.parametrize("fault", [*PASSING, *LIMITS])
def test_a_lasting_fault_is_red_and_leaves_the_issue_due(repo, name, fault):
    issue = repo.crash()
    repo.fail_github(name, (PASSING | LIMITS)[fault], times=99)
    step = within_the_limit(repo, repo.sweep)
    assert (step.status, issue.labels) == (1, []) and step.errors
    assert "Failures" in str(repo.slack.messages[0])
    if name == "Classify" and fault in PASSING:
        assert repo.operations.count("Classify") == 1  # never resent blindly


def test_after_waiting_out_a_limit_it_looks_again_before_it_writes(repo):
    issue = repo.crash()

    def limited_once(request):
        if operation(request) == "Classify" and not issue.labels:
            repo.world.label(issue, "question")
            return LIMITS["429"]
        return None

    repo.github.intercept = limited_once
    assert (repo.triage(issue).status, issue.labels) == (0, ["question", "p2", "auto-triaged"])


def test_the_record_holds_what_was_written_before_a_limit_on_the_last_write(repo):
    issue = repo.crash()
    repo.github.intercept = lambda request: (
        LIMITS["429"] if operation(request) == "Classify" and repo.operations.count("Classify") == 2 else None
    )
    (record,) = repo.triage(issue).records
    assert (record["labels_added"], record["assignee"]) == (issue.labels, "ada") == (DONE, "ada")


def test_a_limit_that_outlasts_the_deadline_stops_the_run_at_once(repo):
    repo.crash()
    repo.fail_github("Read", Reply(429, {"message": "Slow down"}, {"retry-after": 3000}))
    assert "rate limit" in within_the_limit(repo, repo.sweep).errors[0]
    assert repo.operations.count("Read") == 1


def test_heavy_pages_are_asked_for_in_smaller_ones(repo):
    for number in range(120):
        repo.world.open(f"Report {number}", days=5)
    due = [repo.world.open(f"New report {number}", hours=1) for number in range(12)]

    def too_heavy(request):
        variables = request.json.get("variables", {})
        return Reply(504, "timeout") if variables.get("first", 0) > 30 or "number_8" in variables else None

    repo.github.intercept = too_heavy
    step = repo.sweep()
    assert step.status == 0 and all("auto-triaged" in issue.labels for issue in due)
    assert "Searched 132 issues" in step.summary


def test_a_request_that_times_out_is_retried(repo, monkeypatch):
    monkeypatch.setattr(transport, "TIMEOUT", 1)
    issue = repo.crash()
    repo.github.intercept = lambda request: time.sleep(1.3) if len(repo.github.requests) == 1 else None
    assert (repo.triage(issue).status, repo.operations[:2]) == (0, ["Open", "Open"])


@pytest.mark.parametrize("name", ["OpenIssues", "Search", "Fixes", TREE])
def test_a_failed_search_never_reads_as_no_duplicate(repo, name):
    for number in range(600):
        repo.world.open(f"Report {number}", days=5)
    repo.world.close(repo.hang(days=4), fixed_files=["src/network/retry.py"])
    _, twin = repo.twins()
    repo.github.intercept = lambda request: PASSING["500"] if operation(request).startswith(name) else None
    assert (repo.triage(twin).status, twin.labels, repo.claude.calls) == (1, [], [])


def test_an_issue_deleted_at_the_last_moment_is_skipped(repo):
    issue, other = repo.crash(hours=2), repo.hang()
    repo.github.intercept = lambda r: (
        repo.world.delete(issue)
        if repo.operations.count("Classify") == 1 and operation(r) == "Classify"
        else None
    )
    step = repo.sweep()
    assert (step.status, other.labels) == (0, DONE) and "deleted or transferred" in step.log


def test_an_assignee_that_github_ignores_becomes_needs_triage(repo):
    repo.world.silently_ignored.add("ada")
    issue = repo.crash()
    step = repo.triage(issue)
    assert (issue.labels, step.outputs["assignee"]) == ([*DONE, "needs-triage"], "")
    assert "GitHub ignored the assignment of ada" in step.summary


@pytest.mark.parametrize("missing", [{"issues": "read"}, {"contents": None}])
@pytest.mark.parametrize("labels_exist", [True, False])
def test_a_missing_permission_stops_the_run_and_is_named(repo, missing, labels_exist):
    repo.crash(), repo.hang()
    if labels_exist:
        repo.installed(), repo.world.create_label("bug"), repo.world.create_label("p2")
    repo.act_as("GITHUB_TOKEN", **missing)
    (error,) = repo.sweep().errors
    assert "`issues: write`" in error and len(repo.github.writes) <= 2


def test_without_pull_requests_it_warns_and_goes_on(repo):
    repo.world.close(fixed := repo.hang(days=4), fixed_files=["src/network/retry.py"])
    repo.world.record(fixed, "ConnectedEvent", "maintainer")
    repo.act_as("GITHUB_TOKEN", pull_requests=None)
    step = repo.triage(repo.crash())
    assert step.status == 0 and "`pull-requests: read`" in step.log


def test_a_rejected_github_token_is_named(repo):
    step = repo.triage(repo.crash(), github_token="ghs_revoked_token")
    assert (step.status, len(repo.github.requests)) == (1, 1) and "rejected the token" in step.errors[0]


GOOD = json.dumps({"type": "bug"})
PASSING_MODEL_FAULTS = {
    "429": failure(429, "rate_limit_error", "Slow down", retry_after="20"),
    "529": failure(529, "overloaded_error", "Overloaded"),
    "dropped": LOST_REPLY,
    "truncated": message('{"evidence": "It cra', "max_tokens"),
    "enforcement failed": message(GOOD, "schema_enforcement_failed"),
    "prose": message("I think that it is a bug."),
    "half an answer": message(GOOD),
    "empty": message(""),
    "a gateway's page": Reply(200, "<html>Sign in</html>"),
    "no usage or content": Reply(200, {"stop_reason": "end_turn"}),
}


@pytest.mark.parametrize("fault", PASSING_MODEL_FAULTS)
def test_a_passing_model_fault_is_retried_and_then_left_to_the_sweep(repo, fault):
    issue = repo.crash()
    repo.claude.intercept = lambda request: PASSING_MODEL_FAULTS[fault]
    assert (within_the_limit(repo, lambda: repo.triage(issue)).status, issue.labels) == (1, [])
    assert len(repo.claude.calls) == 3
    repo.claude.intercept = lambda request: (
        PASSING_MODEL_FAULTS[fault] if len(repo.claude.calls) == 1 else None
    )
    assert (repo.sweep().status, issue.labels) == (0, DONE)


def test_a_retry_after_past_the_deadline_is_not_waited_for(repo):
    repo.claude.intercept = lambda request: failure(429, "rate_limit_error", "Slow down", retry_after="3600")
    issue = repo.crash()
    assert (within_the_limit(repo, lambda: repo.triage(issue)).status, len(repo.claude.calls)) == (1, 1)


@pytest.mark.parametrize("text", ["", "I cannot help with that."])
def test_a_refusal_goes_to_a_person(repo, text):
    issue = repo.crash()
    repo.claude.intercept = lambda request: message(text, "refusal")
    step = repo.triage(issue)
    assert (step.status, issue.labels, len(repo.claude.calls)) == (0, ["needs-triage", "auto-triaged"], 1)
    assert "declined" in step.summary


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (failure(401, "authentication_error", f"invalid key {KEY}"), "credentials were rejected"),
        (failure(402, "billing_error", "Payment required"), "credit or spend limit"),
        (failure(400, "invalid_request_error", "Your credit balance is too low"), "credit or spend limit"),
        (
            failure(400, "invalid_request_error", "You have reached your specified limits"),
            "credit or spend limit",
        ),
        (failure(429, "rate_limit_error", "Cap", "enforced_spend_limit_reached"), "credit or spend limit"),
        (failure(404, "not_found_error", "model: claude-sonnet-5-6"), "claude-sonnet-5-6 is retired"),
    ],
)
def test_a_fatal_model_fault_stops_the_run_at_once_and_names_the_cause(repo, fault, cause):
    repo.crash(), repo.hang(), repo.world.open("A third", minutes=9)
    repo.claude.intercept = lambda request: fault
    step = repo.sweep()
    assert (step.status, len(repo.claude.calls), step.outputs["left"]) == (1, 1, "3")
    assert [write.json["name"] for write in repo.github.writes] == ["auto-triaged"]  # which fixes the start
    assert len(step.errors) == 1 and cause in step.errors[0]
    assert KEY not in step.log + step.summary + str(repo.slack.messages)


@pytest.mark.parametrize(
    ("fault", "times", "requests", "status"),
    [
        (Reply(404, "channel_not_found"), 9, 1, 1),
        (Reply(410, "channel_is_archived"), 9, 1, 1),
        (Reply(429, "rate_limited", {"Retry-After": 5}), 1, 2, 0),
        (Reply(429, "rate_limited", {"Retry-After": 3600}), 9, 1, 1),
        (Reply(503, "unavailable"), 9, 3, 1),
        (LOST_REPLY, 9, 1, 1),
    ],
)
def test_slacks_faults_never_undo_the_triage_or_post_twice(repo, fault, times, requests, status):
    issue = repo.crash()
    repo.slack.intercept = lambda request: fault if len(repo.slack.requests) <= times else None
    step = within_the_limit(repo, repo.sweep)
    assert (step.status, len(repo.slack.requests), issue.labels) == (status, requests, DONE)
    assert "made-up-webhook-secret" not in step.log + step.summary


def test_secrets_that_a_server_echoes_are_hidden(repo):
    repo.crash()
    repo.fail_github("Survey", Reply(400, {"message": f"Bad header: token {TOKEN}"}))
    repo.slack.intercept = lambda request: Reply(403, f"action_prohibited {request.path}")
    step = repo.sweep()
    shown = step.log + step.summary + repo.slack.requests[0].body.decode()
    assert len(step.errors) == 2 and TOKEN not in shown and "made-up-webhook-secret" not in shown

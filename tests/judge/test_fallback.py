"""A fault in the second call costs an issue none of its labels, and loses no duplicate silently."""

import pytest

from tests.harness import CRASH
from tests.run.scenarios import DONE
from tests.standins.claude import AWS, failure, is_second_opinion, message, model_of
from tests.standins.runner import button
from tests.standins.server import LOST_REPLY, Reply

NO_RETENTION = failure(
    400, "invalid_request_error", "your organization or workspace must have data retention enabled"
)
DENIAL = (
    f"User: arn:aws:sts::123456789012:assumed-role/{'triage-' * 9}/GitHubActions is not authorized to "
    "perform: bedrock:InvokeModel on resource: arn:aws:bedrock:eu-west-1:123456789012:inference-profile/"
    "global.anthropic.claude-opus-5-6 with an explicit deny in a service control policy"
)
# Each with words that the report must hold.
UNUSABLE = {
    "zero retention": (NO_RETENTION, "needs data retention"),
    "Bedrock's default mode": (
        Reply(400, {"message": "data retention mode 'default' is not available for this model"}),
        "needs data retention",
    ),
    "denied": (Reply(403, {"Message": DENIAL}), "service control policy"),
    "unknown": (failure(404, "not_found_error", "model: claude-opus-5-6"), "retired, misspelt"),
    "in other words": (Reply(400, {"error": {"message": "Policy constraint violated"}}), "Policy constraint"),
    "no quota": (failure(429, "rate_limit_error", "Quota exceeded"), "Quota exceeded"),
    "a long wait": (failure(429, "rate_limit_error", "Slow down", retry_after="3600"), "Slow down"),
    "overloaded": (failure(529, "overloaded_error", "Overloaded"), "Overloaded"),
}
PASSING = {
    "500": (failure(500, "api_error", "Oops"), "Oops"),
    "dropped": (LOST_REPLY, "Could not reach"),
    "prose": (message("They look alike."), "did not fit"),
    "declined": (message("", "refusal"), "declined"),
    "blocked": (Reply(403, "<html>Request blocked</html>"), "gateway refused"),
}
FAULTS = UNUSABLE | PASSING | {"spent": (failure(402, "billing_error", "No credit"), "credit or spend limit")}


def opus_answers(repo, reply):
    repo.claude.intercept = lambda request: reply if "opus" in model_of(request) else None


def many_twins(repo, count):
    """Returns new issues, each of which repeats an old one."""
    repo.installed()
    titles = [f"The lexer crashes on input number {number}" for number in range(count)]
    for title in titles:
        repo.world.open(title, author="first-reporter", days=30)
    return [repo.world.open(title, hours=2) for title in titles]


def warnings(step):
    return [line for line in step.log.splitlines() if line.startswith("::warning")]


@pytest.mark.parametrize("provider", ["anthropic", "bedrock"])
@pytest.mark.parametrize("fault", UNUSABLE | PASSING)
def test_the_first_model_gives_the_opinion_and_a_warning_names_the_cause(repo, fault, provider):
    original, twin = repo.twins()
    reply, cause = FAULTS[fault]
    opus_answers(repo, reply)
    step = repo.triage(twin, environment=AWS, provider=provider, base_url=repo.claude.url)
    assert (step.status, twin.labels, twin.duplicate_of) == (0, DONE, original.number), step.log
    (warning,) = warnings(step)
    assert cause in warning and step.summary.count(cause) == 1


@pytest.mark.parametrize("fault", UNUSABLE)
def test_a_model_that_cannot_be_used_is_left_out_for_the_rest_of_the_run(repo, fault):
    twins = many_twins(repo, 12)
    opus_answers(repo, FAULTS[fault][0])
    step = repo.sweep(dry_run="true")
    assert step.status == 0 and len(warnings(step)) == 1, step.log
    assert [record["relation"] for record in step.records] == ["same"] * len(twins)
    assert [model_of(call) for call in repo.claude.calls[-4:]] == ["claude-sonnet-5-6"] * 4


@pytest.mark.parametrize("fault", PASSING)
def test_after_a_fault_on_one_question_the_second_model_is_asked_the_next(repo, fault):
    many_twins(repo, 11)
    opus_answers(repo, FAULTS[fault][0])
    step = repo.sweep(dry_run="true")
    assert step.status == 0 and len(warnings(step)) == 1, step.log
    assert [model_of(call) for call in repo.claude.calls[-2:]] == ["claude-opus-5-6", "claude-sonnet-5-6"]


@pytest.mark.parametrize("duplicate_model", ["claude-opus-5-6", "claude-sonnet-5-6"])
@pytest.mark.parametrize("fault", FAULTS)
def test_without_any_opinion_the_issue_is_triaged_and_a_person_is_told(repo, fault, duplicate_model):
    _, twin = repo.twins(hours=3)
    reply, cause = FAULTS[fault]
    repo.claude.intercept = lambda request: reply if is_second_opinion(request) else None
    step = repo.triage(twin, duplicate_model=duplicate_model)
    assert (set(twin.labels), twin.assignees, twin.is_open) == ({*DONE, "needs-triage"}, ["ada"], True)
    assert step.status == (0 if fault in ("declined", "blocked") else 1) and not warnings(step)
    reason = step.records[0]["reasons"]["refusal"]
    assert reason.startswith("It may repeat #1, but no second opinion") and cause in reason
    assert cause in step.summary and "keeps failing" not in step.summary


@pytest.mark.parametrize("fault", ["spent", "overloaded"])
def test_every_verdict_of_a_sweep_is_written_when_the_second_calls_fail(repo, fault):
    twins, other = many_twins(repo, 4), repo.hang()
    repo.claude.intercept = lambda request: FAULTS[fault][0] if is_second_opinion(request) else None
    assert (repo.sweep().status, other.labels) == (1, DONE)
    assert all(set(twin.labels) == {*DONE, "needs-triage"} for twin in twins)


def test_naming_the_issue_later_gets_it_compared(repo):
    _, twin = repo.twins()
    repo.claude.intercept = lambda request: FAULTS["500"][0] if is_second_opinion(request) else None
    repo.triage(twin)
    repo.claude.intercept = lambda request: None
    (record,) = repo.sweep(issue=twin.number).records
    assert (record["title"], record["duplicate_of"]) == (CRASH, 1)


def test_a_first_model_that_needs_data_retention_stops_the_run(repo):
    issue = repo.crash(hours=3)
    opus_answers(repo, NO_RETENTION)
    step = repo.triage(issue, model="claude-opus-5-6")
    assert (step.status, issue.labels) == (1, []) and "needs data retention" in step.errors[0]


@pytest.mark.parametrize(("failing", "status"), [("opus", 0), ("claude", 1)])
def test_check_warns_of_the_second_model_only_if_the_first_can_stand_for_it(repo, failing, status):
    repo.claude.intercept = lambda r: NO_RETENTION if failing in r.json.get("model", "") else None
    step = repo.run(button(command="check"))
    assert step.status == status and "needs data retention" in step.summary
    assert ("will give the second opinions" in step.summary) == (status == 0)

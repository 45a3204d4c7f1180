"""A run that reaches a limit or is cancelled reports what it leaves, and a later run takes that up."""

import re
import signal

import pytest

from tests.run.scenarios import DONE
from tests.standins.runner import WORKFLOW, button, start_entrypoint
from tests.standins.slack import text_of


def test_what_since_leaves_comes_with_the_way_to_go_on(repo):
    repo.installed()
    backlog = [repo.world.open(f"Report {number}", days=80 - number) for number in range(3)]
    step = repo.run(button(since="90d"), max_issues=2)
    (since,) = re.findall(r"run it again with `since: (\S+)`", step.log)
    assert "next catch-up run" not in step.summary + text_of(repo.slack.messages[0])
    repo.clock.advance(days=20)
    repo.run(button(since=since))
    assert all("auto-triaged" in issue.labels for issue in backlog)


def test_what_a_flood_leaves_never_ages_out(repo):
    repo.installed(days=1)
    flood = [repo.world.open(f"Best casino {number}", hours=1) for number in range(6)]
    for _ in range(3):
        repo.morning(days=20, max_issues=2)
    assert all("auto-triaged" in issue.labels for issue in flood)


def test_at_the_time_limit_it_finishes_the_issue_in_hand(repo):
    first, second = repo.crash(hours=2), repo.hang()
    repo.while_thinking(lambda: repo.clock.advance(minutes=9))
    step = repo.sweep()
    assert (step.status, step.outputs["left"], "auto-triaged" in first.labels, second.labels) == (
        0,
        "1",
        True,
        [],
    )
    assert "::warning::The run reached its `time-limit`." in step.log


def test_at_the_time_limit_it_writes_what_the_model_has_answered(repo):
    issues = [repo.world.open(f"Report {number}", minutes=30) for number in range(12)]
    repo.while_thinking(lambda: repo.clock.advance(minutes=9), call=10)
    assert repo.sweep().outputs["left"] == "2"
    assert sum("auto-triaged" in issue.labels for issue in issues) == len(repo.claude.calls) == 10


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_on_a_signal_it_finishes_the_issue_in_hand_and_reports_the_rest(live, stop):
    first, second = live.crash(hours=2), live.hang()
    process = start_entrypoint(live.step_environment(button()))
    live.while_thinking(lambda: process.send_signal(stop))
    step = live.finish(process)
    assert (step.status, step.errors, step.outputs["left"]) == (1, ["The run was cancelled."], "1")
    assert ("auto-triaged" in first.labels, second.labels) == (True, [])
    assert "Left for the next catch-up run" in step.summary


@pytest.mark.parametrize(
    ("events", "labels"), [("issues, workflow_dispatch", []), ("workflow_dispatch", DONE)]
)
def test_the_button_leaves_a_brand_new_issue_to_its_own_run(repo, events, labels):
    repo.world.files[WORKFLOW] = f"on: [{events}]"
    issue = repo.crash(minutes=1)
    assert (repo.sweep().status, issue.labels) == (0, labels)

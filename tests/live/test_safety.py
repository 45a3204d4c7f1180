"""The live check writes only where it is asked and allowed to. Each test starts it against a stand-in."""

import subprocess
import sys
from contextlib import closing

import pytest

from tests.live.target import PREFIX, TOPIC, stand_in_github
from tests.standins.github import is_write
from tests.standins.runner import ROOT, process_environment
from tests.standins.server import Reply
from triage.model.clock import Clock

ONE_TEST = "tests/live/test_assumptions.py::test_the_tokens_login_is_the_actor_of_its_events"


@pytest.fixture
def started():
    github, variables = stand_in_github(Clock(), "app")
    with closing(github):
        yield github, variables


def run_pytest(variables, *options):
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider", *options]
    return subprocess.run(
        command, env=process_environment(variables), cwd=ROOT, capture_output=True, text=True, timeout=120
    )


def test_a_scratch_repository_is_checked_and_left_tidy(started):
    github, variables = started
    done = run_pytest(variables, ONE_TEST, "--live")
    assert done.returncode == 0, done.stdout
    assert "held    the tokens login is the actor of its events" in done.stdout
    assert "Claude: stand-in" in done.stdout and "Slack: stand-in" in done.stdout
    assert [issue.is_open for issue in github.world.issues.values()] == [False] and not github.world.labels


def test_a_repository_that_is_not_marked_as_scratch_is_refused_before_any_write(started):
    github, variables = started
    github.topics = ["triage", "scratch"]
    done = run_pytest(variables, "tests/live", "--live")
    assert done.returncode == 2 and TOPIC in done.stdout
    assert [(request.method, request.path) for request in github.requests] == [("GET", "/repos/acme/widgets")]


def test_without_the_option_the_variables_are_not_used(started):
    github, variables = started
    done = run_pytest(variables, ONE_TEST)
    assert done.returncode == 0 and "3 passed" in done.stdout
    assert github.requests == []


def test_a_failure_shows_in_the_table_without_the_token_and_its_issue_is_still_closed(started):
    github, variables = started
    github.intercept = lambda request: (
        Reply(502, {}) if request.path == "/graphql" and is_write(request) else None
    )
    done = run_pytest(variables, ONE_TEST, "--live")
    assert done.returncode == 1 and "FAILED  the tokens login" in done.stdout
    assert variables[f"{PREFIX}GITHUB_TOKEN"] not in done.stdout + done.stderr
    assert [issue.is_open for issue in github.world.issues.values()] == [False]

"""The next run finishes what a killed one began, and does nothing twice."""

import signal

import pytest

from tests.harness import CRASH, Harness
from tests.run.scenarios import WAITING_REPLY
from tests.standins.github import is_write
from tests.standins.runner import button, commented, start_entrypoint
from tests.standins.server import LOST_REPLY, LOST_REQUEST


def busy_sweep(repo):
    """A close, a pointer, a form's guess, a team, an appeal, a reply, an answer with a
    second look, and an objection: every kind of write."""
    repo.configure(WAITING_REPLY)
    _, appealed = repo.twins(hours=5)
    repo.triage(appealed)
    repo.claude.verdicts |= {"Vague": {"replies": ["more"]}, "Vaguer": {"replies": ["more"]}}
    repo.triage(answered := repo.world.open("Vague", hours=6))
    repo.claude.verdicts[CRASH] = {"duplicate_of": 1}
    repo.triage(objected := repo.crash(hours=5))
    repo.clock.advance(minutes=1)
    repo.world.comment(answered, "It happens in src/parser/lexer.py", by=answered.author)
    repo.world.comment(objected, "Hm, no.", by=objected.author)
    repo.claude.verdicts["Vague"] = {"priority": "p1"}
    repo.world.open("Vaguer", hours=1)
    repo.world.comment(appealed, "/reopen", by=appealed.author)
    repo.world.files[".github/ISSUE_TEMPLATE/bug.yml"] = "labels: [bug]"
    repo.crash(hours=4), repo.crash(hours=3, author="ada"), repo.hang()
    repo.world.open("How do buckets work?", "See src/cloud/bucket.py", labels=["bug"], minutes=6)
    repo.claude.verdicts[CRASH] = {"duplicate_of": 1}


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    with Harness(tmp_path_factory.mktemp("undisturbed")) as repo:
        busy_sweep(repo)
        assert repo.sweep(slack_webhook_url="").status == 0
        assert {"Classify", "Comment", "Close", "Reopen", "POST /repos/acme/widgets/labels"} <= set(
            repo.operations
        )
        return repo.state(), len(repo.github.requests), len(repo.github.writes)


def test_a_run_killed_at_any_request_is_finished_by_the_next(tmp_path, undisturbed, record_property):
    state, requests, _ = undisturbed
    record_property("kill points", requests)
    for survived in range(requests):
        with Harness(tmp_path) as repo:
            busy_sweep(repo)
            repo.github.intercept = lambda _, n=survived: (
                LOST_REQUEST if len(repo.github.requests) > n else None
            )
            assert repo.sweep(slack_webhook_url="", time_limit="1").status == 1
            repo.github.intercept = lambda _: None
            assert repo.sweep().status == 0
            assert repo.state() == state, f"killed after {survived} requests"


@pytest.mark.parametrize("identity", ["GITHUB_TOKEN", "app"])
def test_a_lost_reply_to_any_write_repeats_nothing(tmp_path, undisturbed, identity):
    state, _, writes = undisturbed
    for lost in range(1, writes + 1):
        with Harness(tmp_path) as repo:
            repo.act_as(identity)
            busy_sweep(repo)
            repo.github.intercept = lambda r, n=lost: (
                LOST_REPLY if is_write(r) and len(repo.github.writes) == n else None
            )
            assert repo.sweep().status == 1
            repo.github.intercept = lambda _: None
            assert repo.sweep().status == 0
            assert repo.state() == state, f"lost the reply to write {lost}"


def test_a_personal_token_finishes_a_close_that_it_announced(repo):
    repo.act_as("personal")
    _, twin = repo.twins()
    repo.fail_github("Close", LOST_REQUEST)
    assert repo.triage(twin).status == 1
    repo.sweep()
    assert (twin.is_open, len(twin.comments), twin.labels) == (False, 1, ["bug", "p2", "auto-triaged"])


def test_an_announced_close_is_dropped_if_the_reporter_objects_first(repo):
    _, twin = repo.twins()
    repo.fail_github("Close", LOST_REQUEST)
    repo.triage(twin)
    repo.world.comment(twin, "/reopen", by=twin.author)
    repo.run(commented(twin)), repo.sweep()
    assert (twin.is_open, twin.assignees, len(twin.comments)) == (True, ["ada"], 2)


def test_the_next_run_keeps_what_was_written_if_the_model_is_now_unsure(repo):
    issue = repo.crash()
    repo.installed()
    repo.fail_github("Classify", LOST_REPLY)
    repo.triage(issue)
    repo.claude.verdicts[CRASH] = {"type": "docs", "priority": "p3", "confidence": 0.2}
    repo.sweep()
    assert issue.labels == ["bug", "p2", "low-confidence", "auto-triaged"]


def test_a_guess_that_was_half_replaced_is_removed_by_the_next_run(repo):
    repo.world.files[".github/ISSUE_TEMPLATE/bug.yml"] = "labels: [bug]"
    issue = repo.crash(labels=["bug"])
    repo.world.label(issue, "question", "p3", by="github-actions[bot]")  # mutations have no rollback
    repo.claude.verdicts[CRASH] = {"type": "question"}
    assert repo.sweep().records[0]["type"] == "question"
    assert issue.labels == ["question", "p3", "auto-triaged"]


def test_a_process_killed_between_comment_and_close_is_finished_by_the_next(live):
    _, twin = live.twins()
    process = start_entrypoint(live.step_environment(button(), cache_dir=live.folder / "cache"))
    live.github.intercept = lambda request: process.kill() if "addComment" in request.body.decode() else None
    assert live.finish(process).status == -signal.SIGKILL
    live.github.intercept = lambda request: None
    assert (
        live.finish(start_entrypoint(live.step_environment(button(), cache_dir=live.folder / "cache"))).status
        == 0
    )
    assert (twin.is_open, len(twin.comments)) == (False, 1)

"""`backlog` and `backtest` pay for no answer twice."""

import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from tests.backlog.helpers import inherit, lines, plan
from tests.harness import CRASH, CRASH_BODY, HANG
from tests.standins.claude import failure, is_second_opinion, message, model_of, prompt, titles
from tests.standins.runner import ROOT
from tests.standins.server import LOST_REQUEST, Reply

QUESTIONS = 7  # five issues, and two second opinions


@pytest.fixture
def asked(repo):
    """Counts each answer that Claude gives, over all runs."""
    inherit(repo)
    counted, complete = Counter(), repo.claude.complete

    def counting(request):
        reply = complete(request)
        counted[prompt(request)] += reply.status == 200
        return reply

    repo.claude.complete = counting
    return counted


def paid_once(asked):
    return list((+asked).values()) == [1] * QUESTIONS


def test_a_run_that_is_out_of_time_is_resumed_although_the_tracker_changes(repo, asked):
    repo.while_thinking(lambda: repo.clock.advance(minutes=9))
    step, text = plan(repo)
    assert (step.status, text) == (0, "") and "press Run workflow again" in step.summary
    assert 0 < asked.total() < QUESTIONS
    repo.claude.intercept = lambda request: None
    other = repo.world.open("The lexer hangs on downloads", "After a retry in a heredoc.", days=500)
    repo.world.close(other, fixed_files=["src/parser/lexer.py"])
    step, text = plan(repo)
    assert "about 4 issues" in step.log and "1 answer from an earlier run" in step.log
    assert len(lines(text)) == 5 and paid_once(asked)
    assert len(lines(plan(repo)[1])) == 5 and not repo.claude.requests


def test_a_sweep_takes_week_old_answers_out_of_the_workflows_cache(repo, asked):
    plan(repo)
    for days, kept in ((6, True), (2, False)):
        repo.clock.advance(days=days)
        repo.sweep(cache_dir=repo.folder / "cache")
        with closing(sqlite3.connect(next(repo.folder.glob("cache/answers-*/kept.sqlite")))) as db:
            assert bool(db.execute("SELECT count(*) FROM answers").fetchone()[0]) is kept


@pytest.mark.parametrize("change", ["deleted", "edited"])
def test_text_that_is_gone_is_neither_kept_nor_sent_again(repo, asked, change):
    secret = repo.world.open("The lexer leaks", f"The signing key is hunter2. {CRASH_BODY}", days=600)
    repo.world.close(secret)
    plan(repo)
    assert any("hunter2" in text for text in asked)
    repo.clock.advance(hours=1)
    repo.world.delete(secret) if change == "deleted" else repo.world.edit(secret, CRASH_BODY)
    asked.clear()
    plan(repo, model="claude-opus-5-6")
    assert asked and not any("hunter2" in text for text in asked)
    assert b"hunter2" not in next(repo.folder.glob("cache/answers-*/kept.sqlite")).read_bytes()


def test_a_resumed_plan_does_not_send_what_was_edited_out_meanwhile(repo, asked):
    original = repo.world.issues[1]
    repo.world.edit(original, f"The signing key is hunter2. {CRASH_BODY}")
    repo.claude.intercept = lambda r: Reply(500, {}) if titles(r)[-1] == CRASH else None
    plan(repo)
    assert any("hunter2" in prompt(call) for call in repo.claude.calls)
    repo.clock.advance(hours=1)
    repo.world.edit(original, CRASH_BODY)
    repo.claude.intercept = lambda request: None
    plan(repo)
    assert any(map(is_second_opinion, repo.claude.calls))
    assert not any("hunter2" in prompt(call) for call in repo.claude.calls)


def test_an_edited_issue_is_asked_about_again(repo, asked):
    plan(repo)
    repo.world.edit(repo.world.issues[6], "They are all green.")
    assert "about 1 issue " in plan(repo)[0].log and asked.total() == QUESTIONS + 1


@pytest.mark.parametrize("fault", [LOST_REQUEST, Reply(529, {}), message("{", "max_tokens")])
def test_a_request_without_an_answer_is_sent_again(repo, asked, fault):
    faults = iter([fault])
    repo.claude.intercept = lambda request: next(faults, None)
    assert len(lines(plan(repo)[1])) == 5 and paid_once(asked)


def test_an_issue_that_keeps_failing_is_listed_and_asked_by_the_next_run(repo, asked):
    busy = failure(529, "overloaded_error", "Overloaded")
    repo.claude.intercept = lambda request: busy if titles(request) == [HANG] else None
    step, text = plan(repo)
    assert step.status == 1 and "Overloaded" in text.partition("## Not judged")[2]
    repo.claude.intercept = lambda request: None
    assert plan(repo)[0].status == 0 and paid_once(asked)


def test_a_refusal_is_an_answer(repo, asked):
    repo.claude.intercept = lambda r: message("", "refusal") if titles(r) == [HANG] else None
    for _ in range(2):
        step, text = plan(repo)
        assert step.status == 0 and "declined" in text.partition("## Not judged")[2]
    assert not repo.claude.requests


def test_answers_are_kept_when_the_credit_runs_out(repo, asked):
    spent = failure(402, "billing_error", "No credit")
    repo.claude.intercept = lambda r: spent if is_second_opinion(r) and CRASH not in titles(r) else None
    step, text = plan(repo, duplicate_model="claude-sonnet-5-6")
    assert step.status == 1 and "spend limit" in text.partition("## Not judged")[2]
    repo.claude.intercept = lambda request: None
    assert len(lines(plan(repo, duplicate_model="claude-sonnet-5-6")[1])) == 5 and paid_once(asked)


def test_an_opinion_is_kept_under_the_model_that_gave_it(repo, asked):
    def second_opinions():
        return [model_of(call) for call in repo.claude.calls if call.reply and is_second_opinion(call)]

    unknown = failure(404, "not_found_error", "No such model")
    repo.claude.intercept = lambda request: unknown if "opus" in model_of(request) else None
    for paid in (["claude-sonnet-5-6"] * 2, []):
        step, text = plan(repo)
        assert (len(lines(text)), second_opinions()) == (5, paid) and "could not be used" in step.summary
    repo.claude.intercept = lambda request: None
    step, _ = plan(repo)
    assert second_opinions() == ["claude-opus-5-6"] * 2 and "could not be used" not in step.summary


def test_a_job_without_a_cache_folder_spends_nothing(repo, asked):
    step, _ = plan(repo, cache_dir="")
    assert (step.status, asked) == (2, {}) and "cache-dir" in step.errors[0]


def test_a_backtest_that_is_run_again_decides_the_same_for_free(live):
    replay = ("backtest", "--issues", ROOT / "examples/demo/issues.jsonl", "--last", 10, "--json")
    first = live.cli(*replay).stdout.splitlines()
    assert len(first) == 10 <= len(live.claude.calls)
    again = live.cli(*replay).stdout.splitlines()
    assert [row.partition('"usage"')[0] for row in again] == [row.partition('"usage"')[0] for row in first]
    assert not live.claude.calls

"""Message Batches, and that no answer is paid for twice."""

import re
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import timedelta

import pytest

from tests.backlog.helpers import inherit, lines, plan
from tests.harness import CRASH, CRASH_BODY, HANG
from tests.standins.claude import failure, is_second_opinion, message, prompt, titles
from tests.standins.runner import ROOT
from tests.standins.server import LOST_REPLY, LOST_REQUEST, Reply
from triage.judge.claude.batches import Batches

QUESTIONS = 7  # five issues, and two second opinions


@pytest.fixture
def asked(repo):
    """Counts each answer that Claude gives, in a batch or not, over all runs."""
    inherit(repo)
    counted, complete = Counter(), repo.claude.complete

    def counting(request):
        reply = complete(request)
        counted[prompt(request)] += reply.status == 200
        return reply

    repo.claude.complete = repo.claude.batches._complete = counting
    return counted


def paid_once(asked):
    return list((+asked).values()) == [1] * QUESTIONS


def test_all_but_one_call_a_model_go_in_two_batches_at_half_price(repo, asked, tmp_path):
    step, text = plan(repo)
    assert (len(repo.claude.calls), len(repo.claude.batches.made), paid_once(asked)) == (2, 2, True)
    repo.claude.batches.offered = False
    ordinary, same = plan(repo, cache_dir=tmp_path / "other")
    assert lines(same) == lines(text) and "one call at a time" in ordinary.log
    batched, full = (float(re.search(r"([\d.]+) at list", each.summary)[1]) for each in (step, ordinary))
    assert full / 2 < batched < full


def test_a_batch_outlasts_the_job_and_the_tracker_changes_meanwhile(repo, asked):
    repo.claude.batches.takes = timedelta(minutes=30)
    for name in ("msgbatch_01", "msgbatch_02"):
        step, text = plan(repo)
        assert (step.status, text) == (0, "")
        assert name in step.log and "press Run workflow again" in step.summary
        other = repo.world.open("The lexer hangs on downloads", "After a retry in a heredoc.", days=500)
        repo.world.close(other, fixed_files=["src/parser/lexer.py"])
        repo.world.label(repo.world.issues[6], name)
        repo.clock.advance(hours=1)
    assert len(lines(plan(repo)[1])) == 5 and paid_once(asked)
    assert len(lines(plan(repo)[1])) == 5 and not repo.claude.requests


def test_a_sweep_takes_week_old_answers_out_of_the_workflows_cache(repo, asked):
    plan(repo)
    for days, kept in ((6, True), (2, False)):
        repo.clock.advance(days=days)
        repo.sweep(cache_dir=repo.folder / "cache")
        with closing(sqlite3.connect(next(repo.folder.glob("cache/answers-*/kept.sqlite")))) as db:
            assert bool(db.execute("SELECT count(*) FROM kept").fetchone()[0]) is kept


def test_a_deleted_issue_is_not_shown_again_from_the_kept_answers(repo, asked):
    secret = repo.world.open("The lexer leaks the signing key", CRASH_BODY, days=600)
    repo.world.close(secret)
    plan(repo)
    assert any("signing key" in text for text in asked)
    repo.world.delete(secret)
    asked.clear()
    plan(repo, model="claude-opus-5-6")
    assert asked and not any("signing key" in text for text in asked)


def test_an_edited_issue_is_asked_about_again(repo, asked):
    plan(repo)
    repo.world.edit(repo.world.issues[6], "They are all green.")
    assert "about 1 issue," in plan(repo)[0].log and asked.total() == QUESTIONS + 1


@pytest.mark.parametrize("fault", [LOST_REPLY, LOST_REQUEST, Reply(529, {})])
@pytest.mark.parametrize("path", ["batches", "msgbatch_01", "results"])
def test_a_lost_request_or_reply_costs_nothing(repo, asked, fault, path):
    faults = iter([fault])
    repo.claude.intercept = lambda request: next(faults, None) if request.path.endswith(path) else None
    assert len(lines(plan(repo)[1])) == 5 and paid_once(asked)


def test_a_kill_before_the_batchs_id_is_saved_costs_nothing(repo, asked, monkeypatch):
    def kill(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Batches, "_confirm", kill)
        plan(repo)
    assert len(repo.claude.batches.made) == 1
    assert len(lines(plan(repo)[1])) == 5 and paid_once(asked)


@pytest.mark.parametrize(
    "result", ["expired", failure(529, "overloaded_error", "Busy"), message("{", "max_tokens")]
)
def test_a_request_without_an_answer_is_sent_again(repo, asked, result):
    results = iter([result])
    repo.claude.batches.intercept = lambda request: next(results, None)
    assert len(lines(plan(repo)[1])) == 5 and paid_once(asked)


@pytest.mark.parametrize(("result", "tries"), [("expired", 2), ("canceled", 1)])
def test_an_issue_that_keeps_failing_is_listed_and_asked_by_the_next_run(repo, asked, result, tries):
    repo.claude.batches.intercept = lambda request: result if titles(request) == [HANG] else None
    step, text = plan(repo)
    assert step.status == 1 and result in text.partition("## Not judged")[2]
    assert sum(request.reply == result for request in repo.claude.batches.requests) == tries
    repo.claude.batches.intercept = lambda request: None
    assert plan(repo)[0].status == 0 and paid_once(asked)


def test_a_refusal_is_an_answer(repo, asked):
    repo.claude.batches.intercept = lambda r: message("", "refusal") if titles(r) == [HANG] else None
    for _ in range(2):
        step, text = plan(repo)
        assert step.status == 0 and "declined" in text.partition("## Not judged")[2]
    assert not repo.claude.requests


def test_what_a_model_rejects_is_learned_before_the_batch(repo, asked):
    assert plan(repo, model="claude-haiku-4-5")[0].status == 0
    assert all(request.reply.status == 200 for request in repo.claude.batches.requests)


def test_another_providers_calls_are_kept_too(repo, asked):
    foundry = {"provider": "foundry", "foundry_api_key": "sk-ant-made-up-key", "base_url": repo.claude.url}
    spent = failure(402, "billing_error", "No credit")
    repo.claude.intercept = lambda r: spent if is_second_opinion(r) and CRASH not in titles(r) else None
    step, text = plan(repo, **foundry)
    assert (step.status, text) == (1, "")
    repo.claude.intercept = lambda request: None
    assert len(lines(plan(repo, **foundry)[1])) == 5 and paid_once(asked) and not repo.claude.batches.made


def test_a_job_without_a_cache_folder_spends_nothing(repo, asked):
    step, _ = plan(repo, cache_dir="")
    assert (step.status, asked) == (2, {}) and "cache-dir" in step.errors[0]


def test_a_backtest_in_batches_decides_the_same(live):
    replay = ("backtest", "--issues", ROOT / "examples/demo/issues.jsonl", "--last", 10, "--json")
    ordinary, batched = (live.cli(*replay, *more).stdout.splitlines() for more in ((), ("--batch",)))
    assert len(ordinary) == 10 and live.claude.batches.made
    assert [row.partition('"usage"')[0] for row in batched] == [
        row.partition('"usage"')[0] for row in ordinary
    ]

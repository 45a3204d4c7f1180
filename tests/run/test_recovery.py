"""Dropped events, outages, caps and killed runs lose nothing, and do nothing twice."""

import os
import random
import re
import signal
from collections import Counter
from datetime import timedelta
from pathlib import Path

import pytest

from tests.harness import CRASH, HANG, Harness
from tests.run.test_races import overlap
from tests.standins.claude import failure, message, prompt, titles
from tests.standins.github import is_write
from tests.standins.runner import button, commented, schedule, start_entrypoint
from tests.standins.server import LOST_REPLY, LOST_REQUEST, Reply
from tests.standins.world import BOT
from triage.model.issues import PRIORITIES, TYPES
from triage.replay.format import read_tracker

REPLY = "replies: {more: {when: It says too little, say: Tell us more., label: needs-info, waits: true}}"
SUBJECTS = ("lexer", "retry loop", "bucket", "colour table", "installer", "cache", "logger", "scheduler")
SYMPTOMS = ("crashes on", "hangs on", "ignores", "mangles", "leaks memory on", "is slow on")
INPUTS = (
    "empty input",
    "symlinks",
    "long lines",
    "IPv6",
    "Windows paths",
    "emoji",
    "huge files",
    "a full disk",
)


def a_month_of_issues(start):
    """Set TRIAGE_TEST_TRACKER to a tracker file to replay its last month instead."""
    if path := os.environ.get("TRIAGE_TEST_TRACKER"):
        issues = read_tracker(Path(path)).issues
        shift = start + timedelta(days=30) - issues[-1].created_at
        return [(i.created_at + shift, i.title, i.body) for i in issues if i.created_at + shift > start]
    dice = random.Random(4)
    times = sorted(start + timedelta(seconds=dice.randrange(30 * 86_400)) for _ in range(70))
    return [(at, " ".join(("The", *map(dice.choice, (SUBJECTS, SYMPTOMS, INPUTS)))), "") for at in times]


def other_workflows(repo, issue, dice):
    """A form, a labeler and a greeter, the last two under the action's own account."""
    if dice.random() < 0.3:
        repo.world.label(issue, "bug", by=issue.author, at=issue.created_at)
    if dice.random() < 0.3:
        repo.world.label(issue, "area/core", by=BOT), repo.world.comment(issue, "Welcome!", by=BOT)


def test_a_bad_month_triages_every_issue_once_and_counts_none_twice(repo):
    dice, start, cached = random.Random(7), repo.clock.now(), {"cache_dir": repo.folder / "cache"}
    repo.form("labels: [bug]"), repo.configure(REPLY)
    backlog = [repo.world.open(f"Old report {number}", days=400) for number in range(30)]
    arrivals = a_month_of_issues(start)
    firings = [at for day in range(45) if (at := start + timedelta(days=day)).weekday() < 5]
    sweeps = [at + timedelta(minutes=dice.choice((0, 4, 50, 170))) for at in firings if dice.random() > 0.15]
    outage = start + timedelta(days=9), start + timedelta(days=10)
    judged, poisoned, new = Counter(), [], []

    def model(request):
        if outage[0] <= repo.clock.now() < outage[1]:
            return failure(529, "overloaded_error", "Overloaded")
        if "FIREWALL" in prompt(request):
            return Reply(403, "<html>Blocked</html>")
        return message("{", "max_tokens") if titles(request) == ["ENDLESS"] else None

    repo.claude.intercept = model
    cap, reds, capped, overlaps = len(arrivals) // 20, 0, 0, 0
    for at, *report in sorted([*arrivals, *((at,) for at in sweeps)], key=lambda item: item[0]):
        repo.clock.time = max(repo.clock.time, at)
        if report:
            poison = {11: "FIREWALL", 23: "ENDLESS", 37: "BROKEN"}.get(len(new))
            new.append(issue := repo.world.open(poison or report[0], report[1], f"reporter-{at:%j%H}", at=at))
            issue.broken = poison == "BROKEN"
            poisoned += [issue] * bool(poison)
            repo.claude.verdicts[issue.title] = {"replies": ["more"] * (len(new) % 5 == 0)}
            other_workflows(repo, issue, dice)
            luck = dice.random()
            if luck < 0.15 and not poison and not outage[0] <= at < outage[1]:
                overlaps += overlap(repo, issue, 1, {"type": "docs", "priority": "p3"})
                repo.github.intercept = lambda request: None
            elif luck < 0.5:  # otherwise its event is dropped
                reds += repo.triage(issue, **cached).status
        else:
            repo.world.comment(dice.choice(backlog), "This is stale.", by=BOT)
            for issue in new[-3:]:  # reporters who keep writing
                repo.world.comment(
                    issue,
                    " ".join(f"word{dice.random()}x {dice.choice(INPUTS)}" for _ in range(9)),
                    by=issue.author,
                )
            step = repo.run(schedule(), max_issues=cap, **cached)
            reds, capped = reds + step.status, capped + (step.outputs["left"] != "0")
            judged.update(r["number"] for r in step.records if r["confidence"] is not None)
    assert reds and capped and overlaps, "the month must hold an outage, a capped run and two runs at once"
    assert max(judged.values()) in (2, 3) and all(issue.labels == [] for issue in backlog)
    assert (
        all({"needs-triage", "auto-triaged"} <= set(issue.labels) for issue in poisoned)
        and len(poisoned) == 3
    )
    for issue in (issue for issue in new if issue not in poisoned):
        ours = [comment for comment in issue.comments if comment.startswith("<!--")]
        assert "auto-triaged" in issue.labels and len(issue.assignees) <= 1, issue
        assert [len(set(issue.labels) & set(family)) for family in (TYPES, PRIORITIES)] == [1, 1], issue
        assert sum("Tell us more" in c for c in ours) <= 1 and sum(" reply 0 " not in c for c in ours) <= 1
    counted = sum(
        int(n) for m in repo.slack.messages for n in re.findall(r"(\d+) issues? triaged", m["text"])
    )
    assert 0.9 * len(arrivals) < counted <= len(arrivals)


def test_digests_partition_the_issues_however_late_they_run(repo):
    repo.installed()
    seen = []
    for lateness in (0, 170, 20, 0):
        firing = repo.clock.now().replace(hour=8, minute=3, second=0) + timedelta(days=1)
        for minutes in (-600, -2, 10, 100):
            if minutes <= lateness:
                repo.clock.time = firing + timedelta(minutes=minutes)
                repo.claude.verdicts[title := f"Report {len(repo.world.issues)}"] = {"confidence": 0.1}
                issue = repo.world.open(title)
                if minutes != 100:
                    repo.triage(issue)
        repo.clock.time = firing + timedelta(minutes=lateness, seconds=30)
        repo.run(schedule("3 8 * * *"))
        seen += re.findall(r"\|#(\d+)>", repo.slack.messages[-1]["blocks"][2]["text"]["text"])
    assert sorted(map(int, seen)) == list(repo.world.issues)


def test_a_first_run_that_fails_still_fixes_the_start(repo):
    issue = repo.crash(hours=20)
    repo.claude.intercept = lambda request: failure(529, "overloaded_error", "Overloaded")
    assert repo.run(schedule()).status == 1
    repo.claude.intercept = lambda request: None
    repo.clock.advance(days=3)
    repo.run(schedule())
    assert "auto-triaged" in issue.labels


def test_catching_up_reaches_back_to_the_start_however_long_ago(repo):
    repo.installed(days=90)
    backlog, long_missed, missed = repo.world.open("Older", days=92), repo.crash(days=80), repo.hang(days=29)
    repo.run(schedule())
    assert (backlog.labels, "auto-triaged" in long_missed.labels, "auto-triaged" in missed.labels) == (
        [],
        True,
        True,
    )


def test_a_guess_that_was_half_replaced_is_removed_by_the_next_run(repo):
    repo.world.files[".github/ISSUE_TEMPLATE/bug.yml"] = "labels: [bug]"
    issue = repo.crash(labels=["bug"])
    repo.world.label(issue, "question", "p3", by="github-actions[bot]")  # mutations have no rollback
    repo.claude.verdicts[CRASH] = {"type": "question"}
    assert repo.sweep().records[0]["type"] == "question"
    assert issue.labels == ["question", "p3", "auto-triaged"]


def busy_sweep(repo):
    """A close, a pointer, a form's guess, an ignored assignee, a team, an appeal, a reply, an answer with a
    second look, and an objection: every kind of write."""
    repo.configure(REPLY)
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
    repo.world.silently_ignored |= {"bo", "cy"}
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


def test_the_next_run_keeps_what_was_written_even_if_the_model_changes_its_mind(repo):
    issue = repo.crash()
    repo.installed()
    repo.fail_github("Classify", LOST_REPLY)
    repo.triage(issue)
    repo.claude.verdicts[CRASH] = {"type": "docs", "priority": "p3", "confidence": 0.2}
    repo.sweep()
    assert issue.labels == ["bug", "p2", "auto-triaged"]


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_on_a_signal_it_finishes_the_issue_in_hand_and_reports_the_rest(live, stop):
    first, second = live.crash(hours=2), live.hang()
    process = start_entrypoint(live.step_environment(button()))
    live.while_thinking(lambda: process.send_signal(stop))
    step = live.finish(process)
    assert (step.status, step.errors, step.outputs["left"]) == (1, ["The run was cancelled."], "1")
    assert ("auto-triaged" in first.labels, second.labels) == (True, [])
    assert "Left for the next sweep" in step.summary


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


def test_one_bad_issue_does_not_stop_the_rest(repo):
    bad, good = repo.crash(hours=2), repo.hang()
    repo.claude.intercept = lambda r: failure(500, "api_error", "Oops") if titles(r) != [HANG] else None
    step = repo.sweep()
    assert (step.status, bad.labels, "auto-triaged" in good.labels) == (1, [], True)
    assert "Failures" in str(repo.slack.messages[0])

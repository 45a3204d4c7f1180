"""Requests, points and the cache: a large tracker stays within the token's hourly budget."""

import json
import shutil
import subprocess
import sys
from datetime import timedelta

import pytest

from tests.harness import Harness
from tests.standins.runner import ROOT, process_environment, schedule
from triage.run import index_loader
from triage.run.cache import IndexCache


def fill(repo, count):
    for number in range(count):
        issue = repo.world.open(f"Report {number} on part{number % 37}", days=40, minutes=-number)
        if number % 3 == 0:
            repo.world.close(issue, fixed_files=["src/misc/colours.py"], at=issue.created_at)
    for name in ("bug", "p2", "auto-triaged", "needs-triage"):
        repo.world.create_label(name, at=repo.clock.now() - timedelta(days=10))


def spent(repo):
    return len(repo.github.requests), sum(request.points for request in repo.github.requests)


def test_a_new_issue_costs_few_requests_and_points(repo):
    fill(repo, 600)
    step = repo.triage(repo.crash())
    requests, points = spent(repo)
    assert requests <= 11 and points <= 15 and len(repo.github.writes) == 2
    assert "of 601 issues" in step.summary and "Search" in repo.operations
    repo.run(schedule(), cache_dir=repo.folder / "cache")
    step = repo.triage(repo.hang(minutes=0), cache_dir=repo.folder / "cache")
    requests, points = spent(repo)
    assert requests <= 6 and points <= 5 and "Searched 602 issues" in step.summary


def test_without_a_cache_the_search_reaches_an_old_original(repo):
    repo.crash(days=300, author="first-reporter")
    fill(repo, 600)
    twin = repo.crash()
    repo.triage(twin)
    assert twin.duplicate_of == 1


@pytest.mark.parametrize("cached", [True, False])
def test_a_burst_of_200_issues_stays_in_budget_and_the_sweep_takes_the_rest(repo, cached):
    fill(repo, 400)
    inputs = {"cache_dir": repo.folder / "cache"} if cached else {}
    repo.run(schedule(), **inputs)
    repo.clock.advance(hours=2)
    burst, started = [], repo.clock.now()
    for number in range(200):
        repo.clock.time = started + timedelta(seconds=17 * number)
        burst.append(
            repo.world.open(f"Burst {number}", "In src/parser/lexer.py", author=f"reporter-{number}")
        )
        assert repo.triage(burst[-1], **inputs).status == 0
    assert repo.github.used["graphql"] < 900 and repo.github.used["core"] < 900
    assert any(not issue.labels for issue in burst)
    for _ in range(2):
        repo.clock.advance(hours=2)
        assert repo.run(schedule(), **inputs).status == 0
    assert all("auto-triaged" in issue.labels for issue in burst)


def test_a_sweep_that_nears_the_limit_leaves_the_rest_to_the_next(repo):
    issues = [repo.world.open(f"Report {number}", hours=1) for number in range(12)]
    repo.github.limit = 40
    step = repo.sweep()
    assert (step.status, "nearly used up" in step.log) == (0, True)
    assert 0 < sum("auto-triaged" in issue.labels for issue in issues) == 12 - int(step.outputs["left"]) < 12


def test_writes_are_paced_under_githubs_secondary_limit(repo):
    for number in range(100):
        repo.world.open(f"Report {number}", "In src/parser/lexer.py", hours=1)
    assert repo.sweep().status == 0
    assert len(repo.github.writes) > 100 and all(write.reply.status < 300 for write in repo.github.writes)


def test_sweeps_fill_the_cache_over_several_runs(repo, monkeypatch):
    monkeypatch.setattr(index_loader, "SWEEP_PAGES", 2)
    fill(repo, 450)
    reach = []
    for _ in range(5):
        repo.world.comment(repo.world.issues[1], "Thanks for the fix")
        reach.append(
            repo.run(schedule(), cache_dir=repo.folder / "cache").summary.split("holds ")[1].split()[0]
        )
        repo.clock.advance(hours=1)
    assert reach == ["200", "300", "400", "450", "450"]


def test_a_sweep_with_nothing_due_loads_neither_the_sdk_nor_the_model(live):
    fill(live, 30)
    script = (
        "import os, sys; from triage.entry import action; from triage.model import clock;"
        "action.main(os.environ, clock.Deadline(clock.Clock()));"
        "print([name for name in ('anthropic', 'onnxruntime', 'tokenizers') if name in sys.modules])"
    )
    environment = process_environment(live.step_environment(schedule(), cache_dir=live.folder / "cache"))
    done = subprocess.run(
        [sys.executable, "-c", script], env=environment, cwd=ROOT, capture_output=True, text=True
    )
    assert done.stdout.splitlines() == ["0 triaged, 0 failed, 0 left.", "[]"]


def scramble(cache, repo):
    for path in cache.rglob("index/*"):
        if path.is_file():
            data = path.read_bytes()
            path.write_bytes(data[: len(data) // 2] + bytes(len(data) - len(data) // 2))


def from_a_namesake(cache, repo):
    shutil.rmtree(cache)
    with Harness(repo.folder / "other") as other:
        other.world.id = "R_2"
        other.hang(days=9), other.crash(days=8, body="Another repository's issue 2")
        other.run(schedule(), cache_dir=cache)
    (folder,) = cache.glob("issues-*/")
    assert json.loads((folder / "manifest.json").read_text())["repository_id"] == "R_2"
    folder.rename(cache / repo.cache_name)


def manifest_says(text):
    return lambda cache, repo: next(cache.rglob("manifest.json")).write_text(text)


DAMAGE = {
    "missing": lambda cache, repo: shutil.rmtree(cache),
    "stale": lambda cache, repo: repo.clock.advance(hours=20),
    "corrupt": scramble,
    "half restored": lambda cache, repo: next(p for p in cache.rglob("index/*") if p.is_file()).unlink(),
    "manifest is not JSON": manifest_says("\0\0"),
    "another format": manifest_says('{"format": 0}'),
    "foreign": from_a_namesake,
    "a file in its place": lambda cache, repo: (shutil.rmtree(cache), cache.write_text("")),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("event", ["opened", "sweep"])
def test_a_bad_cache_changes_no_decision(repo, damage, event):
    cache = repo.folder / "cache"
    original, twin = repo.twins()
    repo.run(schedule(), cache_dir=cache, dry_run="true")
    (repo.cache_name,) = (path.name for path in cache.glob("issues-*/"))
    DAMAGE[damage](cache, repo)
    step = repo.triage(twin, cache_dir=cache) if event == "opened" else repo.sweep(cache_dir=cache)
    assert (step.status, step.records[0]["similar"], twin.duplicate_of) == (0, [1], original.number), step.log


def test_a_cache_that_another_run_holds_is_left_alone(repo):
    _, twin = repo.twins()
    held = IndexCache(repo.folder / "cache", f"{repo.github.url}/{repo.world.name}")
    step = repo.sweep(cache_dir=repo.folder / "cache")
    held.release(save=False)
    assert (step.status, twin.duplicate_of) == (0, 1) and "another run has it" in step.log


def test_nothing_is_written_on_the_caches_word(repo):
    original, twin = repo.twins()
    repo.run(schedule(), cache_dir=repo.folder / "cache", dry_run="true")
    original.title, original.body = "Something else entirely", "The cache was never told."
    repo.clock.advance(hours=1)
    repo.triage(twin, cache_dir=repo.folder / "cache")
    assert (twin.is_open, twin.comments, len(repo.claude.calls)) == (True, [], 2)

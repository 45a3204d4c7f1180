"""What was deleted, moved or edited out is shown nowhere, and leaves the cache. The runner's files too."""

import json
import os

import pytest

from tests.harness import CRASH
from tests.standins.claude import prompt
from tests.standins.runner import schedule
from triage.entry.outputs import outputs
from triage.run import index_loader as archive
from triage.run.outcome import Outcome, Record

SECRET = "zeroday"


def cached_bytes(repo):
    return b"".join(path.read_bytes() for path in (repo.folder / "cache").rglob("*") if path.is_file())


@pytest.fixture
def report(repo):
    repo.installed()
    issue = repo.world.open(f"{CRASH}: a {SECRET}", f"The {SECRET} is in the heredoc lexer.", days=30)
    repo.world.open("Something newer", days=20)
    repo.run(schedule(), cache_dir=repo.folder / "cache")
    assert SECRET.encode() in cached_bytes(repo)
    return issue


@pytest.mark.parametrize("event", ["opened", "sweep"])
def test_a_vanished_issue_is_shown_nowhere_and_leaves_the_cache_at_once(repo, report, event):
    repo.world.delete(report)
    issue, inputs = repo.crash(), {"cache_dir": repo.folder / "cache"}
    repo.hang()
    step = repo.triage(issue, **inputs) if event == "opened" else repo.sweep(**inputs)
    assert step.status == 0 and SECRET not in step.summary + "".join(map(prompt, repo.claude.calls))
    assert SECRET.encode() not in cached_bytes(repo)


def test_a_vanished_issue_that_nothing_resembles_leaves_within_a_week(repo, report, monkeypatch):
    monkeypatch.setattr(archive, "ROLL_CALL_STEP", 2)
    for number in range(30):
        repo.world.open(f"Report {number}", days=15)
    repo.morning(cache_dir=repo.folder / "cache")
    repo.world.delete(report)
    for _ in range(5):
        repo.morning(cache_dir=repo.folder / "cache")
    assert SECRET.encode() not in cached_bytes(repo)
    repo.morning(cache_dir=repo.folder / "cache")
    assert "Fixes" not in repo.operations  # the counts agree again


def test_words_that_were_edited_out_leave_with_the_next_save(repo, report):
    repo.world.edit(report, "Removed.", title="Removed", by="maintainer")
    repo.morning(cache_dir=repo.folder / "cache")
    assert SECRET.encode() not in cached_bytes(repo)


def test_the_records_of_a_full_sweep_fit_a_variable_and_the_file_has_them_whole(repo):
    repo.world.files |= {f"src/parser/{'long_name_' * 9}report{number}.py": "" for number in range(10)}
    for number in range(100):
        repo.world.open(f"Parser report {number} with a long name", hours=1)
    step = repo.sweep()
    whole = json.loads((repo.folder / "workspace" / step.outputs["records-file"]).read_text())
    assert len(step.outputs["records"]) <= 120_000 < len(json.dumps(whole))
    assert [(r["number"], r["priority"]) for r in step.records] == [
        (r["number"], r["priority"]) for r in whole
    ]
    assert len(whole) == 100 and whole[0]["reasons"]


def test_any_number_of_records_fits():
    outcome = Outcome(tuple(Record(number, "標題" * 100) for number in range(3000)))
    text = outputs(outcome, None, single=False)["records"]
    assert len(text) <= 120_000 and json.loads(text)[0]["number"] == 0


@pytest.mark.skipif(os.geteuid() != 0, reason="only root leaves files that others cannot remove")
def test_what_it_leaves_in_the_workspace_belongs_to_the_runner(repo):
    workspace = repo.folder / "workspace"
    workspace.mkdir()
    os.chown(workspace, 1001, 1001)
    repo.crash()
    repo.sweep(cache_dir=workspace / "deep/cache")
    left = list(workspace.rglob("*"))
    assert len(left) > 6 and {path.stat().st_uid for path in left} == {1001}


def test_a_link_in_the_checkout_does_not_redirect_the_records_file(repo):
    (outside := repo.folder / "outside").mkdir()
    (repo.folder / "workspace").mkdir()
    (repo.folder / "workspace/.triage").symlink_to(outside)
    assert repo.triage(repo.crash()).outputs["records-file"] and not list(outside.iterdir())

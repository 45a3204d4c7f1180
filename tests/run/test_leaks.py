"""What was deleted, moved or edited out is shown nowhere, and leaves the cache."""

import pytest

from tests.harness import CRASH
from tests.standins.claude import prompt
from tests.standins.runner import schedule
from triage.run import index_loader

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
@pytest.mark.parametrize("vanished", [True, False])
def test_a_vanished_issue_is_shown_nowhere_and_leaves_the_cache_at_once(repo, report, event, vanished):
    if vanished:
        repo.world.delete(report)
    issue, inputs = repo.crash(), {"cache_dir": repo.folder / "cache"}
    repo.hang()
    step = repo.triage(issue, **inputs) if event == "opened" else repo.sweep(**inputs)
    shown = step.summary + "".join(map(prompt, repo.claude.calls))
    assert step.status == 0
    assert (SECRET in shown, SECRET.encode() in cached_bytes(repo)) == (not vanished, not vanished)


def test_a_vanished_issue_that_nothing_resembles_leaves_within_a_week(repo, report, monkeypatch):
    monkeypatch.setattr(index_loader, "CHECKED_AT_ONCE", 2)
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

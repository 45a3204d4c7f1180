"""What release 1.0 left on users' issues and disks. Every later release must read it the same way."""

from datetime import datetime
from pathlib import Path

import pytest

from tests.standins.runner import button, commented, schedule
from tests.standins.world import BOT
from triage.model.repository import Repository
from triage.project.config import parse_config
from triage.project.labels import Vocabulary
from triage.replay.format import read_tracker

STORED = Path(__file__).with_name("stored")
CLOSING_COMMENT = (
    "<!-- issue-triage-action v1 closed 1 -->\n"
    "Thanks for the report! It describes the same thing as #1, so I'm closing it to keep the discussion in "
    "one place. Please follow along there.\n\n"
    "If yours is a different problem, reply with `/reopen` and it will be reopened for a maintainer."
)


def as_release_one_left_it(repo, comment, close):
    """Its writes, in its order, a second apart."""
    _, issue = repo.twins()
    repo.world.label(issue, "bug", "p2", by=BOT)
    repo.clock.advance(seconds=1)
    repo.world.comment(issue, comment, by=BOT)
    repo.clock.advance(seconds=1)
    repo.world.close(issue, by=BOT, duplicate_of=1) if close else repo.world.assign(issue, "ada", by=BOT)
    repo.clock.advance(seconds=1)
    repo.world.label(issue, "auto-triaged", by=BOT)
    repo.clock.advance(hours=1)
    return issue


def test_an_issue_that_it_closed_is_finished_audited_and_open_to_appeal(repo):
    issue = as_release_one_left_it(repo, CLOSING_COMMENT, close=True)
    assert (repo.sweep().status, repo.github.writes, repo.claude.calls) == (0, [], [])
    summary = repo.run(button(command="audit")).summary
    assert all(f"| {kind} | 1 | 0 |" in summary for kind in ("priority", "close"))
    repo.world.comment(issue, "/reopen", by=issue.author)
    repo.run(commented(issue))
    assert (issue.is_open, issue.labels) == (True, ["bug", "p2", "auto-triaged", "needs-triage"])


@pytest.mark.parametrize("kind", ["duplicate", "regression", "discussed"])
def test_an_issue_that_it_commented_on_gets_no_second_comment(repo, kind):
    issue = as_release_one_left_it(repo, f"<!-- issue-triage-action v1 {kind} 1 -->\nSee #1.", close=False)
    repo.run(schedule(), slack_webhook_url=""), repo.run(button(issue="2"))
    assert (issue.is_open, len(issue.comments), issue.labels) == (True, 1, ["bug", "p2", "auto-triaged"])


def test_its_example_config_means_the_same():
    config = parse_config((STORED / "triage-1.0.yml").read_text())
    labels = Vocabulary(Repository("a/b"), config)
    names = [labels.name(role) for role in ("feature", "support", "spam", "p0")]
    assert names == ["enhancement", "question", None, "priority: critical"]
    assert (config.type, config.priority, bool(config.assignment), config.duplicates) == (
        True,
        True,
        True,
        "close",
    )
    assert list(config.extra_labels) == ["windows", "needs-reproducer"] and not config.native_types
    assert config.team("my-org/storage").members == ["login-one", "login-two"]
    assert config.team("my-org/docs").label == "team/docs"
    assert (config.fallback_owner, config.away) == (["login-one"], ["login-two"])
    assert (config.ignore.authors, config.ignore.labels) == (["renovate[bot]"], ["internal"])
    assert config.thresholds.close == 0.9 and config.comments.closed.startswith("Thank you! We are following")


def test_its_demo_tracker_file_reads_whole():
    tracker = read_tracker(STORED / "issues-1.0.jsonl")
    assert [issue.number for issue in tracker.issues] == list(range(1, 17))
    first = tracker.issues[0]
    assert (first.title, first.author, first.labels) == (
        "Upload to S3 fails for files over 5 GB",
        "reporter-1",
        ("bug",),
    )
    assert first.created_at == datetime.fromisoformat("2026-12-01T09:00:00Z")
    assert tracker.fixes == {
        1: ("stowaway/storage/s3.py", "tests/test_s3.py"),
        2: ("stowaway/cli/prune.py",),
        4: ("docs/install.md",),
        5: ("stowaway/schedule/cron.py",),
        9: ("stowaway/storage/sftp.py",),
        11: ("docs/scheduling.md",),
        12: ("stowaway/cli/prune.py",),
    }

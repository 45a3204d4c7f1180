"""Issues from before the action's first run are left alone, and none from after it is forgotten."""

from datetime import timedelta

import pytest

from tests.backlog.helpers import carry_out, written
from tests.run.scenarios import DONE
from tests.standins.claude import failure
from tests.standins.runner import schedule
from tests.standins.world import BOT
from triage.project.labels import MARK, ROLES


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


def test_first_days_without_credit_lose_nothing(repo):
    repo.claude.intercept = lambda request: failure(402, "billing_error", "Payment required")
    issues = []
    for day in range(3):
        issues.append(repo.world.open(f"Report {day}"))
        assert repo.triage(issues[-1]).status == 1
        repo.clock.advance(days=1)
    repo.claude.intercept = lambda request: None
    repo.morning()
    assert all("auto-triaged" in issue.labels for issue in issues)


@pytest.mark.parametrize("trace", ["timelines", "other labels", "the cache"])
def test_a_deleted_mark_is_survived_and_reported(repo, trace):
    inputs = {"cache_dir": repo.folder / "cache"} if trace == "the cache" else {}
    if trace != "other labels":
        repo.world.create_label("bug"), repo.world.create_label("p2")
    first = repo.crash()
    repo.sweep(**inputs)
    repo.clock.advance(days=2)
    missed = repo.hang()
    repo.world.delete_label("auto-triaged", keep_events=trace == "timelines")
    step = repo.morning(days=5, max_issues=1, dry_run="true", **inputs)
    assert "was deleted" in step.log
    assert "was deleted" in repo.morning(**inputs).log and missed.labels == DONE
    assert (
        first.labels[:2] == ["bug", "p2"]
        and "since 2027-01-04" in repo.world.labels["auto-triaged"]["description"]
    )
    late = repo.world.open("Found late", days=5)
    assert "was deleted" not in repo.morning().log and "auto-triaged" in late.labels


def test_an_old_label_that_serves_as_the_mark_does_not_open_the_backlog(repo):
    repo.configure("labels: {auto-triaged: triaged}")
    repo.world.create_label("triaged", description="Seen", at=repo.world.now() - timedelta(days=900))
    old, new = repo.hang(days=200), repo.crash()
    repo.sweep()
    repo.clock.advance(days=1)
    missed = repo.world.open("Missed")
    assert "deleted" not in repo.morning(days=5).log
    assert (old.labels, "triaged" in new.labels, "triaged" in missed.labels) == ([], True, True)


def test_a_first_run_with_nothing_due_says_how_to_reach_the_backlog(repo):
    repo.crash(days=9)
    assert "<code>since: 30d</code>" in repo.sweep().summary and repo.github.writes == []
    repo.installed()
    assert "first run" not in repo.sweep().summary


@pytest.mark.parametrize("made_by", ["a person", "another tool", "apply"])
def test_an_old_label_named_like_the_mark_does_not_open_the_backlog(repo, made_by):
    now = repo.clock.now()
    repo.clock.time = now - timedelta(days=730)
    earliest = repo.world.open("The first report", days=1)
    if made_by == "apply":
        for number in (1, 2):
            carry_out(repo, written(repo, f"Label #{number} `bug`"))
            repo.clock.advance(days=7), repo.world.open("A later report", days=1)
    elif made_by == "another tool":
        repo.world.create_label("auto-triaged", at=earliest.created_at - timedelta(days=1))
        repo.world.label(earliest, "auto-triaged", by=BOT)
    else:
        repo.world.create_label("auto-triaged")
    repo.clock.time = now
    backlog, new = [repo.crash(days=500), repo.crash(days=400), repo.crash(days=5)], repo.hang()
    repo.sweep()
    missed = repo.world.open("Missed")
    repo.morning(days=40)
    assert [(issue.is_open, issue.labels) for issue in backlog] == [(True, [])] * 3
    assert "auto-triaged" in new.labels and "auto-triaged" in missed.labels


@pytest.mark.parametrize(
    ("description", "reach"), [(f"{ROLES[MARK].description} (digest 2027-01-04T08:03Z)", 90), ("Synced", 30)]
)
def test_an_undated_mark_that_runs_have_used_keeps_its_start(repo, description, reach):
    """Releases 1.0 and 1.1 went by the label's age. A label-sync job may have replaced its description."""
    repo.world.create_label(MARK, description=description, at=repo.world.now() - timedelta(days=90))
    triaged = repo.crash(days=3)
    repo.world.label(triaged, *DONE, by=BOT, at=triaged.created_at)
    older, missed = repo.world.open("Older", days=reach + 3), repo.hang(days=reach - 3)
    repo.morning()
    assert (older.labels, missed.labels) == ([], DONE)
    assert "(since 2026-1" in repo.world.labels[MARK]["description"]


@pytest.mark.parametrize("config", ["", "labels: {auto-triaged: seen}"])
@pytest.mark.parametrize("made_by_hand", [False, True])
def test_renaming_the_mark_triages_nothing_again(repo, config, made_by_hand):
    if made_by_hand:
        repo.world.create_label(MARK)
    issue = repo.crash()
    repo.sweep()
    repo.world.rename_label("auto-triaged", "robot: done")
    repo.configure(config)
    new = repo.hang()
    assert [record["number"] for record in repo.morning().records] == [new.number]
    assert (issue.labels[-1], new.labels[-1]) == ("robot: done", "seen" if config else "robot: done")


def test_a_dry_run_before_going_live_shows_all_issues_of_its_period(repo):
    older, answered = repo.hang(days=9), repo.crash(days=5)
    for issue in (older, answered):
        repo.world.comment(issue, "Thanks, I will look.", at=issue.created_at)
    preview = repo.sweep(since="7d", dry_run=True)
    assert [record["number"] for record in preview.records] == [answered.number]
    assert len(repo.claude.calls) == 1 and "as if it had gone live" in preview.summary
    assert repo.sweep(since="7d").records == []
    repo.installed(days=1)
    assert repo.sweep(since="7d", dry_run=True).records == []

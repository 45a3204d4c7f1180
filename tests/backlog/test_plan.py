"""What a plan offers, and what starts ticked."""

from datetime import timedelta

import pytest

from tests.backlog.helpers import inherit, lines, plan
from tests.harness import CRASH, CRASH_BODY, HANG, OUTAGE
from tests.standins.claude import failure


def closes(repo, **inputs):
    return [line for line in lines(plan(repo, **inputs)[1]) if "Close" in line]


def test_a_plan_covers_duplicates_fixes_spam_labels_and_owners(repo):
    inherit(repo)
    step, text = plan(repo)
    assert (step.status, repo.github.writes, repo.slack.requests) == (0, [], [])
    assert lines(text) == [
        "[x] Close #2 as a duplicate of #1",
        "[x] Close #3 as resolved by the fix for #4",
        "[x] Label #5 `spam`, `p3`",
        "[x] Label #1 `bug`, `p2`",
        "[x] Assign #1 to `ada`",
    ]
    assert text in step.summary
    assert step.log.startswith("Asking claude-sonnet-5-6 about 5 issues will cost about $0.")


def test_the_local_judge_ticks_nothing_and_needs_no_cache(repo):
    inherit(repo)
    found = lines(plan(repo, provider="local", cache_dir="", anthropic_api_key="")[1])
    assert found[:2] == ["[ ] Close #2 as a duplicate of #1", "[ ] Close #3 as resolved by the fix for #4"]
    assert all(line.startswith("[ ]") for line in found) and not repo.claude.requests


STAKES = {
    "an assignee": lambda world, issue: world.assign(issue, "ada"),
    "a maintainer's word": lambda world, issue: world.comment(issue, "The cause is in the lexer."),
    "a discussion": lambda world, issue: [world.comment(issue, "Here too.", who) for who in "abc"],
}


@pytest.mark.parametrize("stake", STAKES)
def test_the_twin_that_has_the_attention_is_kept(repo, stake):
    issues = inherit(repo)
    STAKES[stake](repo.world, issues[2])
    assert closes(repo)[0] == "[ ] Close #1 as a duplicate of #2"
    STAKES[stake](repo.world, issues[1])
    assert closes(repo)[0] == "[ ] Close #2 as a duplicate of #1"


def test_a_chain_becomes_one_group(repo):
    inherit(repo)
    title = "The lexer still crashes on a tab inside a heredoc"
    repo.world.open(title, CRASH_BODY, days=50)
    repo.claude.verdicts[title], repo.claude.opinions[title] = {"duplicate_of": 2}, {"same": True}
    assert closes(repo)[:2] == ["[x] Close #2 as a duplicate of #1", "[ ] Close #7 as a duplicate of #1"]


def test_a_report_after_the_fix_shows_that_it_did_not_help(repo):
    issues = inherit(repo)
    repo.world.open(HANG, issues[3].body, days=50)
    assert "[x] Close #7 as a duplicate of #3" in (found := closes(repo))
    assert not any("fix" in line for line in found)


def test_a_comment_after_the_fix_unticks_it(repo):
    repo.world.comment(inherit(repo)[3], "Still happens.", "third")
    assert closes(repo)[1] == "[ ] Close #3 as resolved by the fix for #4"


@pytest.mark.parametrize("labels", [[], ["p2"]])
def test_a_judged_p0_starts_unticked_as_a_run_would_not_close_it(repo, labels):
    inherit(repo)
    repo.form("labels: [p2]", name="outage.yml")
    for days in (60, 50):
        repo.outage(days=days, author=f"shop-{days}", labels=labels)
    assert "[ ] Close #8 as a duplicate of #7" in closes(repo)
    repo.claude.verdicts[OUTAGE] = {"priority": "p1"}
    assert "[x] Close #8 as a duplicate of #7" in closes(repo, cache_dir=repo.folder / "other")


def test_an_original_that_was_rewritten_starts_unticked(repo):
    issues = inherit(repo)
    assert closes(repo)[0] == "[x] Close #2 as a duplicate of #1"
    repo.world.edit(issues[1], f"{CRASH_BODY} Rewritten to match a later report.")
    repo.clock.advance(hours=1)
    assert closes(repo)[0] == "[ ] Close #2 as a duplicate of #1"


@pytest.mark.parametrize(("days_after_the_fix", "box"), [(-1, "[x]"), (1, "[ ]")])
def test_a_fixed_issue_counts_as_rewritten_only_after_its_fix(repo, days_after_the_fix, box):
    fixed, now = inherit(repo)[4], repo.clock.now()
    repo.clock.time = fixed.closed_at + timedelta(days=days_after_the_fix)
    repo.world.edit(fixed, f"{fixed.body} Typo.")
    repo.clock.time = now
    assert f"{box} Close #3 as resolved by the fix for #4" in closes(repo)


def test_a_rate_limit_that_outlasts_the_time_limit_pauses_the_plan(repo):
    inherit(repo)
    limited = failure(429, "rate_limit_error", "Slow down", retry_after=400)
    repo.claude.intercept = lambda request: limited if repo.claude.calls[1:] else repo.clock.sleep(100)
    step, text = plan(repo)
    assert (step.status, bool(text)) == (0, False) and "press Run workflow again" in step.log


def test_doubt_unticks(repo):
    inherit(repo)
    repo.claude.opinions[CRASH] = {"confidence": 0.8}
    repo.claude.opinions[HANG] = {"new_quote": "words that nobody wrote in this report"}
    repo.claude.verdicts[CRASH] = {"confidence": 0.6}
    assert [line for line in lines(plan(repo)[1]) if "[x]" in line and "#3" not in line] == [
        "[x] Label #5 `spam`, `p3`"
    ]


def test_what_people_undid_or_the_config_ignores_is_not_offered(repo):
    world, issues = repo.world, inherit(repo)
    world.label(issues[1], "bug", "p1")
    for name in ("bug", "p1"):
        world.unlabel(issues[1], name)
    world.close(issues[2])
    world.reopen(issues[2])
    repo.configure("assignment: false\nignore: {authors: [third, spammer]}")
    assert lines(plan(repo)[1]) == ["[x] Label #2 `bug`, `p2`"]


def test_a_plan_from_a_file_is_named_by_repo_or_by_hand(live, tmp_path):
    inherit(live)
    file, saved = tmp_path / "issues.jsonl", tmp_path / "plan.md"
    live.cli("export", "--repo", "acme/widgets", "-o", file)
    named = live.cli("backlog", "--issues", file, "--repo", "acme/widgets")
    assert "for `acme/widgets`" in named.stdout and not live.github.requests
    assert live.cli("backlog", "--issues", file, "-o", saved).returncode == 0
    refused = live.cli("apply", saved, "--repo", "acme/widgets", "--apply")
    assert (refused.returncode, "names no repository" in " ".join(refused.stderr.split())) == (2, True)
    saved.write_text(saved.read_text().replace("OWNER/NAME", "acme/widgets", 1))
    preview = live.cli("apply", saved, "--repo", "acme/widgets")
    assert "4 issues would be changed" in preview.stdout and not live.github.writes

"""What earlier releases left on users' issues and disks. Every later release must read it the same way.

The files in `stored/1.1` are release 1.1's own output, from runs on the stand-ins. Never regenerate them.
"""

import re
from datetime import datetime
from pathlib import Path

import pytest
import yaml

from tests.backlog.helpers import carry_out
from tests.harness import CRASH
from tests.run.scenarios import MORE, VAGUE
from tests.standins.runner import button, commented, schedule
from tests.standins.slack import text_of
from tests.standins.world import BOT, StoredIssue
from triage.replay.format import read_tracker

STORED = Path(__file__).with_name("stored")
CONFIGS = {"1.0": STORED / "triage-1.0.yml", "1.1": STORED / "1.1/triage.yml"}


def restore(repo, name, without=None):
    """Puts the repository in a state that release 1.1 left, and returns its issues by number.

    For a control, `without` is a pattern to cut from the stored text.
    """
    text = (STORED / f"1.1/{name}.yml").read_text(encoding="utf-8")
    if without:
        text, cuts = re.subn(without, "", text)
        assert cuts
    stored, world = yaml.safe_load(text), repo.world
    repo.clock.time = stored["now"]
    world.files |= stored["files"]
    for label in stored["labels"]:
        world.create_label(**label)
    for fields in stored["issues"]:
        number = world.open(fields["title"], number=fields["number"]).number
        issue = world.issues[number] = StoredIssue(**fields)
        for place, event in enumerate(issue.timeline):
            if event["kind"] == "IssueComment":
                event["id"] = f"IC_{number}_stored{place}"
    repo.clock.advance(hours=1)
    return world.issues


def assert_nothing_is_due(repo):
    assert (repo.sweep().status, repo.github.writes, repo.claude.calls) == (0, [], [])


# The example configs


@pytest.fixture(params=CONFIGS)
def configured(request, repo):
    repo.configure(CONFIGS[request.param].read_text(encoding="utf-8"))
    repo.world.assignable |= {"login-one", "login-two"}
    return repo


only_1_1 = pytest.mark.parametrize("configured", ["1.1"], indirect=True)


@pytest.mark.parametrize(
    ("verdict", "labels"),
    [
        ({"type": "feature"}, {"enhancement", "p2"}),
        ({"type": "support"}, {"question", "p2"}),
        ({"type": "spam"}, {"p3"}),
        ({"extra_labels": ["windows", "macos"]}, {"bug", "p2", "windows"}),
        ({"confidence": 0.7}, {"bug", "p2", "low-confidence"}),
    ],
)
def test_the_config_names_the_labels(configured, verdict, labels):
    configured.world.types = ["Bug", "Feature"]
    configured.claude.verdicts[CRASH] = verdict
    configured.triage(issue := configured.crash())
    assert (set(issue.labels), issue.type) == (labels | {"auto-triaged"}, None)
    rules = configured.claude.calls[0].json["system"][0]["text"]
    assert "Anything that can lose data is at least p1." in rules and "Happens only on Windows" in rules


def test_the_config_names_the_p0_label(configured):
    configured.triage(issue := configured.outage())
    assert "priority: critical" in issue.labels


@pytest.mark.parametrize(
    ("owner", "assignees", "team_labels"),
    [
        ("@my-org/storage", ["login-one"], []),
        ("@my-org/docs", [], ["team/docs"]),
        ("@login-two", ["login-one"], []),  # who is away, so that the fallback owner gets it
    ],
)
def test_the_config_names_the_owners(configured, owner, assignees, team_labels):
    configured.world.set_codeowners(f"* {owner}")
    configured.triage(issue := configured.crash())
    assert issue.assignees == assignees
    assert set(issue.labels) == {"bug", "p2", "auto-triaged", *team_labels}


@pytest.mark.parametrize(
    ("details", "triaged"),
    [({}, True), ({"author": "renovate[bot]"}, False), ({"labels": ["internal"]}, False)],
)
def test_the_config_names_what_is_ignored(configured, details, triaged):
    configured.triage(issue := configured.crash(**details))
    assert ("auto-triaged" in issue.labels) == triaged


@pytest.mark.parametrize(
    ("author", "confidence", "closed"),
    [("reporter", 0.9, True), ("reporter", 0.89, False), ("ada", 0.9, False)],
)
def test_the_config_says_when_and_in_what_words_to_close(configured, author, confidence, closed):
    _, twin = configured.twins(author=author)
    configured.claude.opinions[CRASH] = {"confidence": confidence}
    configured.triage(twin)
    assert twin.is_open != closed
    assert ("Thank you! We are following this in #1" in twin.comments[0]) == closed


@only_1_1
def test_the_config_of_1_1_has_a_second_spelling_a_label_pattern_and_a_reply(configured):
    configured.world.create_label("area/lexer")
    configured.world.label(issue := configured.crash(), "proposal", by="labeler[bot]")
    configured.claude.verdicts[CRASH] = {"extra_labels": ["area/lexer"], "replies": ["reproducer"]}
    configured.triage(issue)
    assert set(issue.labels) == {"proposal", "p2", "area/lexer", "needs-reproducer", "auto-triaged"}
    assert issue.comments[0].endswith("Could you add a minimal example?")
    assert configured.says(issue, MORE[0]).records[0]["look"] == 2
    assert "needs-reproducer" not in issue.labels


@only_1_1
@pytest.mark.parametrize(("commenter", "closed"), [("our-ci-account", True), ("passer-by", False)])
def test_the_config_of_1_1_names_the_robots(configured, commenter, closed):
    _, twin = configured.twins()
    configured.world.comment(twin, "The build passes.", by=commenter)
    configured.triage(twin)
    assert twin.is_open != closed


@only_1_1
def test_the_config_of_1_1_says_whom_to_mention_in_slack(configured):
    configured.world.set_codeowners("* @login-one")
    configured.triage(configured.outage())
    assert "<@U012AB3CD>" in text_of(configured.slack.messages[0])


# A plan of format 1


@pytest.fixture
def plan_text(repo):
    repo.world.types = ["Bug", "Feature"]
    repo.world.priorities = ["Urgent", "High", "Medium", "Low"]
    restore(repo, "backlog")
    return (STORED / "1.1/plan.md").read_text(encoding="utf-8")


def test_the_ticked_lines_of_a_plan_are_carried_out_once_and_no_others(repo, plan_text):
    issues = repo.world.issues
    untouched = {number: list(issues[number].timeline) for number in (6, 9, 10, 11)}
    carry_out(repo, plan_text, assign=True)
    assert (issues[2].is_open, issues[2].duplicate_of) == (False, 1)
    assert (issues[3].is_open, issues[3].duplicate_of) == (False, 4)
    assert "#1" in issues[2].comments[0] and "#4" in issues[3].comments[0]
    assert (set(issues[1].labels), issues[1].assignees) == ({"bug", "p2", "auto-triaged"}, ["ada"])
    assert set(issues[5].labels) == {"spam", "p3", "auto-triaged"}
    assert (set(issues[7].labels), issues[7].assignees) == ({"bug", "p3", "auto-triaged"}, ["bo"])
    assert (issues[8].type, issues[8].priority, issues[8].labels) == ("Feature", "High", ["auto-triaged"])
    assert {number: issues[number].timeline for number in untouched} == untouched
    carry_out(repo, plan_text, assign=True)
    assert repo.github.writes == []


def test_the_unticked_lines_of_a_plan_are_carried_out_once_a_person_ticks_them(repo, plan_text):
    issues = repo.world.issues
    carry_out(repo, plan_text.replace("- [ ]", "- [x]"))
    assert (issues[10].duplicate_of, set(issues[9].labels)) == (9, {"bug", "p2", "auto-triaged"})
    assert issues[1].assignees == []  # that takes `--assign`


# The dates in the description of `auto-triaged`


@pytest.mark.parametrize(("without", "caught_up"), [(None, True), ("since 2027-01-04, ", False)])
def test_the_stored_start_says_how_far_back_a_sweep_catches_up(repo, without, caught_up):
    restore(repo, "start-date", without)
    before = repo.world.open("Before the start", at=datetime.fromisoformat("2027-01-03T23:00Z"))
    after = repo.world.open("After the start", at=datetime.fromisoformat("2027-01-04T01:00Z"))
    for issue in (before, after):  # so that its age alone decides
        repo.world.comment(issue, "Seen.", at=issue.created_at)
    assert repo.sweep().status == 0
    assert (before.labels, "auto-triaged" in after.labels) == ([], caught_up)


def test_the_stored_start_outlives_the_next_digest(repo):
    restore(repo, "start-date")
    repo.world.open("A new report")
    repo.morning()
    description = repo.world.labels["auto-triaged"]["description"]
    assert "since 2027-01-04" in description and "digest 2027-01-16T08:03Z" in description


@pytest.mark.parametrize(("without", "counted"), [(None, ["1"]), (r" \(digest .*?\)", [])])
def test_the_stored_digest_time_says_where_the_next_digest_begins(repo, without, counted):
    restore(repo, "digest-time", without)
    repo.triage(repo.world.open("Opened after the last digest"))
    repo.morning(days=3)  # two scheduled runs were dropped
    headlines = " ".join(message["text"] for message in repo.slack.messages)
    assert re.findall(r"(\d+) issues? triaged", headlines) == counted


@pytest.mark.parametrize(("without", "told_again"), [(None, False), (r"\+30s", True)])
def test_the_stored_seconds_keep_the_last_digests_news_from_being_told_again(repo, without, told_again):
    restore(repo, "digest-time", without)
    assert repo.morning().status == 0
    assert (
        any("reopened after an objection" in text_of(message) for message in repo.slack.messages)
        == told_again
    )


# The markers in comments

POINTERS = ["duplicate", "covered", "regression", "fixed", "discussed"]
# A marker on the comment's first line, and any that follow it. The stored text spells a line break as \n.
MARKERS = r"(<!-- [a-z0-9 -]+ -->\\n)+"


def test_an_issue_that_1_1_closed_is_finished_audited_and_open_to_appeal(repo):
    issue = restore(repo, "comment-closed")[2]
    assert_nothing_is_due(repo)
    assert "| close | 1 | 0 |" in repo.run(button(command="audit")).summary
    repo.says(issue, "/reopen")
    assert issue.is_open and "needs-triage" in issue.labels


@pytest.mark.parametrize("kind", POINTERS)
@pytest.mark.parametrize(("without", "pointed_again"), [(None, False), (MARKERS, True)])
def test_an_original_that_1_1_pointed_to_is_not_pointed_to_again(repo, kind, without, pointed_again):
    issue = restore(repo, f"comment-{kind}", without)[2]
    assert repo.says(issue, MORE[0]).records[0]["look"] == 2
    assert issue.is_open and ("#1" in issue.comments[-1]) == pointed_again


@pytest.mark.parametrize("kind", [*POINTERS, "reply"])
@pytest.mark.parametrize(("without", "remembered"), [(None, True), (MARKERS, False)])
def test_a_reply_of_1_1_waits_for_the_reporter_and_is_not_repeated(repo, kind, without, remembered):
    issue = restore(repo, f"comment-{kind}", without)[2]
    assert_nothing_is_due(repo)
    repo.claude.verdicts[CRASH] = {"replies": ["reproducer", "version"]}
    repo.says(issue, MORE[0])
    asked = [sum(words in comment for comment in issue.comments) for words in ("example?", "version is it?")]
    if remembered:
        assert asked == [1, 1] and "needs-mre" not in issue.labels
    else:
        assert asked == [2, 2] and "needs-mre" in issue.labels


@pytest.mark.parametrize(("without", "named_again"), [(None, False), (r"<!-- related [0-9 ]+ -->\\n", True)])
def test_related_issues_that_1_1_named_are_not_named_again(repo, without, named_again):
    issue = restore(repo, "comment-reply", without)[2]
    repo.claude.verdicts[CRASH] = {"suspects": [1, 3, 4]}
    repo.claude.opinions[CRASH] = {"relation": "related", "related": [3, 4]}
    assert repo.says(issue, MORE[0]).records[0]["look"] == 2
    assert ("#3" in issue.comments[-1]) == named_again


# An issue that has had a second look. The first gave it `support` and `p3`, and the second `bug` and `p2`.


def test_after_a_second_look_the_issue_is_not_triaged_again(repo):
    issue = restore(repo, "second-look")[1]
    assert_nothing_is_due(repo)
    assert (repo.run(commented(issue)).status, repo.github.writes, repo.claude.calls) == (0, [], [])
    repo.says(issue, MORE[0])
    assert len(repo.claude.calls) == 1


def test_the_second_look_counts_towards_the_limit(repo):
    issue = restore(repo, "second-look")[1]
    steps = [repo.says(issue, MORE[0]) for _ in range(5)]
    assert [record["look"] for step in steps for record in step.records] == [3, 4, 5, 6]


@pytest.mark.parametrize(("set_again_by_hand", "labels"), [(False, {"docs", "p1"}), (True, {"bug", "p2"})])
def test_the_labels_of_a_second_look_are_the_actions_own_to_revise(repo, set_again_by_hand, labels):
    issue = restore(repo, "second-look")[1]
    if set_again_by_hand:
        for name in ("bug", "p2"):
            repo.world.unlabel(issue, name)
            repo.world.label(issue, name)
    repo.claude.verdicts[VAGUE] = {"type": "docs", "priority": "p1"}
    repo.says(issue, MORE[0])
    assert set(issue.labels) == labels | {"auto-triaged"}


def test_audit_counts_a_persons_correction_of_a_second_look_but_not_the_look_itself(repo):
    issue = restore(repo, "second-look")[1]
    summary = repo.run(button(command="audit")).summary
    assert "| type | 1 | 0 |" in summary and "| priority | 1 | 0 |" in summary
    repo.world.unlabel(issue, "bug")
    repo.world.label(issue, "question")
    summary = repo.run(button(command="audit")).summary
    assert "| type | 1 | 1 |" in summary and "| priority | 1 | 0 |" in summary
    assert "| type | bug | question |" in summary


# Release 1.0's comments and tracker files

CLOSING_COMMENT = (
    "<!-- issue-triage-action v1 closed 1 -->\n"
    "Thanks for the report! It describes the same thing as #1, so I'm closing it to keep the discussion in "
    "one place. Please follow along there.\n\n"
    "If yours is a different problem, reply with `/reopen` and it will be reopened for a maintainer."
)


def as_1_0_left_it(repo, comment, close):
    """Returns an issue with release 1.0's writes, in its order, a second apart."""
    _, issue = repo.twins()
    repo.world.label(issue, "bug", "p2", by=BOT)
    repo.clock.advance(seconds=1)
    repo.world.comment(issue, comment, by=BOT)
    repo.clock.advance(seconds=1)
    if close:
        repo.world.close(issue, by=BOT, duplicate_of=1)
    else:
        repo.world.assign(issue, "ada", by=BOT)
    repo.clock.advance(seconds=1)
    repo.world.label(issue, "auto-triaged", by=BOT)
    repo.clock.advance(hours=1)
    return issue


def test_an_issue_that_1_0_closed_is_finished_audited_and_open_to_appeal(repo):
    issue = as_1_0_left_it(repo, CLOSING_COMMENT, close=True)
    assert (repo.sweep().status, repo.github.writes, repo.claude.calls) == (0, [], [])
    summary = repo.run(button(command="audit")).summary
    assert all(f"| {kind} | 1 | 0 |" in summary for kind in ("priority", "close"))
    repo.world.comment(issue, "/reopen", by=issue.author)
    repo.run(commented(issue))
    assert (issue.is_open, issue.labels) == (True, ["bug", "p2", "needs-triage", "auto-triaged"])


@pytest.mark.parametrize("kind", ["duplicate", "regression", "discussed"])
def test_an_issue_that_1_0_commented_on_gets_no_second_comment(repo, kind):
    issue = as_1_0_left_it(repo, f"<!-- issue-triage-action v1 {kind} 1 -->\nSee #1.", close=False)
    repo.run(schedule(), slack_webhook_url="")
    repo.run(button(issue="2"))
    assert (issue.is_open, len(issue.comments), issue.labels) == (True, 1, ["bug", "p2", "auto-triaged"])


def test_the_demo_tracker_file_of_1_0_reads_whole():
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

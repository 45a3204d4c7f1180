"""A second look, replies and objections."""

import pytest

from tests.harness import CRASH, IDENTITIES, OUTAGE_BODY, P0
from tests.standins.claude import message
from tests.standins.runner import button, edited

VAGUE = "It does not work"
DETAILS = f"{OUTAGE_BODY} It fails in src/parser/lexer.py."
MORE = [
    "The same thing happens under sustained load on our arm machines, roughly twice in every hour.",
    "Turning off compression makes it disappear completely, although downloads then take much longer.",
    "Separately, I bisected everything down to one commit that rewrote buffering inside the network stack.",
]
REPLIES = """
replies:
  reproducer: { when: A bug without steps to reproduce it, say: Could you add a minimal example?,
    label: needs-mre, waits: true }
  forum: { when: A usage question, say: Our forum answers these faster. }
"""


def vague_issue(repo, **first_verdict):
    repo.installed()
    unsure = {"type": "support", "priority": "p3", "confidence": 0.5, "file": 0} | first_verdict
    repo.claude.verdicts[VAGUE] = lambda shown: P0 if "production shop" in shown else unsure
    issue = repo.world.open(VAGUE, "Help")
    repo.triage(issue)
    return issue


@pytest.mark.parametrize("identity", IDENTITIES)
@pytest.mark.parametrize("how", ["comment", "edit"])
@pytest.mark.parametrize("run", ["at once", "sweep", "by number"])
def test_real_content_gets_a_second_look(repo, identity, how, run):
    repo.act_as(identity)
    issue = vague_issue(repo)
    assert issue.labels == ["support", "p3", "low-confidence", "needs-triage", "auto-triaged"]
    repo.clock.advance(minutes=20)
    repo.world.comment(issue, DETAILS, by=issue.author) if how == "comment" else repo.world.edit(
        issue, DETAILS
    )
    step = repo.run({"at once": edited(issue), "sweep": button(), "by number": button(issue="1")}[run])
    assert (issue.labels, issue.assignees, step.records[0]["look"]) == (
        ["bug", "p0", "auto-triaged"],
        ["ada"],
        2,
    )
    assert VAGUE in repo.told["Open p0"]
    for trigger in (edited(issue), button()):
        assert (repo.run(trigger).status, repo.github.writes, repo.claude.calls) == (0, [], [])


@pytest.mark.parametrize(
    ("by", "said", "days", "config"),
    [
        ("reporter", "+1, any update?", 0, ""),
        ("passer-by", DETAILS, 0, ""),
        ("reporter", DETAILS, 15, ""),
        ("reporter", DETAILS, 0, "second-look: false"),
    ],
)
def test_nothing_else_does(repo, by, said, days, config):
    repo.configure(config)
    issue = vague_issue(repo)
    assert repo.says(issue, said, by, minutes=20 + days * 1440).status == 0
    assert repo.github.writes == repo.claude.calls == []


@pytest.mark.parametrize(("body", "by"), [("Help.", None), (DETAILS, "maintainer")])
def test_nor_does_a_small_edit_or_someone_elses(repo, body, by):
    issue = vague_issue(repo)
    repo.clock.advance(minutes=5)
    repo.world.edit(issue, body, by=by)
    assert (repo.run(edited(issue)).status, repo.claude.calls) == (0, [])


def test_a_reporter_gets_two_more_looks_at_most(repo):
    issue, calls = vague_issue(repo), []
    for said in MORE:
        repo.says(issue, said)
        calls.append(len(repo.claude.calls))
    repo.morning()
    assert (calls, repo.claude.calls) == ([1, 1, 0], [])


def test_it_changes_only_what_no_person_has_touched(repo):
    issue = vague_issue(repo)
    repo.clock.advance(minutes=5)
    repo.world.unlabel(issue, "support"), repo.world.label(issue, "question"), repo.world.assign(issue, "cy")
    repo.world.unlabel(issue, "p3"), repo.world.label(issue, "p3")
    repo.says(issue, DETAILS)
    assert ({"question", "p3"} <= set(issue.labels), {"bug", "p0", "p1"} & set(issue.labels)) == (True, set())
    assert (issue.assignees, repo.slack.messages) == (["cy"], [])


@pytest.mark.parametrize(
    ("verdict", "labels"),
    [
        ({"priority": "p3"}, {"bug", "p2"}),
        ({"priority": "p1"}, {"bug", "p1"}),
        ({"type": "docs", "priority": "p1", "confidence": 0.6}, {"bug", "p2"}),
        ({"type": "docs", "file": 2}, {"docs", "p2"}),
    ],
)
def test_priority_only_rises_on_a_sure_verdict_and_nobody_is_reassigned(repo, verdict, labels):
    repo.triage(issue := repo.crash())
    repo.claude.verdicts[CRASH] = verdict
    repo.says(issue, MORE[0])
    assert (set(issue.labels), issue.assignees) == (labels | {"auto-triaged"}, ["ada"])


def test_a_second_look_points_to_a_duplicate_but_does_not_close(repo):
    _, twin = repo.twins()
    repo.claude.verdicts[CRASH] = lambda shown: {"suspects": [1] * ("<comment>" in shown)}
    repo.triage(twin)
    (record,) = repo.says(twin, MORE[0]).records
    assert (twin.is_open, record["comment"], record["kept_open_by"]) == (
        True,
        "duplicate",
        ["it was triaged before"],
    )


def test_what_is_added_while_the_model_thinks_is_read_in_the_first_look(repo):
    repo.claude.verdicts[VAGUE] = lambda shown: P0 if "production shop" in shown else {"priority": "p3"}
    issue = repo.world.open(VAGUE, "Help")
    repo.while_thinking(lambda: repo.world.comment(issue, DETAILS, by=issue.author))
    assert repo.triage(issue).outputs["priority"] == "p0"


def test_a_second_look_that_the_model_declines_is_not_tried_for_ever(repo):
    issue = vague_issue(repo)
    repo.claude.intercept = lambda request: message("", "refusal")
    repo.says(issue, DETAILS), repo.morning()
    assert repo.claude.calls == [] and "low-confidence" in issue.labels


def test_replies_share_one_comment_in_the_maintainers_words(repo):
    repo.configure(REPLIES)
    issue = vague_issue(repo, replies=["Forum", "reproducer", "made-up @everyone"])
    assert "- reproducer: A bug without steps" in repo.claude.calls[0].json["system"][0]["text"]
    assert issue.comments == [
        "<!-- issue-triage-action v1 reply 0 -->\n<!-- replies reproducer forum -->\n"
        "Could you add a minimal example?\n\nOur forum answers these faster."
    ]
    assert "needs-mre" in issue.labels
    repo.morning(days=60)
    assert (issue.is_open, "needs-mre" in issue.labels, repo.claude.calls) == (True, True, [])


@pytest.mark.parametrize(("days", "calls"), [(1, 1), (20, 0)])
def test_the_waiting_label_comes_off_when_the_reporter_answers_and_nothing_is_asked_twice(repo, days, calls):
    repo.configure(REPLIES)
    issue = vague_issue(repo, replies=["reproducer"])
    repo.says(issue, "Same here", by="passer-by")
    assert "needs-mre" in issue.labels
    repo.says(issue, "I can't, sorry.", minutes=days * 1440)
    assert ("needs-mre" in issue.labels, len(repo.claude.calls), len(issue.comments)) == (False, calls, 3)
    assert (repo.sweep().status, repo.github.writes) == (0, [])


@pytest.mark.parametrize(
    "why", ["a maintainer replied", "a private member replied", "a maintainer opened it", "closed"]
)
def test_no_reply_is_made(repo, why):
    repo.configure(REPLIES)
    repo.world.private_members.add("bo")
    issue = (
        repo.twins()[1] if why == "closed" else repo.crash(author="ada" if "opened" in why else "reporter")
    )
    if "replied" in why:
        repo.world.comment(issue, "Looking.", by="bo" if "private" in why else "ada")
    repo.claude.verdicts[CRASH] = {"replies": ["reproducer"]}
    repo.triage(issue)
    assert "needs-mre" not in issue.labels and "minimal example" not in "".join(issue.comments)


@pytest.mark.parametrize(("config", "comments"), [("", 0), ("related-issues: true", 1)])
def test_related_issues_are_named_only_if_asked_for(repo, config, comments):
    repo.configure(config)
    _, twin = repo.twins()
    other = repo.world.open("The lexer crashes on long lines", days=2)
    repo.claude.verdicts[CRASH] = {"suspects": [1, other.number]}
    repo.claude.opinions[CRASH] = {"relation": "related", "related": [other.number, 77]}
    repo.triage(twin)
    assert [comment.endswith(": #1, #3.") for comment in twin.comments] == [True] * comments


@pytest.mark.parametrize(
    ("by", "said", "reopened", "flagged"),
    [
        ("reporter", "Not the same, please /reopen", True, True),
        ("reporter", "this is not a duplicate", False, True),
        ("reporter", "```\n/reopen\n```", False, True),
        ("passer-by", "/reopen", False, True),
        ("ada", "Yes, the same.", False, False),
        ("welcome[bot]", "Thanks!", False, False),
    ],
)
def test_a_comment_on_our_close_reopens_it_or_is_put_before_a_maintainer(repo, by, said, reopened, flagged):
    _, twin = repo.twins()
    repo.triage(twin)
    repo.says(twin, said, by)
    assert (twin.is_open, "needs-triage" in twin.labels, len(twin.comments)) == (reopened, flagged, 2)
    repo.morning()
    told = repo.told if repo.slack.messages else {}
    assert ("Objections to a close" in told, "Reopened on appeal" in told) == (
        flagged and not reopened,
        reopened,
    )
    assert repo.claude.calls == []


def test_p0_details_that_arrive_during_the_second_opinion_keep_a_duplicate_open(repo):
    _, twin = repo.twins()
    repo.claude.verdicts[CRASH] = lambda shown: P0 if "production shop" in shown else {}
    repo.while_thinking(lambda: repo.world.comment(twin, DETAILS, by=twin.author), call=2)
    repo.triage(twin)
    assert (twin.is_open, "p0" in twin.labels, len(repo.slack.messages)) == (True, True, 1)


@pytest.mark.parametrize("original_priority", ["p2", "p0"])
def test_an_appeal_with_p0_details_alerts_at_once(repo, original_priority):
    original, twin = repo.twins()
    repo.triage(twin)
    repo.world.label(original, original_priority)
    repo.claude.verdicts[CRASH] = P0
    repo.says(twin, f"/reopen\n\n{DETAILS}")
    assert ({"p0", "needs-triage"} <= set(twin.labels), CRASH in repo.told["Open p0"]) == (True, True)
    assert (repo.sweep().status, repo.claude.calls) == (0, [])


def test_an_objection_reaches_slack_under_a_personal_token(repo):
    repo.act_as("personal")
    repo.triage(twin := repo.twins()[1])
    repo.says(twin, "this is not a duplicate"), repo.morning()
    assert "Objections to a close" in repo.told


def test_an_archived_type_does_not_cost_a_second_look_its_priority(repo):
    repo.world.archived.add(repo.world.create_label("bug")["name"])
    repo.says(issue := vague_issue(repo), DETAILS)
    assert {"p0", "needs-triage", "auto-triaged"} <= set(issue.labels)


def test_a_label_that_two_replies_share_stays_for_the_second_question(repo):
    repo.configure(
        "replies: {a: &a {when: x, say: A?, label: needs-info, waits: true}, b: {<<: *a, say: B?}}"
    )
    issue = vague_issue(repo, replies=["a"])
    repo.claude.verdicts[VAGUE] = {"replies": ["b"]}
    repo.says(issue, "Version 2.")
    assert issue.comments[-1].endswith("B?") and "needs-info" in issue.labels

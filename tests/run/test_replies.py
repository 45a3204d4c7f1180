"""The maintainers' standard replies, the labels that wait for an answer, and related issues."""

import pytest

from tests.harness import CRASH
from tests.run.scenarios import VAGUE, vague_issue

REPLIES = """
replies:
  reproducer: { when: A bug without steps to reproduce it, say: Could you add a minimal example?,
    label: needs-mre, waits: true }
  forum: { when: A usage question, say: Our forum answers these faster. }
"""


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


@pytest.mark.parametrize(("days", "calls"), [(1, 1), (20, 1)])
def test_the_waiting_label_comes_off_when_it_is_answered_and_nothing_is_asked_twice(repo, days, calls):
    repo.configure(REPLIES)
    issue = vague_issue(repo, replies=["reproducer"])
    repo.says(issue, "Will do!")
    assert "needs-mre" in issue.labels
    repo.says(issue, "I can't, sorry.", minutes=days * 1440)
    assert ("needs-mre" in issue.labels, len(repo.claude.calls), len(issue.comments)) == (False, calls, 3)
    assert (repo.sweep().status, repo.github.writes) == (0, [])


@pytest.mark.parametrize(
    ("author", "commenter", "replied"),
    [
        ("reporter", "passer-by", True),
        ("reporter", "ada", False),
        ("reporter", "bo", False),  # a maintainer whose membership is private
        ("ada", "passer-by", False),
    ],
)
def test_no_reply_is_made_where_a_maintainer_has_written(repo, author, commenter, replied):
    repo.configure(REPLIES)
    repo.world.private_members.add("bo")
    issue = repo.crash(author=author)
    repo.world.comment(issue, "Looking.", by=commenter)
    repo.claude.verdicts[CRASH] = {"replies": ["reproducer"]}
    repo.triage(issue)
    assert ("needs-mre" in issue.labels, "minimal example" in "".join(issue.comments)) == (replied, replied)


@pytest.mark.parametrize(("confidence", "stays_open"), [(0.95, False), (0.8, True)])
def test_no_reply_is_made_on_an_issue_that_is_being_closed(repo, confidence, stays_open):
    repo.configure(REPLIES)
    _, twin = repo.twins()
    repo.claude.verdicts[CRASH] = {"replies": ["reproducer"]}
    repo.claude.opinions[CRASH] = {"confidence": confidence}
    repo.triage(twin)
    assert twin.is_open == stays_open
    assert ("needs-mre" in twin.labels, "minimal example" in twin.comments[0]) == (stays_open, stays_open)


@pytest.mark.parametrize(("config", "comments"), [("", 0), ("related-issues: true", 1)])
def test_related_issues_are_named_only_if_asked_for(repo, config, comments):
    repo.configure(config)
    _, twin = repo.twins()
    other = repo.world.open("The lexer crashes on long lines", days=2)
    repo.claude.verdicts[CRASH] = {"suspects": [1, other.number]}
    repo.claude.opinions[CRASH] = {"relation": "related", "related": [other.number, 77]}
    repo.triage(twin)
    assert [comment.endswith(": #1, #3.") for comment in twin.comments] == [True] * comments


def test_a_label_that_two_replies_share_stays_for_the_second_question(repo):
    repo.configure(
        "replies: {a: &a {when: x, say: A?, label: needs-info, waits: true}, b: {<<: *a, say: B?}}"
    )
    issue = vague_issue(repo, replies=["a"])
    repo.claude.verdicts[VAGUE] = {"replies": ["b"]}
    repo.says(issue, "Version 2.")
    assert issue.comments[-1].endswith("B?") and "needs-info" in issue.labels

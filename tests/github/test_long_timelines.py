"""Reading one issue is bounded, and still shows the newest events and the action's own."""

import pytest

from tests.github.client import connect


def read(repo, issue):
    """Returns the issue's events, and how many requests they took."""
    github = connect(repo)
    repo.forget_requests()
    return github.read([issue.number])[issue.number].events, len(repo.github.requests)


def discuss(repo, issue, count, text="Me too"):
    for number in range(count):
        repo.clock.advance(minutes=1)
        repo.world.comment(issue, f"{text} {number}", by="passer-by")
    repo.clock.advance(minutes=1)


@pytest.mark.parametrize("comments", [99, 100, 150, 199])
def test_up_to_two_hundred_events_are_all_read_once_and_in_order(repo, comments):
    discuss(repo, issue := repo.crash(), comments)
    repo.world.label(issue, "bug")
    events, _ = read(repo, issue)
    assert [event.subject for event in events] == [*issue.comments, "bug"]


def test_thousands_of_events_take_three_requests_and_hide_no_label(repo):
    discuss(repo, issue := repo.crash(), 1500)
    repo.world.label(issue, "auto-triaged", by="github-actions[bot]")
    discuss(repo, issue, 1500, "Any news")
    for number in range(300):
        repo.world.edit(issue, title=f"Title {number}")
    events, requests = read(repo, issue)
    assert requests == 3 and len(events) < 400
    assert {"Me too 0", "auto-triaged", "Any news 1499"} <= {event.subject for event in events}


@pytest.mark.parametrize("identity", ["GITHUB_TOKEN", "personal"])
def test_a_close_in_the_middle_of_a_long_discussion_can_be_appealed(repo, identity):
    repo.act_as(identity)
    _, twin = repo.twins()
    for number in range(300):
        repo.world.comment(twin, f"Build {number} failed", by="ci[bot]", at=twin.created_at)
    repo.triage(twin)
    assert not twin.is_open
    discuss(repo, twin, 300)
    repo.says(twin, "/reopen")
    assert twin.is_open


def test_of_many_long_comments_only_the_newest_is_kept_whole(repo):
    discuss(repo, issue := repo.crash(), 50, "A line of a log\n" * 3750)
    repo.world.comment(issue, "Thanks")
    texts = [event.subject for event in read(repo, issue)[0]]
    assert len(texts) == 51 and texts[-2:] == issue.comments[-2:]
    assert sum(map(len, texts)) < 125_000


def test_pasted_logs_hide_neither_the_actions_comment_nor_an_appeal(repo):
    _, twin = repo.twins()
    repo.triage(twin)
    assert not twin.is_open
    repo.clock.advance(minutes=1)
    repo.world.comment(twin, "/reopen", by=twin.author)
    discuss(repo, twin, 50, "A line of a log\n" * 3750)
    repo.sweep()
    assert twin.is_open

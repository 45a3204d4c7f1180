"""What follows a close: the reporter's objection reopens the issue, and another's goes to a maintainer."""

import pytest

from tests.harness import CRASH, IDENTITIES, P0
from tests.run.scenarios import DETAILS, closed_twin
from tests.standins.runner import button, commented, schedule
from tests.standins.slack import text_of

each_identity = pytest.mark.parametrize("identity", IDENTITIES)


@each_identity
@pytest.mark.parametrize("words", ["/reopen", "/REOPEN it is another crash", "Hm, no.\r\n\r\n`/Reopen`"])
def test_the_reporter_can_appeal_for_good(repo, identity, words):
    repo.act_as(identity)
    twin = closed_twin(repo)
    repo.clock.advance(hours=1)
    repo.world.comment(twin, words, by=twin.author)
    assert repo.run(commented(twin)).records[0]["reopened"]
    assert twin.is_open and twin.assignees == ["ada"] and "needs-triage" in twin.labels
    repo.sweep(), repo.run(button(issue="2"))
    assert twin.is_open and len(twin.comments) == 2


@pytest.mark.parametrize(
    ("who", "words", "reopened"),
    [
        ("stranger", "/reopen", False),
        ("bo", "/reopen", True),
        ("reporter", "> reply with `/reopen` and it will be reopened\n\nThanks, that is it.", False),
        ("reporter", "Thanks. See /reopened-by-mistake", False),
    ],
)
def test_only_the_reporter_or_a_maintainer_can_appeal(repo, who, words, reopened):
    twin = closed_twin(repo)
    repo.world.comment(twin, words, by=who)
    assert (repo.run(commented(twin)).status, twin.is_open) == (0, reopened)


def test_a_sweep_finds_an_appeal_whose_event_was_dropped(repo):
    twin = closed_twin(repo)
    repo.clock.advance(days=20)
    repo.world.comment(twin, "/reopen", by=twin.author)
    repo.clock.advance(days=3)
    repo.run(schedule())
    assert twin.is_open


def test_an_appeal_works_while_the_model_is_down(repo):
    twin = closed_twin(repo)
    repo.world.comment(twin, "/reopen", by=twin.author)
    step = repo.run(commented(twin), anthropic_api_key="sk-ant-revoked")
    assert (step.status, twin.is_open, "needs-triage" in twin.labels) == (1, True, True)


@each_identity
@pytest.mark.parametrize("closed_again_by_hand", [True, False])
def test_an_appeal_does_not_undo_a_persons_close(repo, identity, closed_again_by_hand):
    repo.act_as(identity)
    twin = closed_twin(repo)
    if closed_again_by_hand:
        repo.world.reopen(twin)
        repo.world.close(twin, duplicate_of=1)
    repo.world.comment(twin, "/reopen", by=twin.author)
    repo.run(commented(twin))
    assert twin.is_open != closed_again_by_hand


@pytest.mark.parametrize(("who", "reopened"), [("reporter", True), ("stranger", False)])
def test_an_appeal_survives_a_change_of_token(repo, who, reopened):
    twin = closed_twin(repo)
    repo.act_as("app")
    repo.world.comment(twin, "/reopen", by=who)
    repo.run(commented(twin))
    reopeners = [event["actor"] for event in twin.timeline if event["kind"] == "ReopenedEvent"]
    assert twin.is_open == reopened
    assert reopeners == ([IDENTITIES["app"]] if reopened else [])


def test_an_enterprise_server_that_reads_our_close_as_not_planned_still_reopens(repo):
    repo.github.enterprise = True
    twin = closed_twin(repo)
    repo.world.comment(twin, "/reopen", by=twin.author)
    repo.sweep()
    assert twin.is_open


@pytest.mark.parametrize(
    ("by", "said", "reopened", "flagged"),
    [
        ("reporter", "Not the same, please /reopen", True, True),
        ("reporter", "Mine is about spaces, not tabs", True, True),
        ("reporter", "Thanks!", False, False),
        ("passer-by", "Thanks, following the other one.", False, False),
        ("passer-by", "/reopen", False, True),
        ("ada", "Yes, the same.", False, False),
        ("welcome[bot]", "Thanks!", False, False),
    ],
)
def test_a_comment_on_our_close_reopens_it_or_is_put_before_a_maintainer(repo, by, said, reopened, flagged):
    twin = closed_twin(repo)
    repo.says(twin, said, by)
    assert (twin.is_open, "needs-triage" in twin.labels, len(twin.comments)) == (reopened, flagged, 2)
    repo.morning()
    told = "".join(map(text_of, repo.slack.messages))
    assert ("objects to its close" in told, "reopened after an objection" in told) == (
        flagged and not reopened,
        reopened,
    )
    assert repo.claude.calls == []


@pytest.mark.parametrize("original_priority", ["p2", "p0"])
def test_an_appeal_with_p0_details_alerts_at_once(repo, original_priority):
    original, twin = repo.twins()
    repo.triage(twin)
    repo.world.label(original, original_priority)
    repo.claude.verdicts[CRASH] = P0
    repo.says(twin, f"/reopen\n\n{DETAILS}")
    assert ({"p0", "needs-triage"} <= set(twin.labels), CRASH in repo.told["Now"]) == (True, True)
    assert (repo.sweep().status, repo.claude.calls) == (0, [])


def test_an_objection_reaches_slack_under_a_personal_token(repo):
    repo.act_as("personal")
    twin = closed_twin(repo)
    repo.says(twin, "this is not a duplicate", by="passer-by"), repo.morning()
    assert "objects to its close" in repo.told["New"]


def test_with_second_looks_off_any_comment_on_our_close_goes_to_a_maintainer(repo):
    repo.configure("second-look: false")
    twin = closed_twin(repo)
    repo.says(twin, "Mine is about spaces, not tabs")
    assert (twin.is_open, "needs-triage" in twin.labels, repo.claude.calls) == (False, True, [])


def test_an_appeal_that_the_model_missed_gets_its_owner_from_the_next_run(repo):
    twin = closed_twin(repo)
    repo.clock.advance(hours=1)
    repo.world.comment(twin, "/reopen", by=twin.author)
    repo.run(commented(twin), anthropic_api_key="sk-ant-revoked")
    repo.morning()
    assert twin.assignees == ["ada"] and "reopened after an objection" in repo.told["New"]

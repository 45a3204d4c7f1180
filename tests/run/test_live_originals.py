"""An issue is closed only for an original that is alive, and a close that had to wait is made later."""

import re
from datetime import timedelta

import pytest

from tests.harness import CRASH, IDENTITIES
from tests.run.scenarios import WAITING_REPLY, closed_twin
from tests.standins.claude import prompt
from tests.standins.server import LOST_REQUEST


@pytest.mark.parametrize(
    ("label", "reason"),
    [
        ("Stale", "is labelled stale"),
        ("lifecycle/rotten", "is labelled stale"),
        ("no-issue-activity", "is labelled stale"),
        ("needs-mre", "waits for its reporter"),
        ("status: awaiting response", "waits for its reporter"),
        ("on hold", "waits for its reporter"),
        ("WaitingForInfo", "waits for its reporter"),
        ("pending-close", "is labelled stale"),
        ("never-stale", None),
        ("stale-bot-exempt", None),
        ("needs-design", None),
        ("waiting for upstream response", None),
    ],
)
def test_no_close_goes_to_an_original_that_a_stale_bot_may_close(repo, label, reason):
    repo.configure(WAITING_REPLY.replace("needs-info", "on hold"))
    original, twin = repo.twins()
    repo.world.label(original, label)
    (record,) = repo.triage(twin).records
    assert (twin.is_open, record["kept_open_by"]) == (
        (True, [f"the original {reason}"]) if reason else (False, [])
    )


@pytest.mark.parametrize(
    ("brings", "words"), [(True, "may give the details requested in"), (False, "may duplicate")]
)
def test_the_queue_says_when_a_report_brings_what_the_original_waits_for(repo, brings, words):
    original, twin = repo.twins()
    repo.world.label(original, "needs-info")
    repo.claude.opinions[CRASH] = {"brings_awaited": brings}
    repo.triage(twin)
    assert 'waits="for its reporter"' in prompt(repo.claude.calls[-1])
    repo.morning(days=0)
    assert f" · {words} " in repo.told["New"]


@pytest.mark.parametrize(
    ("author", "commenter", "closed"), [("ada", None, True), ("x", "ada", True), ("x", "y", False)]
)
def test_a_covered_report_is_closed_if_a_maintainer_opened_or_answered_the_original(
    repo, author, commenter, closed
):
    repo.installed()
    original = repo.crash(author=author, days=3)
    if commenter:
        repo.world.comment(original, "Confirmed.", by=commenter, at=original.created_at)
    repo.claude.opinions[CRASH] = {"relation": "covered"}
    repo.triage(twin := repo.crash())
    assert twin.is_open != closed


def copies_in_an_outage(repo, count, **more):
    """Returns the copies that the hourly limit has left open."""
    _, first = repo.twins()
    copies = [first, *(repo.crash(author=f"user-{number}", **more) for number in range(count + 4))]
    repo.claude.verdicts[CRASH] = {"duplicate_of": 1}
    repo.sweep()
    assert [copy.is_open for copy in copies] == [False] * 5 + [True] * count
    return copies[5:]


@pytest.mark.parametrize("identity", IDENTITIES)
def test_a_later_sweep_closes_the_sure_copies_that_nobody_has_engaged_with(repo, identity):
    repo.act_as(identity)
    untouched, answered, edited, taken = copies_in_an_outage(repo, 4)
    repo.clock.advance(minutes=5)
    repo.world.comment(answered, "+1", by="passer-by"), repo.world.edit(edited, f"{edited.body} ")
    repo.world.label(taken, "area/cli")
    assert (repo.sweep().records, untouched.is_open) == ([], True)
    repo.morning()
    assert (untouched.duplicate_of, repo.claude.calls) == (1, []) and "/reopen" in untouched.comments[-1]
    assert answered.is_open and edited.is_open and taken.is_open
    repo.says(untouched, "/reopen"), repo.morning()
    assert untouched.is_open


def test_a_later_close_that_was_announced_and_lost_is_announced_once(repo):
    (copy,) = copies_in_an_outage(repo, 1)
    repo.fail_github("Close", LOST_REQUEST)
    assert (repo.morning().status, repo.morning().status) == (1, 0)
    assert (copy.is_open, len(copy.comments)) == (False, 2)


@pytest.mark.parametrize("was_reopened", [True, False])
def test_the_next_second_opinion_hears_of_a_close_that_a_person_undid(repo, was_reopened):
    twin = closed_twin(repo)
    if was_reopened:
        repo.world.reopen(twin)
    repo.triage(repo.crash(minutes=0, author="third"))
    assert (f"<reopened>{CRASH}</reopened>" in prompt(repo.claude.calls[-1])) == was_reopened


@pytest.mark.parametrize(
    ("fixed", "released", "kind"),
    [
        (5, 2, "released"),
        (40, 2, "released"),
        (5, 9, "fixed"),
        (5, None, "fixed"),
        (200, 2, "regression"),
        (40, 30, "regression"),
    ],
)
def test_after_a_release_that_holds_the_fix_the_comment_says_to_upgrade(repo, fixed, released, kind):
    repo.installed()
    now = repo.clock.now()
    repo.world.close(
        repo.crash(days=300), fixed_files=["src/parser/lexer.py"], at=now - timedelta(days=fixed)
    )
    repo.world.released_at = released and now - timedelta(days=released)
    (record,) = repo.triage(repo.crash()).records
    assert (record["comment"], "Please upgrade" in record["comment_text"]) == (kind, kind == "released")


@pytest.mark.parametrize(
    ("words", "by", "line"),
    [("/reopen", None, "reopened after an objection"), ("Mine is not the same at all", "x", "objects")],
)
def test_an_objection_to_a_later_close_enters_the_queue(repo, words, by, line):
    repo.world.files[".github/CODEOWNERS"] = "/src/network/ @bo\n"
    repo.world.files[".github/ISSUE_TEMPLATE/bug.yml"] = "name: Bug\nlabels: [needs-triage]\nbody: []"
    repo.world.create_label("needs-triage")
    (copy,) = copies_in_an_outage(repo, 1, labels=["needs-triage"])
    repo.morning(), repo.morning()
    assert not copy.is_open and "needs-triage" not in copy.labels
    repo.claude.verdicts[CRASH] = {"follow_up": ["other_objects"]}
    repo.says(copy, words, by=by or copy.author), repo.morning()
    assert line in repo.told["New"]


@pytest.mark.parametrize("identity", IDENTITIES)
def test_a_later_close_is_no_evidence_for_the_next_report(repo, identity):
    repo.act_as(identity)
    copies_in_an_outage(repo, 1), repo.morning()
    repo.triage(repo.crash(author="late", minutes=0))
    (shown,) = re.findall(r"<i [^>]*>", prompt(repo.claude.calls[0]))
    assert 'number="1"' in shown and "duplicates" not in shown


def test_a_copy_that_waits_for_its_close_stands_for_its_original(repo):
    (copy,) = copies_in_an_outage(repo, 1)
    repo.clock.advance(minutes=70)
    repo.claude.verdicts[CRASH] = {"duplicate_of": copy.number}
    repo.triage(late := repo.crash(author="late", minutes=0))
    assert late.duplicate_of == 1


@pytest.mark.parametrize(("confidence", "is_asked"), [(0.95, False), (0.8, True)])
def test_a_copy_that_waits_for_its_close_is_asked_for_nothing(repo, confidence, is_asked):
    repo.configure(WAITING_REPLY)
    copies_in_an_outage(repo, 1)
    repo.claude.verdicts[CRASH] = {"duplicate_of": 1, "replies": ["more"]}
    repo.claude.opinions[CRASH] = {"confidence": confidence}
    repo.triage(late := repo.crash(author="late", minutes=0))
    assert (late.is_open, "needs-info" in late.labels) == (True, is_asked)


def test_being_sure_in_another_repository_closes_nothing_here(repo):
    (copy,) = copies_in_an_outage(repo, 1)
    repo.clock.advance(hours=2)
    repo.world.record(copy, "TransferredEvent", "mover[bot]")
    repo.clock.advance(minutes=1)
    repo.claude.opinions[CRASH] = {"confidence": 0.75}
    repo.morning(), repo.morning()
    assert (copy.is_open, len(copy.comments)) == (True, 2)


def test_edited_copies_keep_no_other_copy_waiting(repo):
    *edited, untouched = copies_in_an_outage(repo, 4)
    repo.clock.advance(minutes=5)
    for copy in edited:
        repo.world.edit(copy, f"{copy.body} ")
    repo.morning(max_issues="3")
    assert not untouched.is_open


def test_a_duplicate_that_a_maintainer_left_open_is_not_shown_as_a_mistake(repo):
    original, twin = repo.twins()
    repo.world.record(twin, "MarkedAsDuplicateEvent", "maintainer", canonical=1, duplicate=twin.number)
    original.timeline.append(twin.timeline[-1])
    repo.triage(repo.crash(author="third", minutes=0))
    assert re.findall("<(merged|reopened)>", prompt(repo.claude.calls[-1])) == ["merged"]


def test_a_copy_that_a_maintainer_has_kept_open_is_an_original_of_its_own(repo):
    (copy,) = copies_in_an_outage(repo, 1)
    repo.says(copy, "This is another bug than #1.", by="maintainer"), repo.morning()
    repo.claude.verdicts[CRASH] = {"duplicate_of": copy.number}
    repo.triage(late := repo.crash(author="late", minutes=0))
    assert late.duplicate_of == copy.number


def test_a_waiting_copy_is_asked_for_nothing_when_it_is_named(repo):
    repo.configure(WAITING_REPLY)
    (copy,) = copies_in_an_outage(repo, 1)
    repo.claude.verdicts[CRASH] = {"duplicate_of": 1, "replies": ["more"]}
    repo.sweep(issue=str(copy.number))
    assert len(repo.claude.calls) == 1 and "needs-info" not in copy.labels

"""A duplicate is closed only if every condition holds. Short of that, a comment points to the original."""

from datetime import timedelta

import pytest

from tests.harness import CRASH, P0
from tests.run.scenarios import DETAILS
from tests.standins.runner import button
from tests.standins.server import LOST_REQUEST, Reply


def link_a_pull_request(world, issue):
    world.record(issue, "CrossReferencedEvent", issue.author, will_close=True)


KEPT_OPEN = [
    ("the original is closed", lambda w, original, twin: w.close(original, "NOT_PLANNED")),
    ("the original is locked", lambda w, original, twin: setattr(original, "locked", True)),
    ("the original is itself a duplicate", lambda w, original, twin: w.label(original, "duplicate")),
    (
        "the original was edited after this issue was opened",
        lambda w, original, twin: w.edit(original, original.body + " More."),
    ),
    (
        "the original was edited after this issue was opened",
        lambda w, original, twin: w.edit(original, title=CRASH),
    ),
    ("the reporter cites the original", lambda w, original, twin: w.edit(twin, twin.body + " Unlike #1.")),
    ("the reporter cites the original", lambda w, original, twin: w.comment(twin, "Not #1.", by=twin.author)),
    ("its author is a maintainer", lambda w, original, twin: w.writers.add(twin.author)),
    ("someone has engaged with it", lambda w, original, twin: w.comment(twin, "Same here", by="passer-by")),
    ("someone has engaged with it", lambda w, original, twin: w.label(twin, "confirmed")),
    ("someone has engaged with it", lambda w, original, twin: twin.reactors.append("passer-by")),
    ("someone has engaged with it", lambda w, original, twin: w.assign(twin, "bo")),
    ("someone has engaged with it", lambda w, original, twin: link_a_pull_request(w, twin)),
    (
        "it was reopened",
        lambda w, original, twin: (w.close(twin, by=twin.author), w.reopen(twin, by=twin.author)),
    ),
    ("it is p0", lambda w, original, twin: w.label(twin, "p0", by="pager[bot]")),
]


@pytest.mark.parametrize("when", ["before", "while the model is thinking"])
@pytest.mark.parametrize(("reason", "cause"), KEPT_OPEN)
def test_an_issue_that_misses_a_condition_stays_open_with_a_pointer(repo, reason, cause, when):
    original, twin = repo.twins()

    def act():
        cause(repo.world, original, twin)

    if when == "before":
        act()
    else:
        repo.while_thinking(act, call=2)
    (record,) = repo.triage(twin).records
    assert twin.is_open and twin.assignees
    assert reason in record["kept_open_by"]
    (ours,) = (comment for comment in twin.comments if comment.startswith("<!--"))
    assert "#1" in ours and "/reopen" not in ours and "duplicate of" not in ours.lower()


@pytest.mark.parametrize(
    ("opinion", "closed", "comments"),
    [
        ({"confidence": 0.9}, True, 1),
        ({"confidence": 0.89}, False, 1),
        ({"confidence": 0.7}, False, 0),
        ({"same": False}, False, 0),
        ({"new_quote": "a sentence that the reporter never wrote"}, False, 1),
        ({"original_quote": "The lexer"}, False, 1),
    ],
)
def test_the_second_opinion_must_be_sure_and_quoted(repo, opinion, closed, comments):
    _, twin = repo.twins()
    repo.claude.opinions[CRASH] = opinion
    repo.triage(twin)
    assert (not twin.is_open, len(twin.comments)) == (closed, comments)


def test_the_reporters_own_remarks_and_other_bots_are_no_engagement(repo):
    _, twin = repo.twins()
    repo.world.comment(twin, "I forgot: this is on Linux.", by=twin.author)
    repo.world.comment(twin, "Thanks for your first issue!", by="welcome[bot]")
    repo.triage(twin)
    assert not twin.is_open


@pytest.mark.parametrize(
    ("fix", "label", "days_ago", "released_days_ago", "wording"),
    [
        (["src/parser/lexer.py"], "bug", 15, None, "possible regression"),
        (["src/parser/lexer.py"], "bug", 16, 15, "possible regression"),
        (["src/parser/lexer.py"], "bug", 15, 16, "may not be released yet"),
        (["src/parser/lexer.py"], "bug", 13, None, "may not be released yet"),
        ([], "question", 1, None, "discussed earlier"),
    ],
)
def test_a_closed_original_is_pointed_to(repo, fix, label, days_ago, released_days_ago, wording):
    original, twin = repo.twins()
    repo.world.unlabel(original, "bug")
    repo.world.label(original, label)
    repo.world.close(original, fixed_files=fix, at=repo.world.now() - timedelta(days=days_ago))
    repo.world.released_at = released_days_ago and repo.world.now() - timedelta(days=released_days_ago)
    repo.triage(twin)
    assert twin.is_open and wording in twin.comments[0]


@pytest.mark.parametrize(("deleted_during_call", "mentioned"), [(1, False), (2, False), (None, True)])
def test_a_transferred_original_gets_no_mention(repo, deleted_during_call, mentioned):
    original, twin = repo.twins()
    repo.while_thinking(lambda: repo.world.delete(original), deleted_during_call)
    assert repo.triage(twin).status == 0
    assert (not twin.is_open, bool(twin.comments)) == (mentioned, mentioned)


@pytest.mark.parametrize(("label", "mentioned"), [("spam", False), ("question", True)])
def test_a_spam_original_gets_no_mention(repo, label, mentioned):
    original, twin = repo.twins()
    repo.world.unlabel(original, "bug")
    repo.world.label(original, label)
    repo.triage(twin)
    assert (not twin.is_open, bool(twin.comments)) == (mentioned, mentioned)


def test_a_newer_issue_is_never_the_original(repo):
    older, newer = repo.crash(hours=2), repo.crash(hours=1)
    repo.claude.verdicts[CRASH] = {"duplicate_of": newer.number}
    repo.triage(older)
    assert (older.is_open, older.comments, len(repo.claude.calls)) == (True, [], 1)
    repo.claude.verdicts[CRASH] = {"duplicate_of": older.number}
    repo.triage(newer)
    assert newer.duplicate_of == older.number


def test_twins_in_one_sweep_leave_the_oldest_open_and_make_no_chain(repo):
    first, second, third = (repo.crash(hours=hours, author=f"reporter-{hours}") for hours in (3, 2, 1))
    repo.claude.verdicts[CRASH] = lambda shown: {"duplicate_of": 2 if '<i number="2"' in shown else 1}
    repo.sweep()
    assert [(i.is_open, i.duplicate_of) for i in (first, second, third)] == [
        (True, None),
        (False, 1),
        (False, 1),
    ]


def test_an_original_that_is_triaged_late_does_not_start_a_chain(repo):
    first, second = repo.twins(hours=2)
    third = repo.crash()
    repo.claude.verdicts[CRASH] = {"duplicate_of": second.number}
    repo.triage(third)
    repo.claude.verdicts[CRASH] = {"duplicate_of": first.number}
    repo.sweep()
    assert (third.duplicate_of, second.is_open, len(second.comments)) == (second.number, True, 1)


def test_an_open_issue_that_a_maintainer_marked_as_a_duplicate_is_no_original(repo):
    original, twin = repo.twins()
    repo.world.record(original, "MarkedAsDuplicateEvent", "maintainer", canonical=repo.hang(days=9).number)
    assert repo.triage(twin).records[0]["kept_open_by"] == ["the original is itself a duplicate"]


@pytest.mark.parametrize("hidden_by", ["private membership", "a refused lookup"])
def test_a_maintainer_is_recognised_either_way(repo, hidden_by):
    _, twin = repo.twins(author="ada")
    if hidden_by == "private membership":
        repo.world.private_members.add("ada")
    else:
        repo.fail_github(
            "GET /repos/acme/widgets/collaborators/ada/permission", Reply(403, {"message": "No"})
        )
    assert repo.triage(twin).records[0]["kept_open_by"] == ["its author is a maintainer"]


def test_at_most_five_closes_an_hour_across_runs(repo):
    _, first = repo.twins()
    twins = [first, *(repo.crash() for _ in range(6))]
    for twin in twins[:3]:
        repo.triage(twin)
    repo.sweep()
    assert [twin.is_open for twin in twins] == [False] * 5 + [True] * 2
    repo.clock.advance(minutes=61)
    late = repo.crash()
    repo.triage(late)
    assert not late.is_open


@pytest.mark.parametrize(("author", "still_open"), [("ada", 4), ("reporter", 1)])
def test_a_maintainers_series_of_tasks_stays_open(repo, author, still_open):
    series = [repo.crash(author=author, hours=hours) for hours in (4, 3, 2, 1)]
    repo.sweep()
    assert sum(task.is_open for task in series) == still_open


def test_an_issue_from_before_the_start_is_never_closed(repo):
    _, twin = repo.crash(days=9), repo.crash(days=5)
    assert repo.run(button(issue="2")).records[0]["kept_open_by"] == ["it predates the action"]
    assert twin.is_open


def test_a_report_that_is_edited_while_it_is_judged_stays_open(repo):
    _, twin = repo.twins()
    repo.while_thinking(lambda: repo.world.edit(twin, "Sorry, it is a different crash."), call=2)
    assert repo.triage(twin).records[0]["kept_open_by"] == ["a report was edited while it was being judged"]


def test_an_issue_that_a_person_unmarked_as_a_duplicate_gets_no_pointer(repo):
    _, twin = repo.twins()
    repo.world.record(twin, "UnmarkedAsDuplicateEvent", "maintainer")
    repo.triage(twin)
    assert (twin.is_open, twin.comments) == (True, [])


def test_an_original_that_a_killed_run_was_about_to_close_is_no_original(repo):
    _, second = repo.twins(hours=2)
    repo.fail_github("Close", LOST_REQUEST)
    repo.triage(second)
    repo.claude.verdicts[CRASH] = {"duplicate_of": second.number}
    assert repo.triage(repo.crash()).records[0]["kept_open_by"] == ["the original is itself a duplicate"]


def test_p0_details_that_arrive_during_the_second_opinion_keep_a_duplicate_open(repo):
    _, twin = repo.twins()
    repo.claude.verdicts[CRASH] = lambda shown: P0 if "production shop" in shown else {}
    repo.while_thinking(lambda: repo.world.comment(twin, DETAILS, by=twin.author), call=2)
    repo.triage(twin)
    assert (twin.is_open, "p0" in twin.labels, len(repo.slack.messages)) == (True, True, 1)

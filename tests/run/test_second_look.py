"""An issue is judged again when its reporter adds to it, and only then."""

import pytest

from tests.harness import CRASH, IDENTITIES, P0
from tests.run.scenarios import DETAILS, MORE, VAGUE, vague_issue
from tests.standins.claude import message
from tests.standins.runner import button, edited


@pytest.mark.parametrize("identity", IDENTITIES)
@pytest.mark.parametrize("how", ["comment", "edit"])
@pytest.mark.parametrize("run", ["at once", "sweep", "by number"])
def test_real_content_gets_a_second_look(repo, identity, how, run):
    repo.act_as(identity)
    issue = vague_issue(repo)
    assert issue.labels == ["support", "p3", "low-confidence", "needs-triage", "auto-triaged"]
    repo.clock.advance(minutes=20)
    if how == "comment":
        repo.world.comment(issue, DETAILS, by=issue.author)
    else:
        repo.world.edit(issue, DETAILS)
    step = repo.run({"at once": edited(issue), "sweep": button(), "by number": button(issue="1")}[run])
    assert (issue.labels, issue.assignees, step.records[0]["look"]) == (
        ["bug", "p0", "auto-triaged"],
        ["ada"],
        2,
    )
    assert VAGUE in repo.told["Now"]
    for trigger in (edited(issue), button()):
        assert (repo.run(trigger).status, repo.github.writes, repo.claude.calls) == (0, [], [])


@pytest.mark.parametrize(
    ("by", "said", "days", "config", "is_read", "is_revised"),
    [
        ("reporter", DETAILS, 13, "", True, True),
        ("reporter", "+1", 0, "", False, False),
        ("passer-by", DETAILS, 0, "", True, False),
        ("reporter", DETAILS, 15, "", True, False),
        ("reporter", DETAILS, 0, "second-look: false", False, False),
    ],
)
def test_only_the_reporters_words_in_time_revise_the_labels(
    repo, by, said, days, config, is_read, is_revised
):
    repo.configure(config)
    issue = vague_issue(repo)
    assert repo.says(issue, said, by, minutes=20 + days * 1440).status == 0
    assert (bool(repo.claude.calls), bool(repo.github.writes)) == (is_read, is_read)
    assert ("bug" in issue.labels, "support" in issue.labels) == (is_revised, not is_revised)


@pytest.mark.parametrize(
    ("body", "by", "calls"), [(DETAILS, "reporter", 1), ("Help.", "reporter", 0), (DETAILS, "maintainer", 0)]
)
def test_a_small_edit_or_someone_elses_gets_no_second_look(repo, body, by, calls):
    issue = vague_issue(repo)
    repo.clock.advance(minutes=5)
    repo.world.edit(issue, body, by=by)
    assert (repo.run(edited(issue)).status, len(repo.claude.calls)) == (0, calls)


def test_the_calls_for_one_issue_are_bounded_and_strangers_cannot_use_them_all(repo):
    issue, calls = vague_issue(repo), []
    for by in ["passer-by"] * 4 + ["reporter"] * 3:
        repo.says(issue, MORE[0], by)
        calls.append(len(repo.claude.calls))
    repo.morning()
    assert (calls, repo.claude.calls) == ([1, 1, 1, 0, 1, 1, 0], [])


def test_a_second_look_changes_only_what_no_person_has_touched(repo):
    issue = vague_issue(repo)
    repo.clock.advance(minutes=5)
    repo.world.unlabel(issue, "support"), repo.world.label(issue, "question"), repo.world.assign(issue, "cy")
    repo.world.unlabel(issue, "p3"), repo.world.label(issue, "p3")
    (record,) = repo.says(issue, DETAILS).records
    assert (record["look"], record["judged_type"]) == (2, "bug")
    assert ({"question", "p3"} <= set(issue.labels), {"bug", "p0", "p1"} & set(issue.labels)) == (True, set())
    assert issue.assignees == ["cy"] and "possible p0" in repo.told["Now"]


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
    repo.says(issue, DETAILS)
    assert len(repo.claude.calls) == 1
    repo.morning()
    assert repo.claude.calls == [] and "low-confidence" in issue.labels


def test_an_archived_type_does_not_cost_a_second_look_its_priority(repo):
    repo.world.archived.add(repo.world.create_label("bug")["name"])
    repo.says(issue := vague_issue(repo), DETAILS)
    assert {"p0", "needs-triage", "auto-triaged"} <= set(issue.labels)

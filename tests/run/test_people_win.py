"""What a person set or removed stays so, and nobody's work is mistaken for the action's."""

import pytest

from tests.harness import CRASH, IDENTITIES
from tests.standins.claude import prompt
from tests.standins.runner import button

FORM = "name: Bug report\nlabels: [bug]\nbody: []\n"
each_identity = pytest.mark.parametrize("identity", IDENTITIES)


@each_identity
@pytest.mark.parametrize("forger", ["reporter", "other-app[bot]"])
def test_a_pasted_marker_fools_nothing(repo, identity, forger):
    repo.act_as(identity)
    marker = "<!-- issue-triage-action v1 closed 1 -->\nClosing."
    repo.installed()
    repo.hang(days=2)
    unrelated, shut = repo.crash(body=marker), repo.world.open("Closed by a person", minutes=9)
    repo.world.comment(unrelated, marker, by=forger), repo.world.comment(shut, marker, by=forger)
    repo.world.close(shut, "NOT_PLANNED")
    repo.world.comment(shut, "/reopen", by=shut.author)
    repo.sweep()
    assert unrelated.is_open and not shut.is_open


@each_identity
@pytest.mark.parametrize("ours", [True, False])
def test_a_marker_announces_a_close_only_from_the_actions_own_account(repo, identity, ours):
    repo.act_as(identity)
    _, twin = repo.twins()
    repo.claude.opinions[CRASH] = {"confidence": 0.8}  # too low to close without the marker
    author = IDENTITIES[identity] if ours else "other-app[bot]"
    repo.world.comment(twin, "<!-- issue-triage-action v1 closed 1 -->\nClosing.", by=author)
    repo.sweep()
    assert twin.is_open != ours


@each_identity
@pytest.mark.parametrize("when", ["before", "while the model is thinking"])
def test_what_a_person_set_stays(repo, identity, when):
    repo.act_as(identity)
    issue = repo.crash()

    def act():
        repo.world.label(issue, "Type: Feature", "priority/low")
        repo.world.assign(issue, "cy")

    if when == "before":
        act()
    else:
        repo.while_thinking(act)
    repo.triage(issue)
    assert (issue.labels, issue.assignees) == (["Type: Feature", "priority/low", "auto-triaged"], ["cy"])


@each_identity
def test_what_a_person_removed_is_never_put_back(repo, identity):
    repo.act_as(identity)
    issue = repo.crash()
    repo.claude.verdicts[CRASH] = {"confidence": 0.5}
    repo.triage(issue)
    repo.clock.advance(minutes=5)
    for label in list(issue.labels):
        repo.world.unlabel(issue, label)
    repo.world.unassign(issue, "ada")
    repo.sweep()
    assert repo.claude.calls == []
    repo.claude.verdicts[CRASH] = {"type": "docs", "priority": "p1", "confidence": 0.5}
    assert repo.run(button(issue="1")).records[0]["judged_type"] == "docs"
    assert (issue.labels, issue.assignees) == ([], [])


@each_identity
def test_type_and_priority_never_flip_between_runs(repo, identity):
    repo.act_as(identity)
    issue = repo.crash()
    repo.triage(issue)
    repo.claude.verdicts[CRASH] = {"type": "docs", "priority": "p3", "confidence": 0.4}
    assert repo.run(button(issue="1")).records[0]["judged_type"] == "docs"
    assert (repo.github.writes, issue.labels) == ([], ["bug", "p2", "auto-triaged"])


@pytest.mark.parametrize("act", ["close", "lock", "delete"])
def test_nothing_is_written_to_an_issue_that_went_away_while_the_model_was_thinking(repo, act):
    issue = repo.crash()
    repo.while_thinking(
        lambda: setattr(issue, "locked", True) if act == "lock" else getattr(repo.world, act)(issue)
    )
    step = repo.triage(issue)
    assert (step.status, repo.github.writes) == (0, []) and "was skipped" in step.log


def test_a_person_is_seen_behind_a_long_timeline(repo):
    issue = repo.crash()
    for _ in range(230):
        repo.world.comment(issue, "+1", by="passer-by")
    repo.world.label(issue, "bug"), repo.world.unlabel(issue, "bug")
    repo.triage(issue)
    assert issue.labels == ["p2", "auto-triaged"]


@pytest.mark.parametrize(
    ("template", "author", "confidence", "touch", "expected"),
    [
        (("bug.yml", FORM), "reporter", 0.9, False, "question"),
        (
            ("bug.md", "---\r\nname: Bug\r\nlabels: Bug, new\r\n---\r\nText"),
            "reporter",
            0.9,
            False,
            "question",
        ),
        (("bug.yml", FORM), "reporter", 0.7, False, "bug"),
        (("bug.yml", FORM), "ada", 0.9, False, "bug"),
        (("bug.yml", FORM), "reporter", 0.9, True, "bug"),
        (("idea.yml", "labels: [enhancement]"), "reporter", 0.9, False, "bug"),
    ],
)
def test_a_forms_guess_is_replaced_only_by_a_confident_verdict(
    repo, template, author, confidence, touch, expected
):
    repo.world.files[f".github/ISSUE_TEMPLATE/{template[0]}"] = template[1]
    issue = repo.crash(labels=["bug", "new"], author=author)
    if touch:
        repo.world.unlabel(issue, "bug"), repo.world.label(issue, "bug")
    repo.claude.verdicts[CRASH] = {"type": "question", "confidence": confidence}
    assert repo.triage(issue).outputs["type"] == expected
    assert {"bug", "question", "new"} & set(issue.labels) == {expected, "new"}


@pytest.mark.parametrize(("who", "seconds_later"), [("maintainer", 5), ("reporter", 600)])
def test_a_forms_label_that_was_put_on_by_hand_is_no_guess(repo, who, seconds_later):
    repo.world.files[".github/ISSUE_TEMPLATE/bug.yml"] = FORM
    issue = repo.crash(minutes=0, seconds=seconds_later)
    repo.world.label(issue, "bug", by=who)
    repo.claude.verdicts[CRASH] = {"type": "question"}
    assert repo.triage(issue).outputs["type"] == "bug"


def test_what_a_personal_tokens_owner_does_by_hand_is_a_persons_work(repo):
    repo.act_as("personal")
    original, twin = repo.twins()
    repo.world.label(original, "area:lexer", by=IDENTITIES["personal"])
    repo.world.label(twin, "confirmed", by=IDENTITIES["personal"])
    assert repo.triage(twin).records[0]["kept_open_by"] == ["someone has engaged with it"]
    assert "area:lexer" in prompt(repo.claude.calls[0])

"""What the model is shown of a report and of its suspects, and what follows from its answer."""

import json
import re

import pytest

from tests.harness import CRASH, CRASH_BODY, OUTAGE, OUTAGE_BODY, P0
from tests.standins.claude import prompt
from tests.standins.world import BOT

FORM = """
body:
  - type: textarea
    attributes: {label: Expected, value: "Say whether our production shop is down, in your own words."}
"""


def test_a_form_reaches_both_calls_with_its_questions(repo):
    body = "### Expected\n\nA list\n\n### Actual\n\nA crash\n\n- [x] It worked in the previous release\n\n![shot](https://x.example/a.png)"
    repo.triage(repo.twins(body=body)[1])
    for call in repo.claude.calls:
        assert re.search(
            r"Expected\s+A list\s+### Actual\s+A crash\s+- \[x\] It worked.*\s+\[image: shot\]", prompt(call)
        )


@pytest.mark.parametrize(("form", "priority", "alerts"), [(FORM, "p1", 0), ("body: []", "p0", 1)])
def test_a_forms_own_text_is_no_quote(repo, form, priority, alerts):
    repo.form(form)
    stamped = "Say whether our production shop is down, in your own words."
    issue = repo.world.open(OUTAGE, OUTAGE_BODY.replace("Our production shop is down. ", f"{stamped}\n\n"))
    repo.claude.verdicts[OUTAGE] = P0
    assert (repo.triage(issue).outputs["priority"], len(repo.slack.messages)) == (priority, alerts)


def test_fifteen_candidates_are_shown_and_ten_recorded(repo):
    for number in range(40):
        repo.world.open(f"The lexer crashes on input {number}", days=3)
    (record,) = repo.triage(repo.crash()).records
    assert (prompt(repo.claude.calls[0]).count("<i "), len(record["similar"])) == (15, 10)


def test_up_to_three_suspects_are_compared_together_with_their_threads(repo):
    original, twin = repo.twins()
    others = [repo.world.open(f"The lexer crashes on input {number}", days=2) for number in range(4)]
    (
        repo.world.comment(original, "The cause is the tab width."),
        repo.world.comment(original, "Stale!", by=BOT),
    )
    repo.world.comment(original, "Buy pills", by="spammer")
    original.timeline[-1]["hidden"] = True
    repo.world.close(repo.world.open("Tabs break heredocs", days=1), duplicate_of=1)
    repo.claude.verdicts[CRASH] = {"suspects": [others[0].number, 1, 999, others[1].number, others[2].number]}
    (record,) = repo.triage(twin).records
    shown = prompt(repo.claude.calls[1])
    assert re.findall(r'<original number="(\d+)"', shown) == ["3", "1", "4"]
    assert re.findall("<comment.*|<merged.*", shown) == [
        '<comment by="maintainer">The cause is the tab width.</comment>',
        "<merged>Tabs break heredocs</merged>",
    ]
    assert (record["suspect"], record["relation"], twin.duplicate_of) == (1, "same", 1)


@pytest.mark.parametrize(("merged_by", "closed"), [(None, False), (BOT, False), ("maintainer", True)])
def test_a_covered_issue_is_closed_where_maintainers_merge_such_reports(repo, merged_by, closed):
    _, twin = repo.twins()
    if merged_by:
        repo.world.close(repo.world.open("Tabs break heredocs", days=1), duplicate_of=1, by=merged_by)
    repo.claude.opinions[CRASH] = {"relation": "covered"}
    (record,) = repo.triage(twin).records
    assert (record["comment"], twin.is_open) == ("closed" if closed else "covered", not closed)


@pytest.mark.parametrize(("by", "closed"), [("maintainer", True), ("passer-by", False)])
def test_of_a_thread_only_a_maintainers_words_are_proof(repo, by, closed):
    original, twin = repo.twins()
    repo.world.comment(original, said := "This is about tabs that are measured wrongly in heredocs.", by=by)
    repo.claude.opinions[CRASH] = {"original_quote": said}
    repo.triage(twin)
    assert twin.is_open != closed


@pytest.mark.parametrize(
    ("said", "opinion", "closed"),
    [
        ("Das ist kein Duplikat.", {"disputed": True}, False),
        ("- [x] I have checked that this is not a duplicate", {}, True),
    ],
)
def test_a_reporter_who_says_that_it_is_no_duplicate_is_not_closed(repo, said, opinion, closed):
    _, twin = repo.twins(body=f"{CRASH_BODY}\n\n{said}")
    repo.claude.opinions[CRASH] = opinion
    repo.triage(twin)
    assert twin.is_open != closed


def test_an_export_has_comments_and_a_replay_sees_only_the_earlier_ones(live, tmp_path):
    original, twin = live.twins(author="ada")
    (
        live.world.comment(original, "Said before", at=original.created_at),
        live.world.comment(original, "Said after"),
    )
    live.world.comment(original, "Stale!", by=BOT), live.world.comment(twin, "Added later", by="ada")
    live.cli("export", "--repo", "acme/widgets", "-o", tmp_path / "out.jsonl")
    first, second = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert [(c["body"], c["maintainer"]) for c in first["comments"]] == [
        ("Said before", True),
        ("Said after", True),
    ]
    record = json.loads(live.cli("run", "2", "--issues", tmp_path / "out.jsonl", "--json").stdout)
    shown = "".join(map(prompt, live.claude.calls))
    assert "Said before" in shown and "Said after" not in shown and "Added later" not in shown
    assert second["maintainer"] and record["kept_open_by"] == ["its author is a maintainer"]


def test_the_models_own_answer_is_shown_where_it_differs(repo):
    repo.world.label(issue := repo.crash(), "question", "p3")
    repo.claude.verdicts[CRASH] = {"priority": "p1"}
    step = repo.triage(issue, dry_run="true")
    assert "| question (model: bug) | p3 (model: p1) |" in step.summary
    assert (step.records[0]["judged_type"], step.records[0]["judged_priority"]) == ("bug", "p1")

"""The model searches for an original that it was not shown, and sees how priorities are used."""

import re

import pytest

from tests.harness import OUTAGE, P0
from tests.standins.claude import is_second_opinion, prompt
from tests.standins.github import operation
from tests.standins.server import Reply

CAUSE = "Store downloads under content addressed keys"
SYMPTOM = "同じファイルが二回取得されます"


def bury(repo, others):
    """Returns an old original, under so many later issues."""
    repo.installed()
    original = repo.world.open(CAUSE, "Each mirror gets its own copy in the cache.", days=300)
    for number in range(others):
        repo.world.open(f"Report {number}", days=40, minutes=-number)
    repo.claude.opinions[SYMPTOM] = {"same": True, "confidence": 0.8}
    return original


@pytest.mark.parametrize("others", [20, 600], ids=["in the index", "only on GitHub"])
@pytest.mark.parametrize(
    ("searches", "original"),
    [
        (["A file is fetched twice", "Use content addressed keys for downloads"], 1),
        (["Wrong colours"], None),
        ([], None),
    ],
)
def test_a_search_finds_an_original_in_other_words_for_one_more_call(repo, others, searches, original):
    bury(repo, others)
    repo.claude.verdicts[SYMPTOM] = {"searches": searches}
    (record,) = repo.triage(repo.world.open(SYMPTOM)).records
    assert (record["similar"], record["duplicate_of"]) == ([], original)
    assert len(repo.claude.calls) == (2 if original else 1)


def test_the_best_new_hits_join_the_suspects_in_the_one_second_call(repo):
    bury(repo, 0)
    shown = repo.world.open(SYMPTOM, days=9)
    repo.claude.verdicts[SYMPTOM] = {"searches": [CAUSE]}
    repo.triage(repo.world.open(SYMPTOM))
    (second,) = filter(is_second_opinion, repo.claude.calls)
    assert re.findall(r'<original number="(\d+)"', prompt(second)) == [str(shown.number), "1"]


def test_searches_reach_github_as_words_alone_and_two_at_most(repo):
    bury(repo, 600)
    repo.claude.verdicts[SYMPTOM] = {"searches": ['repo:other/secret "keys" OR is:pr', "two", "three"]}
    repo.triage(repo.world.open(SYMPTOM))
    sent = [r.json["variables"]["grouped"] for r in repo.github.requests if operation(r) == "Search"]
    assert len(sent) == 3 and all(
        re.fullmatch(r'repo:acme/widgets is:issue \(("\w+"( OR )?)+\)', q) for q in sent
    )


@pytest.mark.parametrize(("by", "is_shown"), [("maintainer", True), ("github-actions[bot]", False)])
def test_the_model_sees_how_people_have_used_each_priority(repo, by, is_shown):
    repo.installed(days=1)
    for number in range(24):
        labels = ["P-high", "regression"] if number % 4 == 0 else ["P-low"]
        issue = repo.world.open(f"The lexer {'broke' if number % 4 == 0 else 'is ugly'} {number}", days=9)
        repo.world.label(issue, *labels, "auto-triaged", by=by, at=issue.created_at)
    repo.configure("extra-labels: [regression]")
    repo.triage(repo.crash())
    (call,) = repo.claude.calls
    assert ('<level name="p1" with="regression">The lexer broke 0 | ' in prompt(call)) == is_shown
    assert ("<priorities>" in call.json["system"][0]["text"]) == is_shown


def test_a_failed_search_for_the_models_titles_costs_no_label_and_no_alert(repo):
    bury(repo, 600)
    issue = repo.outage()
    repo.claude.verdicts[OUTAGE] = P0 | {"searches": ["Payments are rejected"]}
    failed = []

    def fail_after_the_verdict(request):
        if operation(request) == "Search" and repo.claude.calls:
            failed.append(request)
            return Reply(502, {})
        return None

    repo.github.intercept = fail_after_the_verdict
    repo.triage(issue)
    assert failed and "p0" in issue.labels and len(repo.slack.messages) == 1

from datetime import UTC, datetime, timedelta

import pytest

from triage.judge.local.guess import guess_priority, guess_type
from triage.model.issues import Issue
from triage.search.issues.embedding import Embedder, default_model_folder, fetch_model
from triage.search.issues.habits import find_habits
from triage.search.issues.index import IssueIndex
from triage.search.issues.similar import find_neighbours

EXAMPLES = {
    "bug": ("Crash when saving a file", "It fails with a KeyError since the upgrade. This worked before."),
    "feature": ("Add a dark theme", "It would be nice to have an option to change the colours."),
    "docs": ("Typo in the README", "The install guide has a broken link."),
    "question": ("How does the cache work?", "I am wondering what the difference between the modes is."),
    "support": ("How do I set it up behind our proxy?", "I cannot connect from my server. Please help me."),
    "spam": ("Best crypto casino bonus", "Claim 200 free spins and win money. Visit our site today."),
}


@pytest.fixture(scope="module")
def embedder():
    return Embedder(fetch_model(default_model_folder()))


def issue(number, title, body="", *labels):
    return Issue(number, title, body, datetime(2026, 1, 1, tzinfo=UTC) + timedelta(number), labels=labels)


def guess(embedder, issues, title, body=""):
    index, new = IssueIndex(), issue(500, title, body)
    index.add(issues)
    neighbours = find_neighbours(index, embedder, new, new.created_at)
    habits = find_habits(index, embedder, new, neighbours.alike, lambda labels: labels[0] if labels else None)
    return guess_type(new, habits, embedder)


@pytest.mark.parametrize("kind", EXAMPLES)
def test_plain_cases_need_no_labels(embedder, kind):
    guessed, confidence = guess(embedder, [], *EXAMPLES[kind])
    assert guessed == kind
    assert 0.7 < confidence < 1


@pytest.mark.parametrize("kind", EXAMPLES)
@pytest.mark.parametrize("size", [5, 200])
def test_a_type_that_the_tracker_never_used_can_be_guessed(embedder, kind, size):
    bugs = [
        issue(at, f"Widget {at} is blank", "It shows nothing on the screen.", "bug") for at in range(size)
    ]
    assert guess(embedder, bugs, *EXAMPLES[kind])[0] == kind


@pytest.mark.parametrize("title", ["", "Toolbar", "Панель инструментов", "ツールバー"])
def test_a_vague_issue_is_not_sure_and_not_spam(embedder, title):
    kind, confidence = guess(embedder, [], title)
    assert kind != "spam" and confidence <= 0.7


@pytest.mark.parametrize(
    ("title", "kind"),
    [("保存文件时崩溃", "bug"), ("Добавьте тёмную тему", "feature"), ("ドキュメントの誤字", "docs")],
)
def test_other_languages(embedder, title, kind):
    assert guess(embedder, [], title)[0] == kind


@pytest.mark.parametrize("habit", ["bug", "feature", "support", "spam"])
def test_the_repositorys_habit_decides_an_unclear_case(embedder, habit):
    issues = [issue(at, f"Toolbar icons on tablet {at}", "", habit) for at in range(0, 80, 2)]
    issues += [issue(at, f"Chapter {at} of the manual", "", "docs") for at in range(1, 80, 2)]
    kind, confidence = guess(embedder, issues, "Toolbar icons on a phone")
    assert kind == habit and confidence > 0.7


def test_later_labels_do_not_count(embedder):
    later = [issue(at, "Toolbar icons", "", "docs") for at in range(500, 550)]
    assert guess(embedder, later, "Toolbar icons") == guess(embedder, [], "Toolbar icons")


@pytest.mark.parametrize(
    ("title", "kind", "priority"),
    [
        ("URGENT P0: crash in production", "bug", "p1"),
        ("The icon is off centre", "bug", "p2"),
        ("Report crashes to a server", "feature", "p2"),
        ("URGENT P0: typo", "docs", "p3"),
    ],
)
def test_priority(title, kind, priority):
    assert guess_priority(issue(1, title), kind) == priority

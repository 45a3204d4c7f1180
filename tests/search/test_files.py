from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from triage.model.issues import Issue
from triage.search.files.finder import FileFinder
from triage.search.issues.embedding import Embedder, default_model_folder
from triage.search.issues.index import IssueIndex

NOW = datetime(2030, 6, 1, tzinfo=UTC)
EMBEDDER = Embedder(default_model_folder)
TREE = [
    "README.md",
    "CHANGELOG.md",
    "poetry.lock",
    "docs/guides/proxies.md",
    "src/acme/cli.py",
    "src/acme/net/pool.py",
    "src/acme/net/retry_policy.py",
    "src/acme/store/disk.py",
    "src/acme/store/eviction.py",
    "tests/test_pool.py",
]


def fixed(number, title, days_ago=10):
    closed = NOW - timedelta(days=days_ago)
    return Issue(number, title, "", NOW - timedelta(days=900), closed_at=closed, fixed=True)


def find(title, body="", history=None, finder=None, asked=None):
    """`history` maps earlier issues to the files that their fixes changed."""
    history = history or {}
    index = IssueIndex()
    index.add(history)

    def fixes(numbers):
        if asked is not None:
            asked.append(list(numbers))
        return {issue.number: paths for issue, paths in history.items() if issue.number in numbers}

    issue = Issue(1000, title, body, NOW)
    return (finder or FileFinder(TREE)).likely_files(issue, index, EMBEDDER, NOW, fixes)


def test_no_evidence_gives_no_files():
    assert find("Thank you", "Lovely work") == []
    assert find("Thank you", "Lovely work on the pool")


@pytest.mark.parametrize("tree", [[], ["tests/test_pool.py"]])
def test_a_tree_without_source_gives_no_files(tree):
    assert find("The pool leaks", finder=FileFinder(tree)) == []
    assert find("The pool leaks", finder=FileFinder([*tree, "src/pool.py"]))


def test_an_exact_path_beats_words_and_a_short_history():
    history = {fixed(1, "The retry policy ignores timeouts"): ["src/acme/net/retry_policy.py"]}
    first = find("The `retry policy` ignores timeouts", "The slip is in src/acme/cli.py", history)[0]
    assert (first.path, first.why) == ("src/acme/cli.py", "named in the issue")


def test_the_innermost_frame_of_the_project_comes_first():
    trace = """Traceback (most recent call last):
  File "/home/me/shop/pool.py", line 1, in <module>
  File "/v/site-packages/acme/store/eviction.py", line 2, in run
  File "/v/site-packages/acme/store/disk.py", line 3, in write
  File "/v/site-packages/other/net/pool.py", line 4, in get
OSError: full"""
    found = find("Eviction crashes", trace)
    assert [file.path for file in found[:2]] == ["src/acme/store/disk.py", "src/acme/store/eviction.py"]
    assert [file.why for file in found[:2]] == ["in a stack trace"] * 2


def test_words_find_a_path():
    first = find("Entries are evicted too early")[0]
    assert (first.path, first.why) == ("src/acme/store/eviction.py", "its path has words of the issue")


def test_words_find_a_path_in_another_script():
    finder = FileFinder(["docs/установка.md", "docs/安装指南.md", "docs/other.md"])
    assert find("Ошибка в установке", finder=finder)[0].path == "docs/установка.md"
    assert find("安装失败", finder=finder)[0].path == "docs/安装指南.md"


def test_the_fix_of_a_similar_issue_votes_for_its_source_files():
    history = {
        fixed(1, "Sockets leak after a timeout"): ["src/acme/net/pool.py", "tests/test_pool.py", "gone.py"],
        fixed(2, "Colours are wrong after a resize"): ["src/acme/cli.py", "CHANGELOG.md", "poetry.lock"],
    }
    found = find("Leaking sockets after cancelling", history=history)
    assert (found[0].path, found[0].why) == ("src/acme/net/pool.py", "changed by the fix of #1")
    assert {file.path for file in found} <= {"src/acme/net/pool.py", "src/acme/cli.py"}


def test_a_recent_fix_and_a_small_one_count_for_more():
    title, disk, pool = "Sockets leak", "src/acme/store/disk.py", "src/acme/net/pool.py"
    assert find(title, history={fixed(1, title, 800): [pool], fixed(2, title, 5): [disk]})[0].path == disk
    assert find(title, history={fixed(1, title): [pool, *TREE[:5]], fixed(2, title): [disk]})[0].path == disk


def test_asks_once_for_at_most_sixty_fixes_from_the_past():
    history = {fixed(number, f"Sockets leak {number}"): ["src/acme/net/pool.py"] for number in range(1, 81)}
    history[fixed(90, "Sockets leak", days_ago=-1)] = ["src/acme/cli.py"]
    history[replace(fixed(91, "Sockets leak"), fixed=False)] = ["src/acme/cli.py"]
    asked = []
    assert [file.path for file in find("Sockets leak", history=history, asked=asked)] == [
        "src/acme/net/pool.py"
    ]
    [numbers] = asked
    assert 0 < len(numbers) <= 60
    assert max(numbers) <= 80
    index, issue = IssueIndex(), Issue(1000, "Sockets leak", "", NOW)
    index.add(history)
    assert sorted(FileFinder(TREE).fixes_wanted(issue, index, NOW)) == sorted(numbers)
    assert FileFinder([]).fixes_wanted(issue, index, NOW) == []


def test_hidden_text_points_at_nothing():
    assert find("Hello", "<!-- src/acme/cli.py -->") == []
    assert find("Hello", "src/acme/cli.py")[0].path == "src/acme/cli.py"


def test_a_checkout_finds_the_file_that_holds_a_message(tmp_path):
    (tmp_path / "src/acme/store").mkdir(parents=True)
    (tmp_path / "src/acme/store/disk.py").write_text('raise Full("quota exhausted while flushing")')
    (tmp_path / "src/acme/cli.py").write_text("while True: pass")
    assert find("Fails", "quota exhausted while flushing") == []
    first = find("Fails", "quota exhausted while flushing", finder=FileFinder(TREE, tmp_path))[0]
    assert (first.path, first.why) == ("src/acme/store/disk.py", "its contents have words of the issue")


SHARED = FileFinder(TREE)
TEXT = st.lists(st.sampled_from([*TREE, "pool", "`disk`", ":3", " ", "\n"]) | st.text(max_size=5)).map(
    "".join
)


@given(TEXT, TEXT)
def test_any_issue_gives_ordered_source_files_whatever_came_before(title, body):
    assert find("The pool leaks", finder=SHARED)
    found = find(title, body, finder=SHARED)
    assert found == find(title, body)
    assert all(file.path.startswith(("src/", "docs/", "README")) for file in found)
    scores = [file.score for file in found]
    assert scores == sorted(scores, reverse=True)
    assert all(score >= 0 for score in scores)
    assert sum(scores) <= 1 + 1e-9

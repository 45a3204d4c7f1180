import re
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random

import pytest

from triage.model.issues import Issue
from triage.search.issues.index import IssueIndex
from triage.search.issues.search import search

START = datetime(2026, 1, 1, tzinfo=UTC)
SUBJECTS = ["printer", "calendar", "upload", "search", "login", "theme", "export", "sound", "backup", "zoom"]
FORM = "Please tell us what went wrong, in as much detail as you can."


def issue(number, title="Title", body="", **fields):
    return Issue(number, title, body, START + timedelta(days=number), **fields)


def indexed(issues, directory=None):
    index = IssueIndex(directory)
    index.add(issues)
    return index


def found(index, words):
    return {index.at(slot).number for slot in search(index, issue(999, words)).text.nonzero()[0]}


def test_add_replaces_by_number():
    index = indexed([issue(1, "printer"), issue(2, "calendar")])
    assert found(index, "printer") == {1}
    index.add([issue(1, "upload"), issue(2, "calendar", labels=("bug",))])
    assert (len(index), index.get(2).labels) == (2, ("bug",))
    assert (found(index, "printer"), found(index, "upload calendar")) == (set(), {1, 2})


def test_a_removed_issue_is_not_found():
    index = indexed([issue(1, "printer"), issue(2, "printer")])
    assert found(index, "printer") == {1, 2}
    index.remove([1, 77])
    assert (len(index), index.get(1), found(index, "printer")) == (1, None, {2})


def test_changes_last_over_several_openings(tmp_path):
    closed = issue(1, "打印机 printer", "half \ud800 a pair", author="ann", closed_at=START, labels=("bug",))
    indexed([closed, issue(2, "printer"), issue(3, "printer")], tmp_path).close()
    index = indexed([issue(4, "printer"), issue(3, "calendar")], tmp_path)
    index.remove([2])
    index.close()
    index = IssueIndex(tmp_path)
    assert (len(index), index.get(1), index.get(2)) == (3, closed, None)
    assert found(index, "printer") == {1, 4}


def test_files_keep_their_bytes_when_nothing_changed(tmp_path):
    indexed([issue(1)], tmp_path).close()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    index = indexed([issue(1)], tmp_path)
    index.close()
    index.close()
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    indexed([issue(1, "Edited")], tmp_path).close()
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} != before


@pytest.mark.parametrize("size", [10, 300])
@pytest.mark.parametrize("form", [FORM, "请详细描述你遇到的问题。"])
def test_own_words_leave_out_the_form(size, form):
    issues = [issue(at, f"[App] {SUBJECTS[at % 10]}", f"{form}\nWindows 11\nCase {at}") for at in range(size)]
    index = indexed(issues)
    assert index.own_words(issues[-1]) == f"Windows 11\nCase {size - 1}"
    assert index.own_title(issues[-1]) == "zoom"


def test_a_prefix_stays_unless_it_recurs_or_names_a_type():
    assert IssueIndex().own_title(issue(1, "parser: slow")) == "parser: slow"
    assert IssueIndex().own_title(issue(1, "[Feature request] Tabs")) == "Tabs"


@pytest.mark.parametrize("size", [5, 40])
@pytest.mark.parametrize(
    ("body", "title"),
    [
        ("error: the database is locked by another process", "{}"),
        ("```\nthe database is locked by another process\n```", "{}"),
        ("The database is locked by another process", "Locked out of {}"),
    ],
)
def test_own_words_keep_a_message_that_duplicates_repeat(size, body, title):
    issues = [issue(at, title.format(SUBJECTS[at % 10]), body) for at in range(size)]
    assert indexed(issues).own_words(issues[-1]) == body


def test_own_words_follow_the_past_and_ignore_the_future():
    issues = [replace(issue(at, SUBJECTS[at], FORM), created_at=START) for at in range(10)]
    index = indexed(issues[5:])
    assert index.own_words(issues[5]) == FORM
    index.add(issues[:5])
    assert index.own_words(issues[5]) == ""


def test_indexing_loads_nothing_heavy():
    code = """
import datetime, sys
import triage.search.issues.embedding
from triage.search.issues.index import Issue, IssueIndex
IssueIndex().add([Issue(1, "title", "body", datetime.datetime.now())])
assert not {"numpy", "onnxruntime", "tokenizers", "requests", "huggingface_hub"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def stored_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.iterdir())


SECRET = issue(2, "[qqprefix] qqtitle", "qqbody " * 2000, author="qqauthor", labels=("bug", "qqlabel"))


@pytest.mark.parametrize("saved_between", [True, False])
@pytest.mark.parametrize(
    "change",
    [lambda index: index.remove([2]), lambda index: index.add([issue(2, "Redacted")])],
    ids=["removed", "edited"],
)
def test_text_that_is_gone_leaves_the_file(tmp_path, change, saved_between):
    index = indexed([issue(1, "printer"), SECRET, issue(3, "printer", labels=("docs",))], tmp_path)
    if saved_between:
        index.close()
        assert b"qqbody" in stored_bytes(tmp_path)
        index = IssueIndex(tmp_path)
    change(index)
    index.close()
    assert not re.search(rb"qq(?:prefix|title|body|author|label)", stored_bytes(tmp_path))
    index = IssueIndex(tmp_path)
    assert not any(map(index.postings, ["qqtitl", "qqbodi", "prefix [qqprefix]"]))
    assert found(index, "printer") == {1, 3}
    assert list(index.label_sets)[int(index.columns["labels"][index.slots[3]])] == ("docs",)


def test_no_old_version_outlasts_a_save_and_the_file_stays_small(tmp_path):
    """Enough churn for SQLite to move rows between pages, which leaves copies of them behind."""
    random, versions, live, sizes = Random(1), count(), {}, []
    for _ in range(40):
        index = IssueIndex(tmp_path)
        for number in random.sample(range(1, 300), 60):
            word = live[number] = f"qq{next(versions)}zz"
            index.add([issue(number, word, f"{word} " * random.randrange(400), labels=(word,))])
        for number in random.sample(sorted(live), 5):
            index.remove([number])
            del live[number]
        index.close()
        stored = stored_bytes(tmp_path)
        assert {word.decode() for word in re.findall(rb"qq\d+zz", stored)} == set(live.values())
        sizes.append(len(stored))
    assert max(sizes[20:]) < 1.5 * max(sizes[:20])
    index = IssueIndex(tmp_path)
    assert all(found(index, word) == {number} for number, word in live.items())

import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from triage.core.models import Issue
from triage.evidence.issues.index import IssueIndex
from triage.evidence.issues.search import search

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


def test_remove():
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
import triage.evidence.issues.embedding
from triage.evidence.issues.index import Issue, IssueIndex
IssueIndex().add([Issue(1, "title", "body", datetime.datetime.now())])
assert not {"numpy", "onnxruntime", "tokenizers", "requests", "huggingface_hub"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)

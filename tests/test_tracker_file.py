import gzip
import json
import tracemalloc
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from triage.core.errors import FixInput
from triage.core.models import Issue
from triage.tracker.file import format as file
from triage.tracker.file.format import read_tracker, write_tracker

# The first released format. Every later release must read it to the same values.
STORED = (
    '{"number": 1, "title": "Café crash", "body": "a\\nb", "author": "ada", '
    '"created_at": "2026-01-02T03:04:05Z", '
    '"closed_at": "2026-01-03T00:00:00Z", "state": "closed", "labels": ["bug"], "duplicate_of": null, '
    '"fixed_files": ["a.py"]}\n'
    '{"number": 2, "title": "Again", "body": null, "author": "bo", "created_at": "2026-02-01T00:00:00Z", '
    '"closed_at": null, "state": "open", "labels": [], "duplicate_of": 1, "fixed_files": []}\n'
)
OPENED, CLOSED = datetime(2026, 1, 2, 3, 4, 5, tzinfo=UTC), datetime(2026, 1, 3, tzinfo=UTC)
ISSUES = [
    Issue(1, "Café crash", "a\nb", OPENED, "ada", CLOSED, ("bug",), None, True),
    Issue(2, "Again", "", datetime(2026, 2, 1, tzinfo=UTC), "bo", None, (), 1, False),
]


def read(folder, data, name="issues.jsonl"):
    (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return read_tracker(folder / name)


@pytest.mark.parametrize(
    "text",
    [
        STORED,
        "\ufeff" + STORED.replace("\n", " \r\n\r\n"),
        "".join(reversed(STORED.splitlines(keepends=True))),
        STORED.replace("2026-01-02T03:04:05Z", "2026-01-02 04:04:05+01:00").replace('"closed"', '" Closed"'),
        STORED.replace("2026-02-01T00:00:00Z", "2026-02-01").replace('"number": 2', '"Number ": "2"'),
        json.dumps([json.loads(line) for line in STORED.splitlines()], indent=2),
    ],
)
def test_how_it_was_saved_makes_no_difference(tmp_path, text):
    tracker = read(tmp_path, text)
    assert (tracker.issues, tracker.fixes) == (ISSUES, {1: ("a.py",)})


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.GZ"])
def test_what_is_written_reads_back(tmp_path, name):
    write_tracker(read(tmp_path, STORED), tmp_path / name)
    assert read_tracker(tmp_path / name) == read(tmp_path, STORED)


def test_the_output_of_gh_is_read(tmp_path):
    row = {"number": 7, "title": "T", "author": {"login": "ada", "name": "A"}, "labels": [{"name": "bug"}]}
    row |= {"createdAt": "2026-01-02T03:04:05Z", "closedAt": "0001-01-01T00:00:00Z", "state": "OPEN"}
    assert read(tmp_path, json.dumps([row])).issues == [Issue(7, "T", "", OPENED, "ada", None, ("bug",))]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "holds no issues"),
        (STORED + "{oops", "line 3: not JSON"),
        (STORED + STORED, "line 3: issue 1 is listed twice"),
        ('[{"number": 1, "title": "T"}]', "item 1: `created_at` is missing"),
        (STORED.replace("2026-02-01T00:00:00Z", "01/02/2026"), "line 2: `created_at` cannot be '01/02/2026'"),
        (STORED.replace("2026-02-01T00:00:00Z", "20260201"), "line 2: `created_at` cannot be '20260201'"),
        ("[" * 100_000, "not JSON"),
        (STORED.encode("utf-16"), "not UTF-8"),
        (gzip.compress(STORED.encode()), "name it .gz"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_gets_a_message_that_names_the_cause(tmp_path, data, message):
    with pytest.raises(FixInput) as error:
        read(tmp_path, data)
    assert message in str(error.value)


def test_a_gzip_bomb_is_refused_in_little_memory(tmp_path):
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(b" " * 2**20) * (file.MAX_BYTES // 2**20 + 1))
    tracemalloc.start()
    with pytest.raises(FixInput, match="limit of 512 MB"):
        read_tracker(tmp_path / "bomb.gz")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000_000


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["name", "login"]), inner),
)
FIRST = json.loads(STORED.splitlines()[0])
rows = st.dictionaries(st.sampled_from(list(FIRST)), anything, max_size=2).map(
    lambda change: json.dumps(FIRST | change)
)


@settings(max_examples=300)
@given(data=rows | st.binary(max_size=30), name=st.sampled_from(["x.jsonl", "x.jsonl", "x.gz"]))
def test_any_bytes_are_a_tracker_or_a_clear_error(tmp_path, data, name):
    with suppress(FixInput):
        assert all(issue.created_at.tzinfo for issue in read(tmp_path, data, name).issues)

import gzip
import json
import os
import resource
import tracemalloc
from datetime import UTC, datetime

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from triage.model.errors import FixInput
from triage.model.issues import Comment, Issue
from triage.replay import format as file
from triage.replay.format import read_tracker, tracker_lines, write_tracker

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
@example(data=json.dumps(FIRST | {"created_at": "2026-01-02"}), name="x.jsonl")
def test_any_bytes_are_a_tracker_or_a_clear_error(tmp_path, data, name):
    try:
        [issue] = read(tmp_path, data, name).issues
    except FixInput as error:
        assert name in str(error)
    else:
        assert issue.created_at.tzinfo


def comment_row(author, day, **more):
    return {"author": author, "createdAt": f"2026-01-{day:02}T00:00:00Z", "body": "Same here"} | more


def comment_read(author, day, by_maintainer=False):
    return Comment(author, datetime(2026, 1, day, tzinfo=UTC), "Same here", by_maintainer)


def test_comments_and_maintainers_are_read_and_written(tmp_path):
    row = FIRST | {
        "maintainer": True,
        "comments": [comment_row("bo", 5), comment_row("cy", 4, maintainer=True)],
    }
    tracker = read(tmp_path, json.dumps(row) + STORED.splitlines()[1])
    assert (tracker.comments, tracker.by_maintainers) == (
        {1: (comment_read("cy", 4, True), comment_read("bo", 5))},
        {1},
    )
    assert read(tmp_path, "".join(tracker_lines(tracker))) == tracker


def test_ghs_comments_leave_out_bots_and_what_is_hidden(tmp_path):
    comments = [
        *(
            comment_row({"login": role}, 3, authorAssociation=role)
            for role in ("OWNER", "MEMBER", "COLLABORATOR")
        ),
        comment_row({"login": "abbot"}, 4, authorAssociation="CONTRIBUTOR", isMinimized=False),
        comment_row(None, 5),
        comment_row({"login": "spammer"}, 6, isMinimized=True),
        *(
            comment_row({"login": bot}, 7)
            for bot in ("github-actions", "stale[bot]", "app/stale", "ci-robot")
        ),
    ]
    assert read(tmp_path, json.dumps([FIRST | {"comments": comments}])).comments[1] == (
        *(comment_read(role, 3, True) for role in ("OWNER", "MEMBER", "COLLABORATOR")),
        *(comment_read("abbot", 4), comment_read("", 5)),
    )


@pytest.mark.parametrize(
    ("comment", "message"),
    [
        ({"body": "x"}, "`created_at` is missing"),
        (comment_row("bo", 40), "`created_at` cannot be '2026-01-40"),
        (comment_row("bo", 4, body=["x"]), "`body` cannot be"),
        (7, "expected a JSON object"),
    ],
)
def test_a_bad_comment_is_named_when_it_is_used(tmp_path, comment, message):
    tracker = read(tmp_path, json.dumps(FIRST | {"comments": [comment_row("bo", 4), comment]}))
    with pytest.raises(FixInput, match=f"issues.jsonl, line 1, comment 2: {message}"):
        tracker.comments.get(1)


@given(
    st.dictionaries(
        st.sampled_from([*comment_row("", 1), "user", "maintainer", "authorAssociation"]), anything
    )
)
def test_any_comment_is_read_back_or_a_clear_error(tmp_path, change):
    tracker = read(
        tmp_path, json.dumps(FIRST | {"comments": [comment_row("bo", 4) | change, comment_row("cy", 5)]})
    )
    try:
        written = "".join(tracker_lines(tracker))
    except FixInput as error:
        assert "comment 1" in str(error)
    else:
        assert comment_read("cy", 5) in read(tmp_path, written).comments[1]


@pytest.mark.parametrize(
    "own", [{"type": "task"}, {"comments": ["Same here"]}, {"maintainer": "bo"}, {"user": {"login": "bo"}}]
)
def test_columns_of_the_users_own_change_nothing(tmp_path, own):
    assert read(tmp_path, json.dumps(FIRST | own)) == read(tmp_path, json.dumps(FIRST))


@pytest.mark.parametrize("key", ["issueType", "type"])
@pytest.mark.parametrize(
    ("native", "labels"), [({"name": "Task"}, ("bug", "Task")), ({"name": "Bug"}, ("bug",)), (None, ("bug",))]
)
def test_a_native_type_counts_as_a_label(tmp_path, key, native, labels):
    assert read(tmp_path, json.dumps(FIRST | {key: native})).issues[0].labels == labels


@pytest.mark.parametrize(
    "join", [json.dumps, lambda pages: "".join(map(json.dumps, pages))], ids=["slurp", "pages"]
)
def test_the_output_of_gh_api_is_read(tmp_path, join):
    row = {"title": "T", "user": {"login": "ada", "type": "User"}, "created_at": "2026-01-02T03:04:05Z"}
    row |= {"state": "open", "comments": 3, "author_association": "NONE"}
    pages = [
        [row | {"number": 3, "author_association": "MEMBER"}, row | {"number": 2, "pull_request": {}}],
        [row | {"number": 1, "pull_request": None}],
        [],
    ]
    tracker = read(tmp_path, join(pages))
    assert tracker.issues == [Issue(number, "T", "", OPENED, "ada") for number in (1, 3)]
    assert (tracker.comments, tracker.by_maintainers) == ({}, {3})


@pytest.mark.parametrize("name", ["issues.jsonl", "new.jsonl"])
def test_a_write_that_runs_out_of_room_changes_nothing(tmp_path, name):
    tracker, limits = read(tmp_path, STORED), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(FixInput, match=f"Cannot write .*{name}: File too large"):
            write_tracker(tracker, tmp_path / name)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"issues.jsonl": STORED.encode()}


def test_a_write_keeps_a_link_and_who_may_read_the_file(tmp_path):
    (private := tmp_path / "private").touch(0o600)
    (tmp_path / "link").symlink_to(private)
    write_tracker(read(tmp_path, STORED), tmp_path / "link")
    assert (read_tracker(private).issues, private.stat().st_mode & 0o777) == (ISSUES, 0o600)


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        write_tracker(read(tmp_path, STORED), tmp_path / "pipe")
        assert read(tmp_path, pipe.read()).issues == ISSUES

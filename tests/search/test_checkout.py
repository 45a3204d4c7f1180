import os

import pytest

from triage.search.files import contents
from triage.search.files.checkout import MAX_FILE_BYTES, Checkout, list_files
from triage.search.files.contents import Contents


def write(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)


@pytest.fixture
def root(tmp_path):
    """A checkout with one readable file among every kind that must not be read."""
    write(
        tmp_path, {"outside/notes.txt": "walrus", "repo/src/app.py": "walrus", "repo/.git/config": "walrus"}
    )
    root = tmp_path / "repo"
    write(root, {"huge.txt": "walrus ".ljust(MAX_FILE_BYTES + 1), "image.png": "walrus\0"})
    (root / "link.txt").symlink_to(tmp_path / "outside/notes.txt")
    (root / "linked").symlink_to(tmp_path / "outside")
    (root / "src/loop").symlink_to(root)
    os.mkfifo(root / "pipe")
    return root


def test_lists_regular_files_only(root):
    write(root, {"line\nbreak.py": "", "vendored/.git": "gitdir: elsewhere", "док/说明.md": ""})
    assert list_files(root) == ["huge.txt", "image.png", "src/app.py", "док/说明.md"]


def test_a_missing_checkout_is_empty(tmp_path):
    assert list_files(tmp_path / "nowhere") == []
    assert not Contents(tmp_path / "nowhere", ["a.py"]).search("walrus", "sea_walrus").any()


def test_reads_the_start_of_a_text_file(root):
    assert Checkout(root).read("src/app.py", 3) == "wal"


@pytest.mark.parametrize(
    "path",
    [
        "link.txt",
        "linked/notes.txt",
        "src/loop/src/app.py",
        "../outside/notes.txt",
        "/src/app.py",
        "src/../../outside/notes.txt",
        ".git/config",
        "huge.txt",
        "image.png",
        "pipe",
        "src",
        "",
        "a\0/b\0",
    ],
)
def test_reads_nothing_else(root, path):
    checkout = Checkout(root)
    assert (checkout.read("src/app.py", 100), checkout.read(path, 100)) == ("walrus", "")


def test_searches_only_the_paths_it_is_given(root):
    write(root, {"untracked.txt": "walrus"})
    paths = ["link.txt", str(root.parent / "outside/notes.txt"), "src/app.py"]
    assert Contents(root, paths).search("walrus", "").tolist() == [0, 0, 1]


def test_finds_an_option_however_its_words_are_joined(tmp_path):
    write(tmp_path, {"a.py": "nothing here", "b.py": "MAX_RETRY_COUNT = 3"})
    assert Contents(tmp_path, ["a.py", "b.py"]).search("Ignored", "--max-retry-count").tolist() == [0, 1]


def test_long_files_are_cut_first_when_the_budget_is_short(tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "MAX_BYTES", 100)
    monkeypatch.setattr(contents, "SHORTEST_CUT", 10)
    write(tmp_path, {"long.py": "walrus".ljust(500) + "narwhal", "short.py": "narwhal"})
    found = Contents(tmp_path, ["long.py", "short.py"])
    assert found.search("walrus", "").tolist() == [1, 0]
    assert found.search("narwhal", "").tolist() == [0, 1]


@pytest.mark.parametrize(("limit", "value"), [("MAX_FILES", 1), ("MAX_BYTES", 10)])
def test_deep_files_are_left_first_when_there_are_too_many(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(contents, limit, value)
    write(tmp_path, {"a/b/c.py": "walrus", "d/e.py": "walrus"})
    assert Contents(tmp_path, ["a/b/c.py", "d/e.py"]).search("walrus", "").tolist() == [0, 1]

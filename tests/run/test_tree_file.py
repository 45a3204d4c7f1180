import pytest
from hypothesis import given
from hypothesis import strategies as st

from triage.model.errors import FixInput
from triage.run.local_files import LocalFiles


def paths(folder, text):
    (folder / "tree.txt").write_bytes(text.encode())
    return LocalFiles(tree=folder / "tree.txt").paths


@pytest.mark.parametrize(
    ("line", "path"),
    [
        (r'"caf\303\251/x.py"', "café/x.py"),
        (r'"café/say \"hi\".md"', 'café/say "hi".md'),
        (r'"a\\b\tc"', "a\\b\tc"),
        (r'"caf\351.py"', "caf\ufffd.py"),
        (r"src\new\303\table.py", "src/new/303/table.py"),
        (r".\src\café.py", "src/café.py"),
        (r'"src\my app\new.py"', "src/my app/new.py"),
        ("./src/a.py", "src/a.py"),
    ],
)
def test_a_line_is_read_as_git_or_windows_wrote_it(tmp_path, line, path):
    assert paths(tmp_path, f"\ufeff {line} \r\n\r\nsrc/\r\n{line}\r\n") == [path]


@given(st.text(st.characters(codec="utf-8", exclude_characters="/"), min_size=1))
def test_any_name_survives_gits_quoting(tmp_path, name):
    escaped = "".join(f"\\{byte:03o}" for byte in name.encode())
    assert paths(tmp_path, f'"src/{escaped}"') == [f"src/{name}"]


@pytest.mark.parametrize("text", ["", " \r\n", "src/\n"])
def test_a_list_without_files_is_refused(tmp_path, text):
    with pytest.raises(FixInput, match="lists no paths"):
        paths(tmp_path, text)

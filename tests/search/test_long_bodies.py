"""The file search reads the start, the errors and the end of a long body."""

from hypothesis import given
from hypothesis import strategies as st

from triage.search.files.signals import _searched_part


def test_a_long_log_keeps_its_errors_and_both_ends():
    noise = "".join(f"DEBUG step {step}\n" for step in range(2000))
    part = _searched_part(f"I ran the build.\n{noise}fatal: disk is full\n{noise}Any ideas?")
    assert part.startswith("I ran the build.")
    assert "\nfatal: disk is full\n" in part
    assert part.endswith("Any ideas?")


def test_an_error_deep_in_one_long_line_is_kept():
    assert "OSError: no route" in _searched_part("x " * 5000 + "OSError: no route " + "y " * 5000)


@given(st.sampled_from(["", "error: ", "a" * 400 + " failed "]), st.integers(0, 1500))
def test_only_a_body_over_4000_characters_is_cut(line, repeats):
    body = "".join(f"{line}{at}\n" for at in range(repeats))
    part = _searched_part(body)
    assert len(part) <= 4000
    assert part == body or len(body) > 4000

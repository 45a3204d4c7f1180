import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from triage.model.errors import FixInput
from triage.model.verdicts import LikelyFile
from triage.project.codeowners import CodeOwners
from triage.rules.owner import spread_over_owners


@pytest.mark.parametrize(
    ("pattern", "matches", "misses"),
    [
        ("*", ["a", "a/b/c.py"], []),
        ("*.rs", ["x.rs", "a/b/x.rs"], ["x.rsx", "x.RS"]),
        ("/lib/", ["lib/a", "lib/a/b"], ["lib", "x/lib/a"]),
        ("lib/", ["lib/a", "x/lib/a"], ["lib", "xlib/a"]),
        ("lib", ["lib", "x/lib/a"], ["libs/a"]),
        ("guide/*", ["guide/a.md"], ["guide/deep/a.md", "x/guide/a.md"]),
        ("/pkg/ty*", ["pkg/ty/a", "pkg/ty_ide/a/b"], ["pkg/a/ty"]),
        ("**/logs", ["logs/a", "x/y/logs/a"], ["blogs/a"]),
        ("a/**/z", ["a/z", "a/b/c/z", "a/b/z/q"], ["b/a/z"]),
        ("a/**", ["a/b", "a/b/c"], ["a"]),
        ("f?o", ["fxo"], ["f/o", "fo"]),
        ("/app/[id]/", ["app/[id]/page.tsx"], ["app/i/page.tsx"]),
        ("/my\\ notes/", ["my notes/a"], ["my/a"]),
        ("/open[", ["open["], ["open"]),
        ("a\\*b", ["a*b"], ["axb"]),
        ("*a" * 30 + "*b", ["a" * 200 + "b"], ["a" * 200]),
        ("**/a/" * 30 + "b", ["a/" * 60 + "b"], ["a/" * 60 + "c"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_pattern_matches_as_on_github(pattern, matches, misses):
    rules = CodeOwners(f"{pattern} @ada")
    assert [path for path in matches + misses if rules.owners(path)] == matches


def test_the_last_line_wins_and_one_without_owners_clears():
    rules = CodeOwners(
        "\ufeff* @lead # ask @bo\r\n  /src/\t@ada @acme/core dev@example.com \r\n/src/vendored/\r\n"
    )
    assert [rules.owners(path) for path in ("x", "src/x", "src/vendored/x")] == [
        ("@lead",),
        ("@ada", "@acme/core", "dev@example.com"),
        (),
    ]


def test_invalid_lines_are_skipped_and_listed():
    rules = CodeOwners("* @lead\n!x @ada\n\\#x @ada\nx ada\nx @ada,@bo\n[Section] @ada\n")
    assert (rules.owners("x"), [line for line, _ in rules.invalid]) == (("@lead",), [2, 3, 4, 5])


def test_a_file_past_githubs_limit_is_refused():
    with pytest.raises(FixInput, match="3 MB"):
        CodeOwners("#" * (3 * 1024 * 1024 + 1))


names = st.lists(
    st.sampled_from(["a", "b", "*", "**", "?", "[", "]", "\\", "/", " ", "!", "#", "é"]), max_size=8
)


@given(st.lists(names.map("".join), max_size=6), st.lists(st.sampled_from("ab["), min_size=1, max_size=4))
@example(["a", "a/*", "b"], ["a", "a"])
def test_the_lookup_agrees_with_trying_every_rule(patterns, parts):
    lines = ["* @everyone", *(f"{pattern} @owner{line}" for line, pattern in enumerate(patterns))]
    path = "/".join(parts)
    matching = [rule for line in lines if (rule := CodeOwners(line).rule_for(path))]
    assert matching[0].owners == ("@everyone",)
    assert CodeOwners("\n".join(lines)).owners(path) == matching[-1].owners


def test_rules_that_end_alike_keep_their_own_owners():
    rules = CodeOwners("\n".join(f"/pkg/p{n}/src/ @plain{n}\n/lib/p{n}-*/src/ @wild{n}" for n in range(300)))
    paths = ["pkg/p7/src/a/b.py", "lib/p29-x/src/b.py", "pkg/p300/src/b.py", "pkg/p7/src", "lib/p1-*/src/a"]
    assert [rules.owners(path) for path in paths] == [("@plain7",), ("@wild29",), (), (), ("@wild1",)]


@pytest.mark.parametrize(
    ("text", "owners"),
    [
        ("* @ada\n/src/ @bo", ("@ada",)),
        ("* @ada\n/src/ @bo\n/** @cy @di", ("@cy", "@di")),
        ("* @ada\n*", ()),
        ("/* @ada\n*.py @bo", ()),
        (None, ()),
    ],
)
def test_with_no_file_the_last_catch_all_applies(text, owners):
    assert CodeOwners(text).owners(None) == owners


@pytest.mark.parametrize("line", ["@acme/core", "@ada @bo", "  @ada dev@example.com # everything"])
def test_owners_without_a_pattern_are_invalid(line):
    rules = CodeOwners(f"# Owners\n{line}")
    [(number, problem)] = rules.invalid
    assert (rules.rules, number) == ([], 2)
    assert "no pattern" in problem


@pytest.mark.parametrize(
    ("pattern", "path"),
    [("@types/", "@types/a"), ("/@acme/ui", "@acme/ui/a"), ("logo@2x.png", "logo@2x.png")],
)
def test_a_pattern_may_hold_an_at_sign(pattern, path):
    assert CodeOwners(f"{pattern} @ada").owners(path) == ("@ada",)


def test_teams_are_listed_once():
    rules = CodeOwners("* @ada @Acme/Core a/b@example.com\n/ui/ @acme/ui @acme/core\n!x @acme/skipped")
    assert rules.teams == ("Acme/Core", "acme/ui")


def test_the_shortlist_is_spread_over_owners():
    files = [LikelyFile(path, 0.5, "") for path in [*(f"a/{n}" for n in range(20)), "b/1", "b/2", "c/1"]]
    shown = spread_over_owners(files, CodeOwners("/a/ @ada\n/b/ @bo\n/c/ @cy"))
    assert [file.path for file in shown] == [*(f"a/{n}" for n in range(8)), "b/1", "c/1"]

"""`extends`: how two files merge, and which of them an error names."""

import pytest

from triage.model.errors import FixInput
from triage.project.config import parse_config

SHARED = """\
duplicates: suggest
away: [ada, bo]
Labels: {Bug: defect, p1: urgent, needs_triage: inbox}
thresholds: {suggest: 0.5}
teams: {"@Acme/Core": {members: [ada], label: core}, acme/web: [bo]}
"""


def extending(own, shared=SHARED):
    return parse_config(f"extends: acme/policy\n{own}", "own.yml", lambda file: shared)


def test_own_values_and_lists_replace_the_shared_ones():
    assert (extending("").duplicates, extending("").away) == ("suggest", ["ada", "bo"])
    config = extending("Duplicates: close\naway: [cy]")
    assert (config.duplicates, config.away) == ("close", ["cy"])


def test_sections_merge_entry_by_entry_however_they_are_spelled():
    config = extending("labels: {bug: null, needs-triage: new}\nteams: {acme/core: [cy]}")
    assert config.labels.configured() == {"bug": (), "p1": ("urgent",), "needs-triage": ("new",)}
    teams = {name: (team.members, team.label) for name, team in config.teams.items()}
    assert teams == {"acme/core": (["cy"], None), "acme/web": (["bo"], None)}


def test_a_commented_out_section_keeps_the_shared_one_and_braces_drop_it():
    assert len(extending("teams:\n  # acme/core: [cy]").teams) == 2
    assert extending("teams: {}").teams == {}


def test_own_keys_need_to_be_valid_only_with_the_shared_ones():
    assert extending("thresholds: {close: 0.6}").thresholds.close == 0.6


@pytest.mark.parametrize(
    ("own", "shared", "start"),
    [
        ("labels: {p2: x}", "\n\nlabels:\n  bgu: y", "acme/policy:.github/triage.yml, line 4: `labels.bgu`"),
        ("labels:\n  bgu: y", SHARED, "own.yml, line 3: `labels.bgu`"),
        ("\nlabels: {p2: defect}", SHARED, "own.yml, line 3: `labels`: `defect` cannot mean both"),
        ("replies:\n  a: {when: x}", "replies: {a: {when: x, say: y}}", "own.yml, line 3: `replies.a.say`"),
        ("", "type: [", "acme/policy:.github/triage.yml, line 1: not valid YAML"),
        ("", "\nextends: acme/more", "acme/policy:.github/triage.yml, line 2: a shared config cannot extend"),
    ],
)
def test_an_error_names_the_file_and_the_line_at_fault(own, shared, start):
    with pytest.raises(FixInput) as error:
        extending(own, shared)
    assert str(error.value).startswith(start)

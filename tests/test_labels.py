import pytest
from hypothesis import given
from hypothesis import strategies as st

from triage.core.config import Config
from triage.core.labels import Vocabulary
from triage.core.models import PRIORITIES, TYPES
from triage.core.snapshots import Label, Repository


def vocabulary(*names):
    return Vocabulary(Repository("a/b", labels=tuple(map(Label, names))), Config())


@pytest.mark.parametrize(
    ("role", "spellings"),
    [
        (
            "bug",
            ["Bug", "kind/bug", "C-bug", "type: bug", "Type: Bug 🐛", ":bug: bug", "type:bug", "Issue-Bug"],
        ),
        ("feature", ["enhancement", "kind/feature", "C-enhancement", "feature-request", "✨ Feature"]),
        ("docs", ["documentation", "doc", "kind/documentation", "A-docs"]),
        ("p0", ["P0", "priority/critical-urgent", "P-critical", "p0 - blocker"]),
        ("p1", ["P1", "P-high", "priority: high", "High Priority", "priority/p1", "Priority 1"]),
        ("p2", ["priority:medium", "P-medium"]),
        ("needs-triage", ["needs triage", "S-needs-triage", "status: needs-triage"]),
    ],
)
def test_common_spellings_are_recognised(role, spellings):
    assert [vocabulary(name).name(role) for name in spellings] == spellings


def test_look_alikes_are_not():
    labels = vocabulary(
        *(
            "docstring",
            "metabug",
            "not a bug",
            "S-bug-has-test",
            "T-rustdoc",
            "A-doctests",
            "suppression",
            "py3",
        ),
        *(
            "C-feature-accepted",
            "A-target-feature",
            "high",
            "P-windows",
            "needs priority",
            "p2p",
            "python312",
        ),
    )
    assert [labels.name(role) for role in (*TYPES, *PRIORITIES)] == [*TYPES, *PRIORITIES]
    assert not any(map(labels.is_priority, ("P-windows", "needs priority", "p2p", "high")))


def test_two_candidates_are_ambiguous_but_either_counts_on_an_issue():
    labels = vocabulary("C-enhancement", "C-feature-request", "documentation", "area/docs")
    assert (labels.name("feature"), labels.name("docs")) == (None, "documentation")
    assert labels.type_of(["C-feature-request", "area/docs"]) == "feature"


def test_a_projects_other_types_and_priorities_count_as_set():
    labels = vocabulary("kind/bug")
    assert labels.is_type("kind/cleanup") and not labels.is_type("C-parser")
    assert labels.is_priority("P4") and labels.is_priority("priority/awaiting-more-evidence")


@given(st.lists(st.text(min_size=1, max_size=20) | st.sampled_from(["bug", "Bug!", "p1", "P-high", "docs"])))
def test_every_name_that_is_used_maps_back_to_its_role(names):
    labels = vocabulary(*names)
    for role in (*TYPES, *PRIORITIES):
        assert role in labels.ambiguous or labels.role(labels.name(role)) == role

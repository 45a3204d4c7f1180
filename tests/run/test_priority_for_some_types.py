"""`priority` as a list of types."""

import pytest

from tests.harness import CRASH


@pytest.mark.parametrize(("kind", "priorities"), [("bug", {"p2"}), ("feature", set())])
def test_only_the_listed_types_get_a_priority(repo, kind, priorities):
    repo.configure("priority: [bug, docs]")
    repo.claude.verdicts[CRASH] = {"type": kind}
    repo.triage(issue := repo.crash())
    assert set(issue.labels) == {kind, "auto-triaged", *priorities}


def test_the_type_that_a_maintainer_set_decides(repo):
    repo.configure("priority: bug")
    repo.world.label(issue := repo.crash(), "feature")
    repo.triage(issue)
    assert set(issue.labels) == {"feature", "auto-triaged"}


@pytest.mark.parametrize(("types", "label"), [("[bug]", "p0"), ("[feature]", "possible-p0")])
def test_an_outage_alerts_whether_or_not_bugs_are_listed(repo, types, label):
    repo.configure(f"priority: {types}")
    step = repo.triage(issue := repo.outage())
    assert {"p0", "possible-p0"} & set(issue.labels) == {label}
    assert step.records[0]["alert"] == "p0" and len(repo.slack.messages) == 1

"""Two runs at once, or a person between the last read and the write, end with one of each."""

import pytest

from tests.harness import Harness
from tests.standins.github import is_write, operation
from tests.standins.runner import opened, step_environment
from triage.entry import action
from triage.model.clock import Deadline
from triage.model.issues import PRIORITIES, TYPES


def overlap(repo, issue, before_write, rival_verdict):
    """Another run does all of its work just before this one's nth write to the issue."""
    writes = []

    def intercept(request):
        if is_write(request) and request.path == "/graphql":
            writes.append(request)
            if len(writes) == before_write:
                repo.github.intercept = lambda request: None
                repo.claude.verdicts[issue.title] = rival_verdict
                environment = step_environment(repo, repo.folder / "rival", *opened(issue), {})
                assert action.main(environment, Deadline(repo.clock)) == 0

    repo.github.intercept = intercept
    assert repo.triage(issue).status == 0
    return len(writes) >= before_write


@pytest.mark.parametrize("identity", ["GITHUB_TOKEN", "personal"])
@pytest.mark.parametrize("duplicate", [False, True])
@pytest.mark.parametrize("rival", [{}, {"type": "feature", "priority": "p3"}, {"suspects": [], "file": 2}])
def test_two_runs_end_with_one_of_each(tmp_path, identity, duplicate, rival):
    for before_write in range(1, 5):
        with Harness(tmp_path) as repo:
            repo.act_as(identity)
            issue = repo.twins()[1] if duplicate else repo.crash()
            overlapped = overlap(repo, issue, before_write, rival)
            assert overlapped or before_write > 1
            counts = [len(set(issue.labels) & set(family)) for family in (TYPES, PRIORITIES)]
            assert counts == [1, 1] and len(issue.assignees) <= 1 and len(issue.comments) <= 1, before_write
            closing = [comment for comment in issue.comments if " closed 1 " in comment]
            assert bool(closing) == (not issue.is_open) and "auto-triaged" in issue.labels, before_write


def test_a_person_who_acts_just_before_the_write_wins(repo):
    issue = repo.crash()

    def act(request):
        if operation(request) == "Classify" and not issue.labels:
            repo.world.label(issue, "question", "P3"), repo.world.assign(issue, "bo")

    repo.github.intercept = act
    (record,) = repo.triage(issue).records
    assert (issue.labels, issue.assignees) == (["question", "P3", "auto-triaged"], ["bo"])
    assert (record["type"], record["assignee"], record["labels_added"]) == (
        "question",
        None,
        ["auto-triaged"],
    )


def test_a_type_and_a_priority_field_that_a_person_has_just_set_are_put_back(repo):
    repo.world.types, repo.world.priorities = ["Bug", "Task"], ["Urgent", "High", "Medium", "Low"]
    repo.configure("native-types: {bug: Bug}\nnative-priority: true")
    issue = repo.crash()

    def act(request):
        if operation(request) == "Classify" and not issue.type:
            repo.world.set_type(issue, "Task"), repo.world.set_priority(issue, "Urgent")

    repo.github.intercept = act
    assert (repo.triage(issue).outputs["priority"], issue.type, issue.priority) == ("p0", "Task", "Urgent")

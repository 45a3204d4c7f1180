"""A label that GitHub will not add costs an issue nothing else."""

import pytest


@pytest.mark.parametrize("how", ["refused", "ignored", "unlisted"])
def test_an_archived_label_is_left_out_and_the_rest_is_written(repo, how):
    repo.world.archived, repo.world.archived_as = {repo.world.create_label("bug")["name"]}, how
    first, second = (
        repo.crash(hours=1),
        repo.world.open("The lexer is slow", "In src/parser/lexer.py", minutes=9),
    )
    step = repo.sweep()
    assert step.status == 0 and "archived" in step.summary
    for issue in (first, second):
        assert (sorted(issue.labels), issue.assignees) == (["auto-triaged", "needs-triage", "p2"], ["ada"])

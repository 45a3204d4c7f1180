"""The records that the action hands to later steps, and the files that it leaves in the workspace."""

import json
import os

import pytest

from triage.entry.outputs import outputs
from triage.run.outcome import Outcome, Record


def test_the_records_of_a_full_sweep_fit_a_variable_and_the_file_has_them_whole(repo):
    repo.world.files |= {f"src/parser/{'long_name_' * 9}report{number}.py": "" for number in range(10)}
    for number in range(100):
        repo.world.open(f"Parser report {number} with a long name", hours=1)
    step = repo.sweep()
    whole = json.loads((repo.folder / "workspace" / step.outputs["records-file"]).read_text())
    assert len(step.outputs["records"]) <= 120_000 < len(json.dumps(whole))
    assert [(r["number"], r["priority"]) for r in step.records] == [
        (r["number"], r["priority"]) for r in whole
    ]
    assert len(whole) == 100 and whole[0]["reasons"]


def test_any_number_of_records_fits():
    outcome = Outcome(tuple(Record(number, "標題" * 100) for number in range(3000)))
    text = outputs(outcome, None, single=False)["records"]
    assert len(text) <= 120_000 and json.loads(text)[0]["number"] == 0


@pytest.mark.skipif(os.geteuid() != 0, reason="only root leaves files that others cannot remove")
def test_what_it_leaves_in_the_workspace_belongs_to_the_runner(repo):
    workspace = repo.folder / "workspace"
    workspace.mkdir()
    os.chown(workspace, 1001, 1001)
    repo.crash()
    repo.sweep(cache_dir=workspace / "deep/cache")
    left = list(workspace.rglob("*"))
    assert len(left) > 6 and {path.stat().st_uid for path in left} == {1001}


def test_a_link_in_the_checkout_does_not_redirect_the_records_file(repo):
    (outside := repo.folder / "outside").mkdir()
    (repo.folder / "workspace").mkdir()
    (repo.folder / "workspace/.triage").symlink_to(outside)
    assert repo.triage(repo.crash()).outputs["records-file"] and not list(outside.iterdir())

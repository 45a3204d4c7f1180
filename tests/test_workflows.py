"""The project's workflows, the examples, and the release."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.standins.claude import KEY
from tests.standins.runner import ROOT, action_metadata, button, commented, opened, schedule

WORKFLOWS = sorted([*ROOT.glob(".github/workflows/*.yml"), *ROOT.glob("examples/workflows/*.yml")])


def our_steps(path):
    steps = (step for job in yaml.safe_load(path.read_text())["jobs"].values() for step in job["steps"])
    return [step for step in steps if step.get("uses") in ("./", "org/issue-triage-action@v1")]


@pytest.mark.parametrize("tool", [["actionlint"], ["zizmor", "--offline", "--config", ".github/zizmor.yml"]])
def test_workflows_pass_the_linters(tool):
    program = shutil.which(tool[0]) or shutil.which(tool[0], path=Path(sys.executable).parent)
    if not program:
        pytest.skip(f"{tool[0]} is not installed")
    done = subprocess.run([program, *tool[1:], *WORKFLOWS], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_workflows_use_only_declared_inputs_and_outputs():
    used = {name for path in WORKFLOWS for step in our_steps(path) for name in step["with"]}
    read = {
        name
        for path in WORKFLOWS
        for name in re.findall(r"steps\.triage\.outputs\.([\w-]+)", path.read_text())
    }
    assert (
        used
        and used <= set(action_metadata()["inputs"])
        and read
        and read <= set(action_metadata()["outputs"])
    )


def test_the_full_example_does_all_that_it_offers(repo, monkeypatch):
    path = ROOT / "examples/workflows/full.yml"
    workflow, (step,) = yaml.safe_load(path.read_text()), our_steps(path)
    secrets = {
        "${{ secrets.ANTHROPIC_API_KEY }}": KEY,
        "${{ secrets.SLACK_WEBHOOK_URL }}": repo.slack.webhook,
    }
    inputs = {name: secrets.get(value, value) for name, value in step["with"].items()}
    triggers = workflow[True]  # YAML reads `on` as true
    boxes = triggers["workflow_dispatch"]["inputs"]
    untouched = dict.fromkeys(boxes, "") | {"command": boxes["command"]["options"][0], "dry-run": "false"}
    next(iter(repo.world.tokens.values())).permissions = workflow["permissions"]
    repo.world.set_codeowners("* @ada")
    monkeypatch.chdir(repo.folder)

    def run(trigger):
        assert trigger[0] in triggers
        done = repo.run(trigger, **inputs)
        assert done.status == 0, done.log
        return done

    _, twin = repo.twins()
    run(button(**untouched | {"dry-run": "true"}))
    assert repo.github.writes == []
    run(opened(twin))
    assert not twin.is_open
    repo.world.comment(twin, "/reopen", by=twin.author)
    run(commented(twin))
    hang = repo.hang()
    run(schedule(triggers["schedule"][0]["cron"]))
    assert twin.is_open and hang.assignees == ["ada"] and len(repo.slack.messages) == 1
    for command, heading in {
        "check": "0 problems",
        "audit": "decisions since",
        "backtest": "backtest of 3",
    }.items():
        assert (
            command in boxes["command"]["options"]
            and heading in run(button(**untouched | {"command": command})).summary
        )
    cached = {s["with"]["path"] for s in workflow["jobs"]["triage"]["steps"] if "cache" in s["uses"]}
    assert cached == {inputs["cache-dir"]} and list(Path(*cached).rglob("manifest.json"))


def test_a_release_tags_a_commit_that_pins_the_image_and_leaves_main_building(tmp_path):
    origin, clone = tmp_path / "origin", tmp_path / "clone"

    def git(*arguments, at=clone):
        return subprocess.run(["git", *arguments], cwd=at, check=True, capture_output=True, text=True).stdout

    def release(version, image):
        git("checkout", "main")
        return subprocess.run(
            [ROOT / ".github/tag-release.sh", version, image], cwd=clone, capture_output=True
        ).returncode

    git("init", "--bare", origin, at=tmp_path), git("clone", origin, clone, at=tmp_path)
    git("config", "user.name", "Test"), git("config", "user.email", "test@example.com")
    shutil.copy(ROOT / "action.yml", clone)
    (
        git("checkout", "-b", "main"),
        git("add", "."),
        git("commit", "--message", "Start"),
        git("push", "origin", "main"),
    )
    first, second = (f"registry.example/org/action@sha256:{digit * 64}" for digit in "01")
    assert [release("1.0.0", first), release("1.0.1", second)] == [0, 0]
    assert [
        release("1.0.1", first),
        release("1.1", first),
        release("1.1.0", "registry.example/action:v1"),
    ] == [1, 1, 1]
    images = [
        yaml.safe_load(git("show", f"{ref}:action.yml", at=origin))["runs"]["image"]
        for ref in ("main", "v1.0.0", "v1")
    ]
    assert images == ["Dockerfile", f"docker://{first}", f"docker://{second}"]

"""The project's workflows, the examples, and the release."""

import itertools
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.standins.claude import KEY
from tests.standins.runner import ROOT, action_metadata, button, commented, opened, schedule
from triage.setup.init.workflow_text import BUTTON_ONLY, WorkflowNeeds, workflow_text

WORKFLOWS = sorted([*ROOT.glob(".github/workflows/*.yml"), *ROOT.glob("examples/workflows/*.yml")])
FROM_INIT = [
    workflow_text(WorkflowNeeds(is_busy=busy, has_many_issues=many, has_one_owner=one))
    for busy, many, one in itertools.product([False, True], repeat=3)
]
LONE, BUSY = FROM_INIT[0b001], FROM_INIT[0b110]


def triage_job(path):
    return yaml.safe_load(path.read_text())["jobs"]["triage"]


def our_steps(path):
    jobs = yaml.safe_load(path.read_text())["jobs"].values()
    steps = (step for job in jobs for step in job.get("steps", ()))
    return [step for step in steps if step.get("uses") in ("./", "org/issue-triage-action@v1")]


def gone_live(text):
    return "".join(line for line in text.splitlines(keepends=True) if BUTTON_ONLY not in line)


def holds(condition, known):
    """Evaluates a job's `if`. `known` has the values under `github.`, and all others are empty."""
    filled = re.sub(r"github\.([\w.]+)", lambda at: repr(known.get(at[1], "")), condition)
    return bool(eval(re.sub("!(?!=)", " not ", filled).replace("&&", "and").replace("||", "or").strip()))


def deliver(repo, text, trigger):
    """Runs the action as the workflow would for a person's event. Gives None if that starts no job."""
    workflow, (name, payload) = yaml.safe_load(text), trigger
    triggers, job = workflow[True], workflow["jobs"]["triage"]  # YAML reads `on` as true
    if "action" in payload and payload["action"] not in triggers[name]["types"]:
        return None
    known = {"event_name": name, "event.issue": "issue" in payload, "event.action": payload.get("action")}
    if not holds(job["if"], known):
        return None
    (step,) = [step for step in job["steps"] if step["uses"].startswith("org/")]
    secrets = {"anthropic-api-key": KEY, "slack-webhook-url": repo.slack.webhook}
    inputs = {key: secrets.get(key, value) for key, value in step["with"].items()}
    done = repo.run(trigger, **{"slack-webhook-url": ""} | inputs)
    assert done.status == 0, done.log
    return done


def trial_button(text):
    boxes = yaml.safe_load(text)[True]["workflow_dispatch"]["inputs"]
    defaults = {name: str(box["default"]).lower() for name, box in boxes.items() if "default" in box}
    return button(command=boxes["command"]["options"][0], since="7d", **defaults)


@pytest.mark.parametrize("text", [LONE, BUSY], ids=["lone", "busy"])
def test_inits_workflow_is_a_dry_run_on_the_button_until_one_line_is_deleted(repo, monkeypatch, text):
    monkeypatch.chdir(repo.folder)
    _, twin = repo.twins()
    repo.world.comment(twin, "Any news?", by=twin.author)
    assert [deliver(repo, text, event) for event in (opened(twin), commented(twin), schedule())] == [None] * 3
    assert "Dry run" in deliver(repo, text, trial_button(text)).summary
    assert repo.github.writes == [] and repo.slack.messages == []

    deliver(repo, gone_live(text), opened(twin))
    assert not twin.is_open
    repo.world.comment(twin, "/reopen", by=twin.author)
    deliver(repo, gone_live(text), commented(twin))
    assert twin.is_open
    hang = repo.hang()
    deliver(repo, gone_live(text), schedule())
    assert "bug" in hang.labels


@pytest.mark.parametrize("tool", [["actionlint"], ["zizmor", "--offline", "--config", ".github/zizmor.yml"]])
def test_workflows_pass_the_linters(tool, tmp_path):
    program = shutil.which(tool[0]) or shutil.which(tool[0], path=Path(sys.executable).parent)
    if not program:
        pytest.skip(f"{tool[0]} is not installed")
    for place, text in enumerate([*FROM_INIT, *map(gone_live, FROM_INIT)]):
        (tmp_path / f"init-{place}.yml").write_text(text)
    paths = [*WORKFLOWS, *tmp_path.glob("init-*.yml")]
    done = subprocess.run([program, *tool[1:], *paths], cwd=ROOT, capture_output=True, text=True)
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
    assert list(Path(inputs["cache-dir"]).rglob("manifest.json"))


@pytest.mark.parametrize("path", [path for path in WORKFLOWS if our_steps(path)], ids=lambda path: path.name)
def test_every_workflow_restores_the_newest_cache_and_saves_a_new_one(path):
    steps, (ours,) = triage_job(path)["steps"], our_steps(path)
    caches = {step["uses"].partition("@")[0]: step for step in steps if "/cache" in step.get("uses", "")}
    restore = caches.get("actions/cache") or caches["actions/cache/restore"]
    save = caches.get("actions/cache") or caches["actions/cache/save"]
    assert restore["with"]["path"] == save["with"]["path"] == ours["with"]["cache-dir"]
    assert save["with"]["key"].startswith(restore["with"]["restore-keys"] + "${{ github.run_id }}")
    assert steps.index(restore) < steps.index(ours)


@pytest.mark.parametrize(
    "text",
    [
        (ROOT / "examples/workflows/full.yml").read_text(),
        (ROOT / ".github/workflows/triage.yml").read_text(),
        gone_live(BUSY),
    ],
    ids=["example", "ours", "init"],
)
@pytest.mark.parametrize(
    "action, more, starts",
    [
        (None, {}, True),
        ("opened", {"sender.type": "Bot"}, True),
        ("edited", {}, True),
        ("edited", {"sender.type": "Bot"}, False),
        ("labeled", {}, True),
        ("labeled", {"sender.type": "Bot"}, False),
        ("created", {}, True),
        ("created", {"sender.type": "Bot"}, False),
        ("created", {"issue.pull_request": True}, False),
    ],
)
def test_a_runner_starts_only_where_there_may_be_work(text, action, more, starts):
    event = {"action": action, "issue": bool(action)} | more
    known = {f"event.{key}": value for key, value in event.items()}
    assert holds(yaml.safe_load(text)["jobs"]["triage"]["if"], known) == starts


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/workflows/*.yml")), ids=lambda path: path.name)
def test_every_example_runs_on_comments_and_reopened_issues_but_not_on_pull_requests(path):
    is_one_of_a_pair = path.name in ("caller.yml", "organisation.yml")
    caller = path.with_name("caller.yml") if is_one_of_a_pair else path
    called = path.with_name("organisation.yml") if is_one_of_a_pair else path
    triggers = yaml.safe_load(caller.read_text())[True]
    assert "reopened" in triggers["issues"]["types"] and "issue_comment" in triggers
    assert "!github.event.issue.pull_request" in triage_job(called)["if"]


def test_the_chaining_example_reads_the_file_that_a_run_leaves(repo):
    follow_up = triage_job(ROOT / "examples/workflows/chaining.yml")["steps"][-1]
    output = re.search(r"outputs\.([\w-]+)", follow_up["env"]["RECORDS_FILE"])[1]
    left = repo.folder / "workspace" / repo.triage(repo.crash()).outputs[output]
    assert [(record["number"], record["priority"]) for record in json.loads(left.read_text())] == [(1, "p2")]


def test_the_live_check_starts_only_by_hand_and_gets_only_documented_variables():
    workflow = yaml.safe_load((ROOT / ".github/workflows/live.yml").read_text())
    step = workflow["jobs"]["live"]["steps"][-1]
    assert list(workflow[True]) == ["workflow_dispatch"] and step["run"] == "make test-live"
    documented = re.findall(r"`([A-Z_]+)`", (ROOT / "CONTRIBUTING.md").read_text())
    assert set(step["env"]) <= {f"TRIAGE_LIVE_{name}" for name in documented}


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

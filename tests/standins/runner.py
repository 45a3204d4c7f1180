"""Plays the Actions runner: builds a step's environment from action.yml, and reads what the step left."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from tests.standins.claude import KEY
from tests.standins.stack import TOKEN
from triage.search.issues.embedding import default_model_folder

ROOT = Path(__file__).parents[2]
WORKFLOW = ".github/workflows/triage.yml"


@cache
def action_metadata():
    return yaml.safe_load((ROOT / "action.yml").read_text())


def step_environment(stack, folder, event, payload, inputs):
    """Every input is set, under its hyphenated name; one without a value is an empty string."""
    declared = action_metadata()["inputs"]
    given = {"github-token": TOKEN, "anthropic-api-key": KEY, "slack-webhook-url": stack.slack.webhook}
    given |= {name.replace("_", "-"): str(value) for name, value in inputs.items()}
    assert set(given) <= set(declared), "an input that action.yml does not declare"
    (folder / "workspace").mkdir(parents=True, exist_ok=True)
    (folder / "event.json").write_text(payload if isinstance(payload, str) else json.dumps(payload))
    for name in ("output", "summary"):
        (folder / name).write_text("")
    return {
        f"INPUT_{name.upper()}": given.get(name, spec.get("default", "")) for name, spec in declared.items()
    } | {
        "GITHUB_EVENT_NAME": event,
        "GITHUB_EVENT_PATH": str(folder / "event.json"),
        "GITHUB_OUTPUT": str(folder / "output"),
        "GITHUB_STEP_SUMMARY": str(folder / "summary"),
        "GITHUB_WORKSPACE": str(folder / "workspace"),
        "GITHUB_REPOSITORY": stack.world.name,
        "GITHUB_SERVER_URL": "https://github.example",
        "GITHUB_RUN_ID": "7",
        "GITHUB_WORKFLOW_REF": f"{stack.world.name}/{WORKFLOW}@refs/heads/main",
        "GITHUB_API_URL": stack.github.url,
        "GITHUB_GRAPHQL_URL": f"{stack.github.url}/graphql",
        "ANTHROPIC_BASE_URL": stack.claude.url,
    }


def process_environment(environment):
    """Nothing of the developer's own, so that no real credential or proxy can be picked up."""
    basics = {"PATH": os.environ["PATH"], "TRIAGE_MODEL_DIR": str(default_model_folder()), "LANG": "C.UTF-8"}
    return basics | environment


def start_entrypoint(environment):
    return subprocess.Popen(
        [sys.executable, "-I", "-u", ROOT / "entrypoint.py"],
        env=process_environment(environment),
        cwd=environment["GITHUB_WORKSPACE"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


@dataclass
class Step:
    status: int
    log: str
    summary: str
    outputs: dict

    @classmethod
    def read(cls, status, log, folder):
        outputs = dict(line.split("=", 1) for line in (folder / "output").read_text().split("\n") if line)
        return cls(status, log, (folder / "summary").read_text(), outputs)

    @property
    def records(self):
        return json.loads(self.outputs["records"])

    @property
    def errors(self):
        return [
            line.removeprefix("::error::") for line in self.log.split("\n") if line.startswith("::error::")
        ]


def opened(issue):
    return "issues", {"action": "opened", "issue": {"number": issue.number}}


def edited(issue):
    return "issues", {"action": "edited", "issue": {"number": issue.number}}


def changed(issue, action, label=None):
    return "issues", {"action": action, "issue": {"number": issue.number}, "label": {"name": label}}


def commented(issue):
    return "issue_comment", {
        "action": "created",
        "issue": {"number": issue.number},
        "comment": {"body": issue.comments[-1]},
    }


def schedule(cron="3 8 * * 1-5"):
    return "schedule", {"schedule": cron}


def button(**inputs):
    return "workflow_dispatch", {
        "inputs": {name.replace("_", "-"): value for name, value in inputs.items()} or None
    }

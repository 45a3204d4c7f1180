"""Finds the workflows that already run the action, so that `init` does not add a second one."""

from collections.abc import Mapping
from typing import Any

from triage.model.errors import FixInput
from triage.project.safe_yaml import load_yaml

FOLDER = ".github/workflows"
ACTION = "issue-triage-action"


def running_the_action(workflows: Mapping[str, str]) -> list[str]:
    """Returns the names of the workflows that run the action, given each file's text by name."""
    return [name for name, text in sorted(workflows.items()) if _runs_the_action(name, text)]


def _runs_the_action(name: str, text: str) -> bool:
    if not name.lower().endswith((".yml", ".yaml")):
        return False
    if ACTION not in text.lower():  # parsing is slow, and a large project has a hundred workflows
        return False
    try:
        workflow, _ = load_yaml(text.removeprefix("\ufeff"), name, as_text=True)
    except FixInput:
        return False  # GitHub does not run a broken workflow either
    return any(_action_name(step) == ACTION for step in _steps(workflow))


def _steps(workflow: object) -> list[dict[str, Any]]:
    """Returns the steps of every job, and skips any part that has the wrong shape."""
    jobs = workflow.get("jobs") if isinstance(workflow, dict) else None
    if not isinstance(jobs, dict):
        return []
    steps = []
    for job in jobs.values():
        if isinstance(job, dict) and isinstance(job.get("steps"), list):
            steps += [step for step in job["steps"] if isinstance(step, dict)]
    return steps


def _action_name(step: dict[str, Any]) -> str:
    """Returns `name` for a step that uses `owner/Name@v1`. The owner is ignored, so that a fork counts."""
    repository = str(step.get("uses", "")).partition("@")[0].strip()
    return repository.rpartition("/")[2].lower()

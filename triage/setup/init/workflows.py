"""Finds the workflows that already run the action, so that `init` does not add a second one."""

from collections.abc import Mapping
from typing import Any

from triage.model.errors import FixInput
from triage.project.safe_yaml import load_yaml

FOLDER = ".github/workflows"
ACTION = "issue-triage-action"
SHARED_WORKFLOW = "shared-triage.yml"  # an organisation's, by the name that the example gives it


def running_the_action(workflows: Mapping[str, str]) -> list[str]:
    """Returns the names of the workflows that run the action, given each file's text by name."""
    return [name for name, text in sorted(workflows.items()) if _runs_the_action(name, text)]


def _runs_the_action(name: str, text: str) -> bool:
    if not name.lower().endswith((".yml", ".yaml")):
        return False
    if "triage" not in text.lower():  # parsing is slow, and a large project has a hundred workflows
        return False
    try:
        workflow, _ = load_yaml(text.removeprefix("\ufeff"), name, as_text=True)
    except FixInput:
        return False  # GitHub does not run a broken workflow either
    return any(_action_name(part) in (ACTION, SHARED_WORKFLOW) for part in _jobs_and_steps(workflow))


def _jobs_and_steps(workflow: object) -> list[dict[str, Any]]:
    """Returns all that can have a `uses`, and skips any part that has the wrong shape."""
    jobs = workflow.get("jobs") if isinstance(workflow, dict) else None
    if not isinstance(jobs, dict):
        return []
    parts = list(jobs.values())
    for job in jobs.values():
        if isinstance(job, dict) and isinstance(job.get("steps"), list):
            parts += job["steps"]
    return [part for part in parts if isinstance(part, dict)]


def _action_name(step: dict[str, Any]) -> str:
    """Returns `name` for a step that uses `owner/Name@v1`. The owner is ignored, so that a fork counts."""
    repository = str(step.get("uses", "")).partition("@")[0].strip()
    return repository.rpartition("/")[2].lower()

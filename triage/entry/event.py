"""Reads the workflow's event: what started the run, and the inputs of its button."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from triage.model.errors import FixInput
from triage.model.user_files import MB, read_text
from triage.run.select import Trigger

MAX_PAYLOAD = 25 * MB  # GitHub's own limit
BUTTON_INPUTS = ("command", "issue", "since", "last")
_SUPPORTED = (
    "Start it from `issues: {types: [opened, edited]}`, `issue_comment`, `schedule` or `workflow_dispatch`."
)


class WorkflowEvent:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self.name = environment.get("GITHUB_EVENT_NAME", "")
        if not self.name:
            raise FixInput("GITHUB_EVENT_NAME is not set. Outside GitHub Actions, use the `triage` command.")
        if self.name not in ("issues", "issue_comment", "schedule", "workflow_dispatch"):
            raise FixInput(f"The action does not handle the `{self.name}` event. {_SUPPORTED}")
        self._payload: dict[str, Any] = {}
        if path := environment.get("GITHUB_EVENT_PATH"):
            try:
                self._payload = json.loads(read_text(Path(path), MAX_PAYLOAD).strip() or "{}")
            except (ValueError, RecursionError):
                raise self._malformed("is not JSON") from None
            if not isinstance(self._payload, dict):
                raise self._malformed("is not a JSON object")

    def _malformed(self, how: str) -> FixInput:
        return FixInput(
            f"The `{self.name}` payload {how}. GITHUB_EVENT_PATH must name the runner's own file."
        )

    def _part(self, name: str) -> dict[str, Any]:
        part = self._payload.get(name)
        return part if isinstance(part, dict) else {}

    @property
    def button(self) -> dict[str, Any]:
        given = self._part("inputs") if self.name == "workflow_dispatch" else {}
        return {key.lower().replace("-", "_"): value for key, value in given.items()}

    def trigger(self, named: list[int]) -> Trigger | None:
        """None for a comment that cannot call for anything."""
        if self.name in ("schedule", "workflow_dispatch"):
            if named:
                return Trigger("named", tuple(named))
            cron = str(self._payload.get("schedule") or "")
            return Trigger("schedule", cron=cron) if self.name == "schedule" else Trigger("sweep")
        issue, action = self._part("issue"), self._payload.get("action")
        number = issue.get("number")
        if type(number) is not int or not 0 < number < 2**31:
            raise self._malformed("names no issue")
        if self.name == "issue_comment":
            by_an_app = self._part("sender").get("type") == "Bot"
            return (
                None
                if action == "deleted" or by_an_app or issue.get("pull_request")
                else Trigger("activity", (number,))
            )
        if action not in ("opened", "edited"):
            raise FixInput(f"The action does not handle the `issues.{action!s:.40}` event. {_SUPPORTED}")
        return Trigger("opened" if action == "opened" else "activity", (number,))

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
_SUPPORTED = "Start it from `issues`, `issue_comment`, `schedule` or `workflow_dispatch`."


class WorkflowEvent:
    """The event that started the workflow. One that the action does not handle raises `FixInput`."""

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
        """Returns an object in the payload, or an empty one if it is missing or is no object."""
        part = self._payload.get(name)
        return part if isinstance(part, dict) else {}

    @property
    def button(self) -> dict[str, Any]:
        """The inputs given under **Run workflow**, by the names of their settings."""
        given = self._part("inputs") if self.name == "workflow_dispatch" else {}
        return {key.lower().replace("-", "_"): value for key, value in given.items()}

    def trigger(self, named: list[int]) -> Trigger | None:
        """Returns what the run is to work on, or None for a comment that needs no run.

        `named` holds the numbers in the `issue` input, which an event about one issue ignores.
        """
        if self.name == "issues":
            return self._issue_trigger()
        if self.name == "issue_comment":
            return self._comment_trigger()
        if named:
            return Trigger("named", tuple(named))
        if self.name == "schedule":
            return Trigger("schedule", cron=str(self._payload.get("schedule") or ""))
        return Trigger("sweep")

    def _issue_trigger(self) -> Trigger:
        number = self._issue_number()
        action = self._payload.get("action")
        if action == "opened":
            return Trigger("opened", (number,))
        label = str(self._part("label").get("name") or "") if action == "labeled" else ""
        return Trigger("activity", (number,), added_label=label, sets_a_field=action == "field_added")

    def _comment_trigger(self) -> Trigger | None:
        number = self._issue_number()
        by_an_app = self._part("sender").get("type") == "Bot"
        on_a_pull_request = self._part("issue").get("pull_request")
        if by_an_app or on_a_pull_request:
            return None
        return Trigger("activity", (number,))

    def _issue_number(self) -> int:
        number = self._part("issue").get("number")
        if type(number) is not int or not 0 < number < 2**31:  # GraphQL's integers have 32 bits
            raise self._malformed("names no issue")
        return number

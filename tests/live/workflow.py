"""Runs the action on the scratch repository, as its workflow would."""

import base64
import io
from contextlib import redirect_stdout
from types import SimpleNamespace

from tests.standins import runner
from tests.standins.world import FakeClock
from triage.entry import action
from triage.model.clock import Deadline

CONFIG_PATH = ".github/triage-live.yml"
CONFIG = b"close-maintainers-duplicates: true\n"
TIME_LIMIT = 3  # minutes


class Workflow:
    def __init__(self, target, folder):
        self._target = target
        self._folder = folder
        self._config = ""

    def allow_closing_maintainers_issues(self):
        """Commits a config for that, unless it is there, and uses it. Returns whether the token could."""
        account, path = self._target.reporter, f"/contents/{CONFIG_PATH}"
        response = account.try_rest("GET", path)
        existing = response.json() if response.status_code == 200 else {}
        if base64.b64decode(existing.get("content", "")) != CONFIG:
            commit = {"message": "Configure the live check", "content": base64.b64encode(CONFIG).decode()}
            if existing:
                commit["sha"] = existing["sha"]
            if account.try_rest("PUT", path, commit).status_code not in (200, 201):
                return False
        self._config = CONFIG_PATH
        return True

    def run(self, trigger):
        """Returns the step, which must have succeeded."""
        environment = self._environment(trigger)
        if isinstance(self._target.clock, FakeClock):  # which another process could not share
            with redirect_stdout(io.StringIO()) as output:
                status = action.main(environment, Deadline(self._target.clock))
            log = output.getvalue()
        else:
            with runner.start_entrypoint(environment) as process:
                log, _ = process.communicate()
            status = process.returncode
        print(log)  # pytest shows it if the test fails
        step = runner.Step.read(status, log, self._folder)
        assert step.status == 0 and not step.errors, f"The action failed: {step.errors}"
        return step

    def _environment(self, trigger):
        target = self._target
        services = SimpleNamespace(
            world=SimpleNamespace(name=target.action.repo),
            github=SimpleNamespace(url=target.action.api_url),
            claude=SimpleNamespace(url=target.claude_url),
            slack=SimpleNamespace(webhook=target.slack_webhook),
        )
        inputs = {
            "github-token": target.action.token,
            "anthropic-api-key": target.claude_key,
            "config": self._config,
            "time-limit": TIME_LIMIT,
        }
        environment = runner.step_environment(services, self._folder, *trigger, inputs)
        # There is no workflow file to read, and no run's page to link to.
        del environment["GITHUB_WORKFLOW_REF"], environment["GITHUB_RUN_ID"]
        return environment | {"GITHUB_GRAPHQL_URL": target.action.graphql_url}

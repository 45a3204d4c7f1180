"""A small repository on the stand-ins, and ways to run the action and the command line on it."""

import io
import re
import subprocess
import sys
from contextlib import redirect_stdout
from datetime import timedelta

from tests.standins import runner
from tests.standins.github import operation
from tests.standins.stack import TOKEN, Stack
from tests.standins.world import FakeClock, Token, World
from triage.entry import action
from triage.model.clock import Clock, Deadline
from triage.project.labels import MARK, ROLES

CODEOWNERS = "/src/parser/ @ada\n/src/network/ @bo @cy\n/src/cloud/ @acme/cloud\n"
FILES = ("src/parser/lexer.py", "src/network/retry.py", "src/cloud/bucket.py", "src/misc/colours.py")

CRASH = "The lexer crashes on a tab inside a heredoc"
CRASH_BODY = "It raises IndexError in src/parser/lexer.py whenever a heredoc holds a tab."
HANG = "Downloads hang after the second retry"
HANG_BODY = "The loop in src/network/retry.py never gives up."

OUTAGE = "Checkout fails for every customer since 2.0"
OUTAGE_BODY = "Our production shop is down. This worked in version 1.9. Run `shop pay --card test` to see it."
P0 = {
    "priority": "p0",
    "production_quote": "Our production shop is down",
    "regression_quote": "this worked in version 1.9",
    "reproducer_quote": "shop pay --card test",
}

IDENTITIES = {"GITHUB_TOKEN": "github-actions[bot]", "app": "triage-app[bot]", "personal": "maintainer"}


class Harness(Stack):
    def __init__(self, folder, real_time=False, world=None):
        super().__init__(world or World(Clock() if real_time else FakeClock()))
        self.clock = self.world.clock
        self.folder = folder
        if world is None:
            self.world.files |= dict.fromkeys(FILES, "")
            self.world.set_codeowners(CODEOWNERS)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    def configure(self, text):
        self.world.files[".github/triage.yml"] = text

    def act_as(self, identity, **permissions):
        token = self.world.tokens[TOKEN] = Token(IDENTITIES[identity])
        token.permissions |= {name.replace("_", "-"): level for name, level in permissions.items()}

    def installed(self, days=10):
        """The action has been running here for a while."""
        at = self.world.now() - timedelta(days=days)
        description = f"{ROLES[MARK].description} (since {at - timedelta(days=1):%Y-%m-%d})"
        self.world.create_label(MARK, description=description, at=at)

    def crash(self, **details):
        return self.world.open(CRASH, details.pop("body", CRASH_BODY), **({"minutes": 10} | details))

    def hang(self, **details):
        return self.world.open(HANG, HANG_BODY, **({"minutes": 10} | details))

    def outage(self, **details):
        self.claude.verdicts[OUTAGE] = P0
        return self.world.open(OUTAGE, OUTAGE_BODY, **({"minutes": 10} | details))

    def form(self, text, name="bug.yml"):
        self.world.files[f".github/ISSUE_TEMPLATE/{name}"] = text

    def says(self, issue, text, by=None, minutes=20):
        """A comment some time later, by default the reporter's, and the run that it starts."""
        self.clock.advance(minutes=minutes)
        self.world.comment(issue, text, by=by or issue.author)
        return self.run(runner.commented(issue))

    def morning(self, days=1, **inputs):
        """The next daily sweep. Gives the step, and leaves only its Slack message."""
        self.clock.time = (self.clock.now() + timedelta(days=days)).replace(hour=8, minute=3, second=30)
        self.slack.messages.clear()
        return self.run(runner.schedule("3 8 * * *"), **inputs)

    @property
    def headlines(self):
        """The title of each Slack message, less the repository's name."""
        return [message["text"].partition(": ")[2] for message in self.slack.messages]

    @property
    def told(self):
        """The sections of the last Slack message, by the first words of their headings."""
        texts = (
            block["text"]["text"] for block in self.slack.messages[-1]["blocks"] if block["type"] == "section"
        )
        return {found[1]: text for text in texts if (found := re.match(r"\*(?::\w+: )?([^*:]+)", text))}

    def twins(self, **details):
        """An older issue that is already triaged, and a new report of the same thing."""
        self.installed()
        original = self.crash(author="first-reporter", days=3)
        self.world.label(original, "bug", "p2", at=original.created_at)
        self.world.label(original, "auto-triaged", by="github-actions[bot]", at=original.created_at)
        return original, self.crash(**details)

    def step_environment(self, trigger, environment=None, **inputs):
        return runner.step_environment(self, self.folder, *trigger, inputs) | (environment or {})

    def run(self, trigger, environment=None, **inputs):
        """The action, in this process and on the harness's clock."""
        self.forget_requests()
        with redirect_stdout(io.StringIO()) as log:
            status = action.main(self.step_environment(trigger, environment, **inputs), Deadline(self.clock))
        return runner.Step.read(status, log.getvalue(), self.folder)

    def triage(self, issue, **inputs):
        return self.run(runner.opened(issue), **inputs)

    def sweep(self, **inputs):
        return self.run(runner.button(), **inputs)

    def finish(self, process):
        log, _ = process.communicate(timeout=120)
        return runner.Step.read(process.returncode, log, self.folder)

    def cli(self, *arguments, **environment):
        self.forget_requests()
        variables = self.environment | {"XDG_CACHE_HOME": str(self.folder / "cache")} | environment
        return subprocess.run(
            [sys.executable, "-c", "from triage.entry.cli import main; main()", *map(str, arguments)],
            env=runner.process_environment(variables),
            cwd=runner.ROOT,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )

    def while_thinking(self, act, call=1):
        """Runs `act` while the model has its nth request."""
        self.claude.intercept = lambda request: act() and None if len(self.claude.calls) == call else None

    def fail_github(self, name, fault, times=1):
        """Answers the first requests for one operation with `fault`."""
        left = iter(range(times))
        self.github.intercept = lambda r: (
            fault if operation(r) == name and next(left, None) is not None else None
        )

    @property
    def operations(self):
        return [operation(request) for request in self.github.requests]

    def state(self):
        return {
            number: (sorted(issue.labels), issue.assignees, issue.comments, issue.is_open, issue.duplicate_of)
            for number, issue in self.world.issues.items()
        }

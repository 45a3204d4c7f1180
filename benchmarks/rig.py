"""Runs the real entrypoint and command line against the stand-ins, and measures each process."""

import json
import statistics
import subprocess
import sys
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

from tests.standins import runner
from tests.standins.stack import Stack
from tests.standins.world import World
from triage.model.repository import Repository
from triage.project.config import Config
from triage.project.labels import ROLES, Vocabulary
from triage.replay.format import TrackerFile
from triage.replay.tracker import labels_in

MODEL_DELAY, GITHUB_DELAY = 2.0, 0.2

# A child inherits its parent's peak memory, so a small process in between does the measuring.
_STOPWATCH = """
import json, os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as file:
    json.dump([time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6, status], file)
"""


@dataclass
class Measured:
    seconds: float
    megabytes: float
    requests: int = 0
    points: int = 0
    writes: int = 0
    calls: int = 0


def measure(command, environment, folder):
    result = folder / "measured.json"
    done = subprocess.run(
        [sys.executable, "-S", "-c", _STOPWATCH, result, *map(str, command)],
        env=runner.process_environment(environment),
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    seconds, megabytes, status = json.loads(result.read_text())
    assert status == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return Measured(seconds, megabytes)


def typical(runs):
    """The median time, and the most of everything else."""
    runs = list(runs)
    worst = Measured(*map(max, zip(*(vars(run).values() for run in runs), strict=True)))
    return replace(worst, seconds=statistics.median(run.seconds for run in runs))


def multiplied(tracker, times):
    """The same issues again and again, each copy further in the past."""
    span = tracker.issues[-1].created_at - tracker.issues[0].created_at + timedelta(days=1)
    step, result = max(issue.number for issue in tracker.issues), TrackerFile()
    for copy in range(times):
        back, more = span * (times - 1 - copy), step * copy
        for issue in tracker.issues:
            result.issues.append(
                replace(
                    issue,
                    number=issue.number + more,
                    created_at=issue.created_at - back,
                    closed_at=issue.closed_at and issue.closed_at - back,
                    duplicate_of=issue.duplicate_of and issue.duplicate_of + more,
                )
            )
        result.fixes |= {number + more: paths for number, paths in tracker.fixes.items()}
    return result


class Rig(Stack):
    """A repository with a history, an owner for each folder, and the action's labels already in place."""

    def __init__(self, folder, history, paths):
        world = World()
        world.load(history, world.now() - timedelta(days=2) - history.issues[-1].created_at)
        world.files |= dict.fromkeys(paths, "")
        folders = sorted({"/".join(path.split("/")[:-1][:2]) for path in paths} - {""})
        rules = (
            f"/{name}/ @owner-{place % 12} @owner-{(place + 1) % 12}" for place, name in enumerate(folders)
        )
        world.set_codeowners("\n".join(("* @owner-0", *rules)))
        labels = Vocabulary(Repository("", labels=labels_in(history)), Config())
        for name in filter(None, map(labels.name, ROLES)):
            world.create_label(name)
        super().__init__(world)
        self.folder = folder
        self.cache = folder / "cache"
        folder.mkdir(parents=True, exist_ok=True)

    def arrive(self, issue):
        return self.world.open(issue.title, issue.body, issue.author, minutes=6)

    def _measured(self, command, environment, delays):
        self.forget_requests()
        self.github.used.clear()  # each run has an hour's budget
        self.github.recent_writes.clear()
        self.claude.delay, self.github.delay = (MODEL_DELAY, GITHUB_DELAY) if delays else (0, 0)
        return replace(
            measure(command, environment, self.folder),
            requests=len(self.github.requests),
            points=sum(request.points for request in self.github.requests),
            writes=len(self.github.writes),
            calls=len(self.claude.calls),
        )

    def action(self, trigger, delays=False, cached=True, workspace=None):
        inputs = {"cache_dir": self.cache} if cached else {}
        environment = runner.step_environment(self, self.folder, *trigger, inputs)
        environment |= {"GITHUB_WORKSPACE": str(workspace)} if workspace else {}
        return self._measured(
            [sys.executable, "-I", "-u", runner.ROOT / "entrypoint.py"], environment, delays
        )

    def cli(self, *arguments, delays=False):
        command = [Path(sys.executable).with_name("triage"), *arguments]
        return self._measured(command, self.environment | {"XDG_CACHE_HOME": str(self.folder)}, delays)

    def warm(self):
        """Sweeps until the cache holds every issue."""
        sweeps = [self.action(runner.schedule())]
        while " of " in (self.folder / "summary").read_text().partition("holds")[2]:
            sweeps.append(self.action(runner.schedule()))
        return sweeps

"""An inherited backlog on the stand-ins, and the two commands in this process, on the harness's clock."""

import re

from tests.harness import CRASH, CRASH_BODY, HANG, HANG_BODY
from tests.standins import runner
from triage.backlog.apply import apply
from triage.entry.clients import build_context
from triage.model.clock import Deadline
from triage.model.settings import Settings
from triage.run.context import Console
from triage.run.local_files import LocalFiles

ORIGIN = "Plan format 1 for `acme/widgets`, as of {:%Y-%m-%d %H:%M:%S} UTC.\n\n"


def inherit(repo):
    """1 and 2 are twins, 4 was fixed after 3 was opened, 5 is spam, and 6 has its labels."""
    world = repo.world
    world.open(CRASH, CRASH_BODY, "first", days=400)
    world.open(CRASH, CRASH_BODY, "second", days=300)
    world.open(HANG, HANG_BODY, "third", days=200)
    fixed = world.open(HANG, HANG_BODY, "fourth", days=100)
    world.close(fixed, fixed_files=["src/network/retry.py"], at=fixed.created_at)
    world.open("Best casino bonus", "Play now.", "spammer", days=90)
    done = world.open("Colours are wrong", "They are.", "sixth", days=80)
    world.label(done, "bug", "p3", at=done.created_at)
    world.assign(done, "maintainer", at=done.created_at)
    return world.issues


def plan(repo, **inputs):
    """The step, and the plan's text if it made one."""
    step = repo.run(runner.button(command="backlog"), **({"cache_dir": repo.folder / "cache"} | inputs))
    path = step.outputs.get("plan-file")
    return step, path and (repo.folder / "workspace" / path).read_text()


def lines(text):
    """Each line's box and step, without the links."""
    return re.findall(r"(?m)^- (\[.\] .*?) —", re.sub(r"\[(#\d+)\]\(\S+?\)", r"\1", text))


def written(repo, *steps):
    return ORIGIN.format(repo.clock.now()) + "".join(f"- [x] {step}\n" for step in steps)


def carry_out(repo, text, write=True, assign=False, seconds=float("inf"), say=lambda text: None):
    path = repo.folder / "plan.md"
    path.write_text(text)
    repo.forget_requests()
    settings = Settings.load({"repo": repo.world.name, "dry_run": not write}, repo.environment)
    context = build_context(settings, Deadline(repo.clock, seconds), LocalFiles(), Console(say=say))
    with context.cleanup:
        return apply(context, path, assign).outcome

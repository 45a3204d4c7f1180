"""Calls a command in this process, wired as the command line wires it."""

from triage.commands.local_files import LocalFiles
from triage.commands.wiring import Wiring
from triage.core.clock import Deadline
from triage.core.settings import Settings


def call(repo, command, *arguments, **files):
    repo.forget_requests()
    settings = Settings.load({"repo": repo.world.name, "dry_run": True}, repo.environment)
    wiring = Wiring(settings, Deadline(repo.clock), str, LocalFiles(**files))
    with wiring.cleanup:
        result = command(wiring, *arguments)
    assert repo.github.writes == []
    return result

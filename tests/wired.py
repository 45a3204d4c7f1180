"""Calls a command in this process, wired as the command line wires it."""

from triage.model.clock import Deadline
from triage.model.settings import Settings
from triage.run.context import Context
from triage.run.local_files import LocalFiles


def call(repo, command, *arguments, **files):
    repo.forget_requests()
    settings = Settings.load({"repo": repo.world.name, "dry_run": True}, repo.environment)
    context = Context(settings, Deadline(repo.clock), str, LocalFiles(**files))
    with context.cleanup:
        result = command(context, *arguments)
    assert repo.github.writes == []
    return result

"""Calls a command in this process, wired as the command line wires it."""

from triage.entry.clients import build_context
from triage.model.clock import Deadline
from triage.model.settings import Settings
from triage.run.context import Console
from triage.run.local_files import LocalFiles


def call(repo, command, *arguments, **files):
    repo.forget_requests()
    settings = Settings.load({"repo": repo.world.name, "dry_run": True}, repo.environment)
    context = build_context(settings, Deadline(repo.clock), LocalFiles(**files), Console())
    with context.cleanup:
        result = command(context, *arguments)
    assert repo.github.writes == []
    return result

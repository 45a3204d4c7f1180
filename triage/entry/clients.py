"""The one place that builds the clients for GitHub, Claude and the embedding model."""

from functools import partial
from pathlib import Path

from triage.github.transport import Transport
from triage.judge.claude.messages import Messages
from triage.model.clock import Deadline
from triage.model.errors import FixInput, RetryNextRun, StopRun
from triage.model.settings import Settings
from triage.run.context import Console, Context
from triage.run.local_files import LocalFiles
from triage.search.issues.embedding import Embedder, default_model_folder, fetch_model


def build_context(settings: Settings, deadline: Deadline, files: LocalFiles, console: Console) -> Context:
    """Returns all that a command needs. Each client connects only when it is first used."""
    context = Context(
        settings=settings,
        deadline=deadline,
        files=files,
        console=console,
        connect_to_github=partial(_connect_to_github, settings, deadline),
        messages=Messages(settings, deadline),
        embedder=Embedder(files.model or partial(_download_model, console)),
    )
    context.cleanup.callback(context.messages.shut_down)
    return context


def _connect_to_github(settings: Settings, deadline: Deadline) -> Transport:
    assert settings.repo, "the action and the command line both require a source"
    if not settings.github_token:
        raise FixInput("There is no GitHub token. Set the `github-token` input, or GITHUB_TOKEN.")
    return Transport(
        settings.github_api_url, settings.github_graphql_url, settings.github_token, settings.repo, deadline
    )


def _download_model(console: Console) -> Path:
    try:
        with console.progress("Downloading the embedding model") as advance:
            return fetch_model(default_model_folder(), advance)
    except RetryNextRun as error:
        raise StopRun(str(error)) from None

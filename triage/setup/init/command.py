"""`init`: reads a repository, and writes a workflow and a config for it. It overwrites nothing."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from triage.github.reader import GitHub
from triage.judge.claude import prices
from triage.model.errors import FixInput
from triage.model.user_files import MB, read_text, write_whole
from triage.project.config import DEFAULT_PATH, Config
from triage.project.project import Project
from triage.run.context import Context
from triage.run.result import Result
from triage.setup.github_reads import newest_issues, with_archived_labels
from triage.setup.init import workflows
from triage.setup.init.config_text import config_text
from triage.setup.init.propose import issues_a_month, propose
from triage.setup.init.report import ProposedFile, init_report, monthly_cost, workflow_text

ISSUES_READ = 300
TEAMS_READ = 8  # each takes a request
MAX_MEMBERS = 50  # of one team

WORKFLOW_NAMES = ("triage", "issue-triage", "issue-triage-action")


def init(context: Context, folder: Path) -> Result:
    github, settings = context.github(), context.settings
    issues, are_all = newest_issues(github.transport, ISSUES_READ)
    project = _project(context, github)
    rate = issues_a_month(issues, are_all, github.now())
    an_issue = prices.estimate(settings.model, settings.duplicate_model, 1)
    cost = monthly_cost(rate, None if an_issue is None else an_issue * rate)
    proposal = propose(project, issues, _team_members(github, project))
    files = [
        _workflow_file(folder, github.folder(workflows.FOLDER)),
        ProposedFile(
            str(folder / DEFAULT_PATH), config_text(proposal, cost), _config_there(context, github, folder)
        ),
    ]
    for file in files:
        if not file.left_for:
            _write(Path(file.path), file.text)
    outcome = replace(context.outcome(), dry_run=False)
    return Result(
        outcome,
        lambda: init_report(github.repository.name, files, cost, outcome.warnings),
        map(asdict, files),
    )


def _project(context: Context, github: GitHub) -> Project:
    """Returns the project to propose for. Of an existing config, it keeps only `labels` and `robots`."""
    try:
        existing = context.project(github.repository, github)
    except FixInput as error:
        context.warn(
            f"{error} If the file is another tool's, name a new one in the workflow's `config` input."
        )
        existing = Project(github.repository, Config())
    config = Config().model_copy(update={"labels": existing.config.labels, "robots": existing.config.robots})
    return with_archived_labels(github.transport, Project(existing.repository, config))


def _team_members(github: GitHub, project: Project) -> dict[str, list[str]]:
    """Returns the people in each team of CODEOWNERS. A team that was not read has none.

    A person's token may read teams, while the workflow's cannot, so the config is the place for them.
    """
    members: dict[str, list[str]] = {team: [] for team in project.codeowners.teams}
    for team in project.codeowners.teams[:TEAMS_READ]:
        logins = github.team_members(team)
        if logins is None:
            break  # a token that cannot read one team is unlikely to read the rest
        people = [login for login in logins if not project.is_automation(login)]
        members[team] = people[:MAX_MEMBERS]
    return members


def _config_there(context: Context, github: GitHub, folder: Path) -> str | None:
    for path in (context.files.config, folder / DEFAULT_PATH, (folder / DEFAULT_PATH).with_suffix(".yaml")):
        if path and os.path.lexists(path):
            return str(path)
    return None if github.repository.config is None else "the config on the default branch"


def _workflow_file(folder: Path, on_github: Mapping[str, str]) -> ProposedFile:
    """Many projects have a triage.yml that does something else, so it takes the first free name."""
    folder = folder / workflows.FOLDER
    local = {path.name: _text_or_nothing(path) for path in _entries(folder)}
    taken = {Path(name).stem.lower(): name for name in (*on_github, *local)}
    name = next((name for name in WORKFLOW_NAMES if name not in taken), WORKFLOW_NAMES[0])
    using = [*workflows.running_the_action(local), *workflows.running_the_action(on_github)]
    left_for = using[0] if using else taken.get(name)
    return ProposedFile(str(folder / f"{name}.yml"), workflow_text(), left_for and f"the workflow {left_for}")


def _entries(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except FileNotFoundError:
        return []
    except OSError as error:
        raise FixInput(f"Cannot read {folder}: {error.strerror}.") from None


def _text_or_nothing(path: Path) -> str:
    with suppress(FixInput):
        return read_text(path, MB) if path.is_file() else ""
    return ""


def _write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FixInput(f"Cannot create {path.parent}: {error.strerror}.") from None
    write_whole(path, text.encode())

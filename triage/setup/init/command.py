"""`init`: reads a repository, and writes a workflow and a config for it. It overwrites nothing."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import chain, zip_longest
from pathlib import Path

from triage.github.lookups import LOGINS_BATCH, PATHS_BATCH
from triage.github.reader import GitHub
from triage.judge.claude import prices
from triage.model.errors import FixInput
from triage.model.issues import Commit
from triage.model.timeline import FullIssue
from triage.model.user_files import MB, read_text, write_whole
from triage.project.config import DEFAULT_PATH, Config
from triage.project.project import Project
from triage.run.context import Context
from triage.run.result import Result
from triage.setup.github_reads import newest_issues, with_archived
from triage.setup.init import people, workflows
from triage.setup.init.config_text import config_text
from triage.setup.init.proposal import Members
from triage.setup.init.propose import issues_a_month, propose
from triage.setup.init.report import ProposedFile, init_report, monthly_cost, workflow_text

ISSUES_READ = 300
# With the pages of labels, these keep it to about thirty requests.
TEAMS_READ = 8
PLACES_READ, COMMITS_A_PLACE = 3 * PATHS_BATCH, 50
LOGINS_CHECKED = 2 * LOGINS_BATCH
MOST_GUESSED, MOST_KNOWN = 5, 50  # members of a team

WORKFLOW_NAMES = ("triage", "issue-triage", "issue-triage-action")


def init(context: Context, folder: Path) -> Result:
    github, settings = context.github(), context.settings
    issues, are_all = newest_issues(github.transport, ISSUES_READ)
    project = _project(context, github, issues)
    rate = issues_a_month(issues, are_all, github.now())
    an_issue = prices.estimate(settings.model, settings.duplicate_model, 1)
    cost = monthly_cost(rate, None if an_issue is None else an_issue * rate)
    proposal = propose(project, issues, _teams(github, project))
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


def _project(context: Context, github: GitHub, issues: Sequence[FullIssue]) -> Project:
    """Of a config that is there already, it keeps the labels and the robots."""
    try:
        known = context.project(github.repository, github)
    except FixInput as error:
        context.warn(
            f"{error} If the file is another tool's, name a new one in the workflow's `config` input."
        )
        known = Project(github.repository, Config())
    robots = [*known.config.robots, *people.find_robots(known, issues)[0]]
    config = Config().model_copy(update={"labels": known.config.labels, "robots": robots})
    return with_archived(github.transport, Project(known.repository, config))


def _teams(github: GitHub, project: Project) -> dict[str, Members]:
    """A person's token may read teams, which the workflow's cannot. For the rest, commits give a guess."""
    known: dict[str, Members] = {}
    for team in project.codeowners.teams[:TEAMS_READ]:
        if (members := github.team_members(team)) is None:
            break
        known[team] = Members(
            [m for m in members if not project.is_automation(m)][:MOST_KNOWN], guessed=False
        )
    if len(known) == len(project.codeowners.teams):
        return known
    places = people.places_of_teams(project.codeowners, github.tree()[0], PLACES_READ)
    wanted = list(dict.fromkeys(chain.from_iterable(places.values())))
    history: dict[str, Sequence[Commit]] = {}
    for at in range(0, len(wanted), PATHS_BATCH):
        history |= github.commits(wanted[at : at + PATHS_BATCH], COMMITS_A_PLACE)
    authors = {team: people.frequent_authors(project, places[team], history, github.now()) for team in places}
    in_turn = list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*authors.values())))))
    assignable = set(github.assignable(in_turn[:LOGINS_CHECKED]))
    return {
        team: known.get(team) or Members([login for login in logins if login in assignable][:MOST_GUESSED])
        for team, logins in authors.items()
    }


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

"""`init`: reads a repository, and writes a workflow and a config for it. It overwrites nothing."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from triage.github.reader import GitHub
from triage.judge.claude import prices
from triage.model.errors import FixInput
from triage.model.timeline import FullIssue
from triage.project.config import Config
from triage.project.project import Project
from triage.run.context import Context
from triage.run.result import Result
from triage.setup.github_reads import newest_issues, with_archived_labels
from triage.setup.init import files, labels, workflows
from triage.setup.init.config_text import config_text
from triage.setup.init.cost import cost_sentence, issues_a_month
from triage.setup.init.proposal import ProposedConfig
from triage.setup.init.report import init_report

ISSUES_READ = 300
TEAMS_READ = 8  # each takes a request
MAX_MEMBERS = 50  # of one team


def init(context: Context, folder: Path) -> Result:
    """Writes the two files into the clone at `folder`. One that is there already is only shown."""
    github, settings = context.github(), context.settings
    issues, are_all = newest_issues(github.transport, ISSUES_READ)
    proposal = _propose(github, _project(context, github), issues)
    dollars_an_issue = prices.estimate(settings.model, settings.duplicate_model, 1)
    cost = cost_sentence(issues_a_month(issues, are_all, github.now()), dollars_an_issue)
    workflow = files.workflow_file(folder, on_github=github.folder(workflows.FOLDER))
    config = files.config_file(
        folder,
        config_text(proposal, cost),
        given=context.files.config,
        is_on_github=github.repository.config is not None,
    )
    proposed = [workflow, config]
    for file in proposed:
        if not file.left_for:
            files.write(file)
    outcome = replace(context.outcome(), dry_run=False)
    return Result(
        outcome,
        lambda: init_report(github.repository.name, proposed, cost, outcome.warnings),
        map(asdict, proposed),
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


def _propose(github: GitHub, project: Project, issues: Sequence[FullIssue]) -> ProposedConfig:
    native_types = labels.native_types(project, issues)
    native_priority = labels.native_priority(project, issues)
    return ProposedConfig(
        issues_read=len(issues),
        roles=labels.roles(project, issues, native_roles={*native_types, *native_priority}),
        native_types=native_types,
        native_priority=native_priority,
        extra_labels=labels.extra_labels(project, issues),
        teams=_team_members(github, project),
        has_owners=bool(project.codeowners.rules),
        robots=project.config.robots,
        replies=labels.replies(project, issues),
    )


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

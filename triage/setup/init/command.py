"""`init`: reads a repository, and writes a workflow and a config for it. It overwrites nothing."""

from dataclasses import asdict, replace
from pathlib import Path

from triage.github.reader import GitHub
from triage.judge.claude import prices
from triage.model.errors import FixInput
from triage.project.config import Config
from triage.project.project import Project
from triage.run.context import Context
from triage.run.result import Result
from triage.setup.github_reads import newest_issues, with_archived_labels
from triage.setup.init import files, workflows
from triage.setup.init.choices import choose
from triage.setup.init.config_text import config_text
from triage.setup.init.cost import cost_sentence, issues_a_month
from triage.setup.init.owners import read_ownership
from triage.setup.init.report import init_report, next_steps
from triage.setup.init.workflow_text import BUSY_FROM, WorkflowNeeds, workflow_text

ISSUES_READ = 300  # a run without a cache reads 400, so a project with more than these soon needs one


def init(context: Context, folder: Path) -> Result:
    """Writes the files into the clone at `folder`. One that is there already is only shown."""
    github, settings = context.github(), context.settings
    project = _project(context, github)
    issues, are_all = newest_issues(github.transport, ISSUES_READ)
    ownership = read_ownership(github, project)
    rate = issues_a_month(issues, are_all, github.now())

    needs = WorkflowNeeds(
        is_busy=rate >= BUSY_FROM,
        has_many_issues=not are_all,
        has_one_owner=ownership.sole_committer is not None and not ownership.has_codeowners,
    )
    workflow = files.workflow_file(folder, workflow_text(needs), on_github=github.folder(workflows.FOLDER))
    proposed = [workflow]
    if choices := choose(project, issues, ownership):
        is_on_github = github.repository.config is not None
        text = config_text(choices)
        proposed.append(
            files.config_file(folder, text, given=context.files.config, is_on_github=is_on_github)
        )
    for file in proposed:
        if not file.left_for:
            files.write(file)

    for role in project.labels.ambiguous:
        context.warn(project.labels.ambiguity(role))
    unlisted = [team for team in project.codeowners.teams if not project.config.team(team)]
    if unread := [team for team in unlisted if team not in ownership.teams]:
        context.warn(
            f"The members of `{unread[0]}` were not read. The issues of such a team go to recent authors "
            "of the code, unless you list its members under `teams`."
        )
    name, outcome = github.repository.name, replace(context.outcome(), dry_run=False)
    cost = cost_sentence(rate, prices.estimate(settings.model, settings.duplicate_model, 1))
    return Result(
        outcome,
        lambda: init_report(name, proposed, cost, outcome.warnings, next_steps(name, workflow, needs)),
        map(asdict, proposed),
    )


def _project(context: Context, github: GitHub) -> Project:
    """Returns the project to choose for. Of an existing config, it keeps only the keys that state facts."""
    try:
        existing = context.project(github.repository, github)
    except FixInput as error:
        context.warn(
            f"{error} If the file is another tool's, name a new one in the workflow's `config` input."
        )
        existing = Project(github.repository, Config())
    facts = {key: getattr(existing.config, key) for key in ("labels", "robots", "teams")}
    config = Config().model_copy(update=facts)
    return with_archived_labels(github.transport, Project(existing.repository, config))

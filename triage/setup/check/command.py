"""Runs each check that the source allows: a tracker file has no token or issue types."""

from dataclasses import asdict

from triage.model.errors import FixInput
from triage.model.tracker import Tracker
from triage.project.config import Config
from triage.project.project import Project
from triage.replay.format import read_tracker
from triage.run.context import Context
from triage.run.gather import project_files
from triage.run.outcome import Outcome
from triage.run.result import Result
from triage.setup.check.access import check_models, check_permissions
from triage.setup.check.idle_settings import check_placeholders, check_slack_names, check_switched_off
from triage.setup.check.labels import check_labels, check_native_fields
from triage.setup.check.owners import check_codeowners, check_owners, check_teams
from triage.setup.check.report import Finding, check_report
from triage.setup.check.reporters import authors_in_file, authors_on_github, check_reporters
from triage.setup.github_reads import with_archived_labels


def check(context: Context) -> Result:
    """Runs the checks, and fails if any finds a problem."""
    tracker: Tracker
    if context.files.issues:
        file = read_tracker(context.files.issues)
        github = None
        tracker, repository = context.replay(file, ())
    else:
        tracker = github = context.github()
        repository = github.repository
    try:
        project = context.project(repository, github)
        findings = [Finding("ok", "config", _describe_config(project))]
    except FixInput as error:
        project = Project(repository, Config())
        findings = [Finding("problem", "config", f"{error} The other checks use the defaults.")]
    config = project.config
    findings += check_switched_off(config)
    findings += check_placeholders(config)
    if github:
        project = with_archived_labels(github.transport, project)
    findings += check_labels(project)
    if github:
        findings += check_native_fields(project)
    if config.assignment:
        paths = context.files.paths or project_files(tracker, context.files.checkout)
        findings += check_codeowners(project, paths)
        findings += check_teams(project)
        findings += check_owners(project, tracker, github)
    if config.duplicates == "close" and not config.close_maintainers_duplicates:
        authors = authors_on_github(github) if github else authors_in_file(file)
        findings += check_reporters(project, authors, tracker)
    findings += check_slack_names(project, context.settings.slack_team_webhooks, github)
    if github:
        findings += check_permissions(github)
    findings += check_models(context)
    findings += [Finding("warning", "repository", warning) for warning in context.outcome().warnings]
    outcome = Outcome(errors=tuple(finding.message for finding in findings if finding.level == "problem"))
    return Result(outcome, lambda: check_report(repository.name, findings), map(asdict, findings))


def _describe_config(project: Project) -> str:
    if project.config.extends:
        return f"It is valid, with the keys of `{project.config.extends}`."
    return (
        "There is no config, so the defaults apply." if project.repository.config is None else "It is valid."
    )

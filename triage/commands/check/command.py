"""Runs each check that the source allows: a tracker file has no token, workflows or issue types."""

from dataclasses import asdict

from triage.commands.check.access import check_models, check_permissions
from triage.commands.check.labels import check_label_syncs, check_labels, check_native_fields
from triage.commands.check.owners import check_codeowners, check_owners, check_teams
from triage.commands.check.reporters import check_reporters, reporters_in_file, reporters_on_github
from triage.commands.result import Result
from triage.commands.wiring import Wiring
from triage.core.config import Config
from triage.core.errors import FixInput
from triage.core.outcome import Outcome
from triage.core.project import Project
from triage.flow.gather import project_files
from triage.report.check import Finding, check_report
from triage.tracker.base import Tracker
from triage.tracker.file.format import read_tracker
from triage.tracker.github.setup import with_archived


def check(wiring: Wiring) -> Result:
    tracker: Tracker
    if wiring.files.issues:
        file = read_tracker(wiring.files.issues)
        github, (tracker, repository) = None, wiring.replay(file, ())
    else:
        tracker = github = wiring.github()
        repository = github.repository
    try:
        project = wiring.project(repository, github)
        state = "There is no config, so the defaults apply." if repository.config is None else "It is valid."
        findings = [Finding("ok", "config", state)]
    except FixInput as error:
        project = Project(repository, Config())
        findings = [Finding("problem", "config", f"{error} The other checks use the defaults.")]
    config = project.config
    if github:
        project = with_archived(github.transport, project)
    findings += check_labels(project)
    if github:
        findings += [*check_native_fields(project), *check_label_syncs(project, github)]
    if config.assignment:
        paths = wiring.files.paths or project_files(tracker, wiring.files.checkout)
        findings += check_codeowners(project, paths)
        findings += [*check_teams(project), *check_owners(project, tracker, github)]
    if config.duplicates == "close" and not config.close_maintainers_duplicates:
        reporters = reporters_on_github(github) if github else reporters_in_file(file)
        findings += check_reporters(project, reporters, tracker)
    findings += check_permissions(github) if github else []
    findings += check_models(wiring)
    findings += [Finding("warning", "repository", warning) for warning in wiring.outcome().warnings]
    outcome = Outcome(errors=tuple(finding.message for finding in findings if finding.level == "problem"))
    return Result(outcome, lambda: check_report(repository.name, findings), map(asdict, findings))

"""Finds what would otherwise fail quietly, and says how to fix it. It writes nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import timedelta

from triage.commands.result import Result
from triage.commands.wiring import Wiring
from triage.core.codeowners import CodeOwners
from triage.core.config import Config
from triage.core.errors import FixInput, TriageError
from triage.core.labels import LOW_CONFIDENCE, MARK, NEEDS_TRIAGE
from triage.core.models import PRIORITIES, TYPES
from triage.core.outcome import Outcome
from triage.core.project import Project
from triage.flow.gather import project_files
from triage.report.check import Finding, check_report
from triage.report.document import percent
from triage.report.text import plural
from triage.tracker.base import Tracker
from triage.tracker.file.format import read_tracker
from triage.tracker.github.reader import GitHub

NEAR_RETIREMENT = timedelta(days=90)


def check(wiring: Wiring) -> Result:
    tracker: Tracker
    if wiring.files.issues:
        github, (tracker, repository) = None, wiring.replay(read_tracker(wiring.files.issues), ())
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
    findings += _labels(project, live=github is not None)
    if project.config.assignment:
        paths = wiring.files.paths or project_files(tracker, wiring.files.checkout)
        findings += _codeowners(project.codeowners, paths, project)
        findings += _owners(project.codeowners, tracker, github, project.config)
    findings += _permissions(github) if github else []
    findings += _models(wiring)
    findings += [Finding("warning", "repository", warning) for warning in wiring.outcome().warnings]
    outcome = Outcome(errors=tuple(finding.message for finding in findings if finding.level == "problem"))
    return Result(outcome, lambda: check_report(repository.name, findings), map(asdict, findings))


def _names(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names[:20]) + (
        f" and {len(names) - 20} more" if names[20:] else ""
    )


def _labels(project: Project, live: bool) -> Iterator[Finding]:
    labels, config = project.labels, project.config
    roles = [
        *(TYPES if config.type else ()),
        *(PRIORITIES if config.priority else ()),
        LOW_CONFIDENCE,
        NEEDS_TRIAGE,
    ]
    for role in roles:
        if role in labels.ambiguous:
            yield Finding("problem", "labels", labels.ambiguity(role))
    named = {role: name for role in [*roles, MARK] if (name := labels.name(role))}
    if reused := [f"`{name}` for {role}" for role, name in named.items() if name != role]:
        yield Finding("ok", "labels", f"Uses {', '.join(reused)}.")
    wanted = [
        *named.values(),
        *labels.extra,
        *(team.label for team in config.teams.values() if team.label),
    ]
    if missing := [name for name in dict.fromkeys(wanted) if not labels.exists(name)]:
        advice = "To use labels of your own instead, name them under `labels` in the config."
        yield Finding("warning", "labels", f"Will be created on first use: {_names(missing)}. {advice}")
    for kind, name in config.native_types.items():
        if live and not labels.native(kind):
            advice = "Enable it in the organisation's settings, or correct `native-types`."
            yield Finding(
                "problem", "labels", f"There is no issue type `{name}`, so a label is used. {advice}"
            )


def _codeowners(codeowners: CodeOwners, paths: Sequence[str], project: Project) -> Iterator[Finding]:
    for line, problem in codeowners.invalid[:20]:
        yield Finding("problem", "CODEOWNERS", f"Line {line} is skipped: {problem}. Correct or remove it.")
    covered = bool(project.config.fallback_owner)
    advice = "The fallback owner takes those issues."
    if not codeowners.rules:
        advice = advice if covered else (
            "Every issue will get `needs-triage`. Add a CODEOWNERS file, or put `fallback-owner: YOUR-LOGIN` "
            "or `assignment: false` in the config."
        )  # fmt: skip
        yield Finding("ok" if covered else "warning", "CODEOWNERS", f"There are no rules. {advice}")
    elif unowned := [path for path in paths if not codeowners.owners(path)]:
        folders = Counter("/".join(path.split("/")[:-1][:2]) + "/" for path in unowned)
        where = _names([folder for folder, _ in folders.most_common(3)])
        advice = advice if covered else "Add rules for them, or set `fallback-owner` in the config."
        share = (
            f"{percent(len(unowned), len(paths))} of files ({len(unowned):,} of {len(paths):,}) have no owner"
        )
        yield Finding(
            "ok" if covered else "warning", "CODEOWNERS", f"{share}, most of them in {where}. {advice}"
        )
    elif paths:
        yield Finding("ok", "CODEOWNERS", "Every file has an owner.")


def _owners(
    codeowners: CodeOwners, tracker: Tracker, github: GitHub | None, config: Config
) -> Iterator[Finding]:
    owners = list(dict.fromkeys(owner for rule in codeowners.rules for owner in rule.owners))
    if addresses := [owner for owner in owners if not owner.startswith("@")]:
        yield Finding("warning", "owners", f"Addresses cannot be assigned: {_names(addresses)}. Use @logins.")
    handles = [owner[1:] for owner in owners if owner.startswith("@")] + config.fallback_owner
    logins, empty = [handle for handle in handles if "/" not in handle], []
    for name in dict.fromkeys(handle for handle in handles if "/" in handle):
        team = config.team(name)
        members = (team.members if team else tracker.team_members(name)) or []
        logins += members
        if not members and not (team and team.label):
            empty.append(name)
    if empty:
        yield Finding(
            "problem",
            "owners",
            f"No members are known for {_names(empty)}, so their issues wait under `needs-triage`. "
            f"GITHUB_TOKEN cannot read teams. Add `teams: {{{empty[0]}: [LOGIN, LOGIN]}}` to the config, "
            "or give the team a `label` there, or use a token that can read members.",
        )
    if github and logins:
        assignable = {login.casefold() for login in github.assignable(list(dict.fromkeys(logins)))}
        if outside := [login for login in dict.fromkeys(logins) if login.casefold() not in assignable]:
            advice = "Give them access to the repository, or correct the name."
            yield Finding("problem", "owners", f"Cannot be assigned: {_names(outside)}. {advice}")
        else:
            yield Finding("ok", "owners", f"{plural(len(assignable), 'owner')} can be assigned.")


def _permissions(github: GitHub) -> Iterator[Finding]:
    can_label, can_read_pulls = github.access()
    if not can_label and github.repository.account.endswith("[bot]"):
        # GitHub's "viewer can" fields are made for people, and a write would be the only proof.
        doubt = "GitHub does not confirm that the token can label issues. See that it has `issues: write`."
        yield Finding("warning", "permissions", doubt)
    elif not can_label:
        yield Finding("problem", "permissions", "The token cannot label issues. Give it `issues: write`.")
    if not can_read_pulls:
        yield Finding(
            "problem", "permissions", "The token cannot read past fixes. Give it `pull-requests: read`."
        )
    if can_label and can_read_pulls:
        yield Finding("ok", "permissions", "No permission is missing.")


def _models(wiring: Wiring) -> Iterator[Finding]:
    settings = wiring.settings
    if settings.provider == "local":
        yield Finding("ok", "model", "The local judge needs no key. It only previews.")
        return
    try:
        settings.require_model_access()
    except FixInput as error:
        yield Finding("problem", "model", str(error))
        return
    faults = []
    probes = {model: wiring.messages.probe(model) for model in (settings.model, settings.duplicate_model)}
    for model, probe in probes.items():
        try:
            info = probe.result()
        except TriageError as error:
            faults.append(str(error))
            continue
        retires = info and info.retires_at
        if info and (
            info.lifecycle != "active" or (retires and retires - wiring.deadline.started < NEAR_RETIREMENT)
        ):
            when = f"retires on {retires:%Y-%m-%d}" if retires else "is deprecated"
            yield Finding(
                "warning", "model", f"`{model}` {when}. Set `model` or `duplicate-model` to a newer one."
            )
        else:
            yield Finding("ok", "model", f"`{model}` answers.")
    yield from (Finding("problem", "model", fault) for fault in dict.fromkeys(faults))

"""Finds settings that are valid, but have no effect beside the other settings or in this repository."""

import re
from collections.abc import Iterable, Iterator

from triage.github.reader import GitHub
from triage.project.config import Config
from triage.project.project import Project
from triage.setup.check.report import Finding, code_list


def check_switched_off(config: Config) -> Iterator[Finding]:
    """Warns of each setting that another one switches off."""
    idle = []
    if not config.assignment:
        for_assigning = {
            "assign-suggested": config.assign_suggested,
            "fallback-owner": config.fallback_owner,
            "away": config.away,
        }
        idle += [(key, "`assignment` is off") for key, value in for_assigning.items() if value]
    if config.duplicates == "off":
        reworded = sorted(config.comments.model_fields_set - {"related"})
        idle += [(f"comments.{kind}", "`duplicates` is off") for kind in reworded]
    if config.close_maintainers_duplicates and config.duplicates != "close":
        idle.append(("close-maintainers-duplicates", "`duplicates` is not `close`"))
    if "related" in config.comments.model_fields_set and not config.related_issues:
        idle.append(("comments.related", "`related-issues` is off"))
    for key, reason in idle:
        yield Finding("warning", "config", f"`{key}` has no effect on a run while {reason}.")


def check_placeholders(config: Config) -> Iterator[Finding]:
    """Warns of words in braces, such as {author}, which look as if something will take their place."""
    texts = {f"replies.{name}": reply.say for name, reply in config.replies.items()}
    for kind, wording in config.comments.model_dump().items():
        texts[f"comments.{kind}"] = wording.replace("{issues}" if kind == "related" else "{original}", "")
    for key, text in texts.items():
        if left := re.findall(r"\{\w+\}", text):
            yield Finding("warning", "config", f"`{key}` is posted with {code_list(left)} as it stands.")


def check_slack_names(
    project: Project, teams_with_webhooks: Iterable[str], github: GitHub | None
) -> Iterator[Finding]:
    """Warns of each webhook and Slack id for a team or a login that no issue can lead to."""
    config = project.config
    known = {name.casefold() for name in (*project.codeowners.teams, *config.teams)}
    # A shared config lists the people and the teams of other repositories too.
    with_ids = [] if config.extends else [name for name in config.slack_ids if name != "*"]
    teams_by_setting = {
        "slack-team-webhooks": teams_with_webhooks,
        "slack-ids": [name for name in with_ids if "/" in name],
    }
    for setting, teams in teams_by_setting.items():
        if unknown := [team for team in teams if team.casefold() not in known]:
            fault = f"In `{setting}`, but in neither CODEOWNERS nor `teams`: {code_list(unknown)}."
            yield Finding("warning", "Slack", f"{fault} Correct the name, or add the team to one of them.")

    logins = [name for name in with_ids if "/" not in name]
    if github and logins:
        assignable = {login.casefold() for login in github.assignable(logins)}
        if never := [login for login in logins if login.casefold() not in assignable]:
            fault = f"In `slack-ids`, but cannot be assigned, and so is never mentioned: {code_list(never)}."
            yield Finding("warning", "Slack", f'{fault} Use a GitHub login, a team, or "*" for all others.')

"""Checks that files have owners, and that the owners can be assigned."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from triage.github.reader import GitHub
from triage.model.tracker import Tracker
from triage.project.project import Project
from triage.setup.check.report import Finding, code_list
from triage.text.document import percent
from triage.text.escaping import plural

MAX_TEAMS_READ = 20  # each takes a request
TEAMS_TRIED = 3  # a token that can read none of these first ones cannot read the rest


def check_codeowners(project: Project, paths: Sequence[str]) -> Iterator[Finding]:
    """Checks that each line of CODEOWNERS is valid, and that each of the paths has an owner."""
    codeowners, config = project.codeowners, project.config
    for line, problem in codeowners.invalid[:20]:
        yield Finding("problem", "CODEOWNERS", f"Line {line} is skipped: {problem}. Correct or remove it.")

    if not codeowners.rules:
        gap = "There are no rules."
        advice = (
            "Every issue will get `needs-triage`. Add a CODEOWNERS file, or put one of these in the config: "
            "`fallback-owner: YOUR-LOGIN`, `assign-suggested: true`, `assignment: false`."
        )
    elif unowned := [path for path in paths if not codeowners.owners(path)]:
        share = f"{percent(len(unowned), len(paths))} of files ({len(unowned):,} of {len(paths):,})"
        gap = f"{share} have no owner, most of them in {code_list(_commonest_folders(unowned))}."
        advice = "Add rules for them, or set `fallback-owner` in the config."
    else:
        if paths:
            yield Finding("ok", "CODEOWNERS", "Every file has an owner.")
        return

    if config.fallback_owner:
        yield Finding("ok", "CODEOWNERS", f"{gap} The fallback owner takes those issues.")
    elif config.assign_suggested:
        yield Finding("ok", "CODEOWNERS", f"{gap} A recent author takes those issues.")
    else:
        yield Finding("warning", "CODEOWNERS", f"{gap} {advice}")


def _commonest_folders(paths: Sequence[str]) -> list[str]:
    """Returns the three folders, at most two levels deep, that hold most of the paths."""
    counts = Counter[str]()
    for path in paths:
        folders = path.split("/")[:-1]
        counts["/".join(folders[:2]) + "/"] += 1
    return [folder for folder, _ in counts.most_common(3)]


def check_teams(project: Project) -> Iterator[Finding]:
    """Checks that CODEOWNERS or `fallback-owner` names each team that the config lists."""
    config = project.config
    owners = {name.casefold(): name for name in (*project.codeowners.teams, *config.fallback_owner)}
    # The organisation is the same for all, so only the slug after it tells them apart.
    unlisted_by_slug = {
        key.partition("/")[2]: name for key, name in owners.items() if "/" in key and not config.team(key)
    }
    for name, team in config.teams.items():
        if name.casefold() in owners:
            continue
        slug = name.casefold().rpartition("/")[2]
        alike = get_close_matches(slug, unlisted_by_slug, n=1, cutoff=0.75)
        if config.extends and not alike:
            continue  # a shared config lists the teams of other repositories too
        advice = (
            f"Did you mean `{unlisted_by_slug[alike[0]]}`?" if alike else "Correct the name, or remove it."
        )
        fault = f"CODEOWNERS does not name the team `{name}`"
        if team.label:
            yield Finding(
                "warning", "owners", f"{fault}, so only the label `{team.label}` leads to it. {advice}"
            )
        else:
            yield Finding("problem", "owners", f"{fault}, so it gets no issues. {advice}")


def check_owners(project: Project, tracker: Tracker, github: GitHub | None) -> Iterator[Finding]:
    """Checks that each owner leads to people, and that GitHub can assign them."""
    config = project.config
    owners = list(dict.fromkeys(owner for rule in project.codeowners.rules for owner in rule.owners))
    if addresses := [owner for owner in owners if not owner.startswith("@")]:
        yield Finding(
            "warning", "owners", f"Addresses cannot be assigned: {code_list(addresses)}. Use @logins."
        )

    handles = [owner.removeprefix("@") for owner in owners if owner.startswith("@")] + config.fallback_owner
    teams = list({handle.casefold(): handle for handle in handles if "/" in handle}.values())
    members = _read_members([name for name in teams if not config.team(name)], tracker)
    without_members = [name for name, logins in members.items() if not logins]
    for name in teams:
        team = config.team(name)
        if team and not team.members and not team.label:
            without_members.append(name)
    if without_members:
        yield Finding(
            "ok",
            "owners",
            f"No members are known for {code_list(without_members, most=5)}, so a maintainer who has lately "
            "worked on the likely files is assigned. If there is none, the issue goes to `fallback-owner`, "
            "or waits. To choose the people yourself, "
            f"add `teams: {{{without_members[0]}: [LOGIN, LOGIN]}}` to the config.",
        )

    logins = [handle for handle in handles if "/" not in handle]
    for name in teams if config.extends else config.teams:
        if team := config.team(name):
            logins += team.members
    logins += [login for team_members in members.values() for login in team_members]
    if github and logins:
        yield _check_assignable(list(dict.fromkeys(logins)), github)


def _read_members(teams: Sequence[str], tracker: Tracker) -> dict[str, Sequence[str]]:
    """Returns the members of the first teams. If the token cannot read teams, every team is empty."""
    if not any(tracker.team_members(team) for team in teams[:TEAMS_TRIED]):
        return {team: [] for team in teams}
    return {team: tracker.team_members(team) or [] for team in teams[:MAX_TEAMS_READ]}


def _check_assignable(logins: Sequence[str], github: GitHub) -> Finding:
    assignable = {login.casefold() for login in github.assignable(logins)}
    if refused := [login for login in logins if login.casefold() not in assignable]:
        advice = "Give them access to the repository, or correct the name."
        return Finding("problem", "owners", f"Cannot be assigned: {code_list(refused)}. {advice}")
    return Finding("ok", "owners", f"{plural(len(assignable), 'owner')} can be assigned.")

"""Checks that files have owners, and that the owners can be assigned."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from triage.github.reader import GitHub
from triage.model.tracker import Tracker
from triage.project.project import Project
from triage.setup.check.report import Finding, listed
from triage.text.document import percent
from triage.text.escaping import plural

TEAMS_TRIED, MAX_TEAMS_READ = 3, 20  # each takes a request


def check_codeowners(project: Project, paths: Sequence[str]) -> Iterator[Finding]:
    codeowners = project.codeowners
    for line, problem in codeowners.invalid[:20]:
        yield Finding("problem", "CODEOWNERS", f"Line {line} is skipped: {problem}. Correct or remove it.")
    covered = bool(project.config.fallback_owner or project.config.assign_suggested)
    advice = (
        f"{'The fallback owner' if project.config.fallback_owner else 'A recent author'} takes those issues."
    )
    if not codeowners.rules:
        advice = advice if covered else (
            "Every issue will get `needs-triage`. Add a CODEOWNERS file, or put one of these in the config: "
            "`fallback-owner: YOUR-LOGIN`, `assign-suggested: true`, `assignment: false`."
        )  # fmt: skip
        yield Finding("ok" if covered else "warning", "CODEOWNERS", f"There are no rules. {advice}")
    elif unowned := [path for path in paths if not codeowners.owners(path)]:
        folders = Counter("/".join(path.split("/")[:-1][:2]) + "/" for path in unowned)
        where = listed([folder for folder, _ in folders.most_common(3)])
        advice = advice if covered else "Add rules for them, or set `fallback-owner` in the config."
        share = (
            f"{percent(len(unowned), len(paths))} of files ({len(unowned):,} of {len(paths):,}) have no owner"
        )
        yield Finding(
            "ok" if covered else "warning", "CODEOWNERS", f"{share}, most of them in {where}. {advice}"
        )
    elif paths:
        yield Finding("ok", "CODEOWNERS", "Every file has an owner.")


def check_teams(project: Project) -> Iterator[Finding]:
    named = {name.casefold(): name for name in (*project.codeowners.teams, *project.config.fallback_owner)}
    free = [key for key in named if "/" in key and not project.config.team(key)]
    for name, team in project.config.teams.items():
        if name.casefold() not in named:
            # The organisation is the same for all, so only the rest tells them apart.
            slugs = {key.partition("/")[2]: named[key] for key in free}
            close = get_close_matches(name.casefold().rpartition("/")[2], slugs, n=1, cutoff=0.75)
            advice = f"Did you mean `{slugs[close[0]]}`?" if close else "Correct the name, or remove it."
            effect = f"only the label `{team.label}` leads to it" if team.label else "it gets no issues"
            yield Finding(
                "warning" if team.label else "problem",
                "owners",
                f"CODEOWNERS does not name the team `{name}`, so {effect}. {advice}",
            )


def check_owners(project: Project, tracker: Tracker, github: GitHub | None) -> Iterator[Finding]:
    config = project.config
    owners = list(dict.fromkeys(owner for rule in project.codeowners.rules for owner in rule.owners))
    if addresses := [owner for owner in owners if not owner.startswith("@")]:
        yield Finding("warning", "owners", f"Addresses cannot be assigned: {listed(addresses)}. Use @logins.")
    handles = [owner[1:] for owner in owners if owner.startswith("@")] + config.fallback_owner
    teams = [*{name.casefold(): name for name in handles if "/" in name}.values()]
    logins = [handle for handle in handles if "/" not in handle]
    logins += [login for team in config.teams.values() for login in team.members]
    unlisted = [name for name in teams if not config.team(name)]
    # A token that can read none of the first teams cannot read the rest.
    readable = any(map(tracker.team_members, unlisted[:TEAMS_TRIED]))
    members = {name: tracker.team_members(name) or [] for name in unlisted[:MAX_TEAMS_READ] if readable}
    logins += [login for found in members.values() for login in found]
    unknown = [name for name in members if not members[name]] if readable else unlisted
    unknown += [name for name in teams if (team := config.team(name)) and not (team.members or team.label)]
    if unknown:
        yield Finding(
            "ok",
            "owners",
            f"No members are known for {listed(unknown, 5)}, so a maintainer who has lately worked on the "
            "likely files is assigned. If there is none, the issue goes to `fallback-owner`, or waits. "
            f"To choose the people yourself, add `teams: {{{unknown[0]}: [LOGIN, LOGIN]}}` to the config.",
        )
    if github and (logins := list(dict.fromkeys(logins))):
        assignable = {login.casefold() for login in github.assignable(logins)}
        if outside := [login for login in logins if login.casefold() not in assignable]:
            advice = "Give them access to the repository, or correct the name."
            yield Finding("problem", "owners", f"Cannot be assigned: {listed(outside)}. {advice}")
        else:
            yield Finding("ok", "owners", f"{plural(len(assignable), 'owner')} can be assigned.")

"""Finds who works on a project, and how much of it CODEOWNERS covers."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from triage.github.reader import GitHub
from triage.project.project import Project
from triage.project.safe_yaml import plain_key
from triage.search.files.authors import WHOLE_REPOSITORY

COMMITS_READ = 100
RECENT = timedelta(days=365)  # before the newest commit, so that a dormant project still has its people
SOLE_SHARE = 0.9  # of the maintainers' commits
TEAMS_READ = 8  # each takes a request
MAX_MEMBERS = 50  # of one team


@dataclass(frozen=True, kw_only=True)
class Ownership:
    """Who could be given a repository's issues."""

    sole_committer: str | None
    has_codeowners: bool
    files: int
    unowned_files: int
    teams: dict[str, list[str]]  # the teams of CODEOWNERS whose members could be read


def read_ownership(github: GitHub, project: Project) -> Ownership:
    paths, _ = github.tree()
    return Ownership(
        sole_committer=_sole_committer(github, project),
        has_codeowners=bool(project.codeowners.rules),
        files=len(paths),
        unowned_files=sum(not project.codeowners.owners(path) for path in paths),
        teams=_team_members(github, project),
    )


def _sole_committer(github: GitHub, project: Project) -> str | None:
    """Returns who made nearly all recent commits, leaving out robots and those who cannot be assigned."""
    commits = github.commits([WHOLE_REPOSITORY], COMMITS_READ).get(WHOLE_REPOSITORY, ())
    by_people = [commit for commit in commits if commit.author and not project.is_automation(commit.author)]
    if not by_people:
        return None
    newest = max(commit.at for commit in by_people)
    counts = Counter(commit.author for commit in by_people if newest - commit.at <= RECENT)
    maintainers = github.assignable(list(counts))
    total = sum(counts[login] for login in maintainers)
    return next((login for login in maintainers if counts[login] >= SOLE_SHARE * total), None)


def _team_members(github: GitHub, project: Project) -> dict[str, list[str]]:
    """Returns the people in the first teams of CODEOWNERS, as far as the token can read them."""
    members = {}
    # The config takes `a_b` and `a-b` for the same key, and refuses to hold both.
    teams = {plain_key(team): team for team in project.codeowners.teams}
    for team in list(teams.values())[:TEAMS_READ]:
        logins = github.team_members(team)
        if logins is None:
            break  # a token that cannot read one team is unlikely to read the rest
        if people := [login for login in logins if not project.is_automation(login)]:
            members[team] = people[:MAX_MEMBERS]
    return members

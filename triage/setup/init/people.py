"""Who is likely to be in each team, and which accounts are robots."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from itertools import chain, zip_longest
from posixpath import commonpath

from triage.model.issues import Commit
from triage.model.timeline import FullIssue
from triage.project.codeowners import CodeOwners
from triage.project.project import Project

AT_ONCE = timedelta(minutes=2)
FEWEST_PROMPT_ACTS = 5
PLACES_A_TEAM = 3
LATELY = timedelta(days=180)
FEWEST_COMMITS = 2

_ROBOTIC = re.compile(
    r"(bot|machine)\d*$|(^|-)(bot|ci|automation|svc|release|renovate|copilot)($|-)", re.IGNORECASE
)


def _first_acts(project: Project, issues: Sequence[FullIssue]) -> dict[str, list[timedelta]]:
    """How long each account took to act on other people's issues."""
    delays = defaultdict(list)
    for each in issues:
        firsts = {event.actor: event.at for event in reversed(each.events)}
        for login, at in firsts.items():
            if login and login != each.issue.author and not project.is_automation(login):
                delays[login].append(at - each.issue.created_at)
    return delays


def find_robots(project: Project, issues: Sequence[FullIssue]) -> tuple[list[str], list[str]]:
    """The sure ones, which have both signs, and the possible ones, which have one.

    A person taken for a robot would be overruled. Talbot is a person, and so is a quick token's owner.
    """
    delays = _first_acts(project, issues)
    named = set(filter(_ROBOTIC.search, delays))
    quick = {
        login
        for login, taken in delays.items()
        if sum(delay <= AT_ONCE for delay in taken) >= max(FEWEST_PROMPT_ACTS, 0.8 * len(taken))
    }
    return sorted(named & quick), sorted(named ^ quick)


def places_of_teams(codeowners: CodeOwners, paths: Sequence[str], most: int) -> dict[str, list[str]]:
    """The folders or files where each team owns most, `most` in all. The root is an empty path."""
    owned = defaultdict(list)
    for path in paths:
        if rule := codeowners.rule_for(path):
            owned[rule].append(path)
    places: dict[str, list[str]] = {f"@{team.lower()}": [] for team in codeowners.teams}
    for rule in sorted(owned, key=lambda rule: -len(owned[rule])):
        # The history of the folder that `*.md` spans would be everybody's.
        scattered = "*" in rule.pattern.rstrip("/*")
        where = owned[rule][:1] if scattered else [commonpath(owned[rule])]
        for owner in places.keys() & map(str.lower, rule.owners):
            places[owner] += where
    in_turn = chain.from_iterable(zip_longest(*(found[:PLACES_A_TEAM] for found in places.values())))
    read = set([place for place in dict.fromkeys(in_turn) if place is not None][:most])
    return {team: [p for p in places[f"@{team.lower()}"] if p in read] for team in codeowners.teams}


def frequent_authors(
    project: Project, places: Sequence[str], history: Mapping[str, Sequence[Commit]], now: datetime
) -> list[str]:
    """The most active first."""
    commits = {commit.id: commit for place in places for commit in history.get(place, ())}
    counts = Counter(c.author for c in commits.values() if now - c.at <= LATELY and not c.is_sweeping)
    return [
        login
        for login, count in counts.most_common()
        if login and count >= FEWEST_COMMITS and not (project.is_automation(login) or _ROBOTIC.search(login))
    ]

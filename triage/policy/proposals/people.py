"""Who is likely to be in each team, and which accounts are robots."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from itertools import chain, zip_longest
from posixpath import commonpath

from triage.core.codeowners import CodeOwners
from triage.core.models import Commit
from triage.core.project import Project
from triage.core.snapshots import Snapshot

AT_ONCE = timedelta(minutes=2)
FEWEST_PROMPT_ACTS = 5
PLACES_A_TEAM = 3
LATELY = timedelta(days=180)
SWEEPING = 50  # files; a commit that changes more shows no ownership
FEWEST_COMMITS = 2

_ROBOTIC = re.compile(
    r"bot\d*$|(^|-)(bot|ci|automation|machine|svc|release|renovate|copilot)($|-)", re.IGNORECASE
)


def _first_acts(project: Project, issues: Sequence[Snapshot]) -> dict[str, list[timedelta]]:
    """How long each account took to act on other people's issues."""
    delays = defaultdict(list)
    for each in issues:
        firsts = {event.actor: event.at for event in reversed(each.events)}
        for login, at in firsts.items():
            if login and login != each.issue.author and not project.is_automation(login):
                delays[login].append(at - each.issue.created_at)
    return delays


def robots(project: Project, issues: Sequence[Snapshot]) -> list[str]:
    """Accounts that nearly always act within moments of an issue's opening, as no person does."""
    found = []
    for login, delays in sorted(_first_acts(project, issues).items()):
        prompt = sum(delay <= AT_ONCE for delay in delays)
        # A triage with a personal token is as quick, and its owner is still a person.
        marks = (e for each in issues for e in each.events if e.kind == "labeled" and e.actor == login)
        if prompt >= max(FEWEST_PROMPT_ACTS, 0.8 * len(delays)) and not any(
            project.labels.is_mark(event.subject) for event in marks
        ):
            found.append(login)
    return found


def named_like_robots(project: Project, issues: Sequence[Snapshot]) -> list[str]:
    """A name is no proof: Talbot is a person."""
    return sorted(filter(_ROBOTIC.search, _first_acts(project, issues)))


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
    counts = Counter(c.author for c in commits.values() if now - c.at <= LATELY and c.changed <= SWEEPING)
    return [
        login
        for login, count in counts.most_common()
        if login and count >= FEWEST_COMMITS and not (project.is_automation(login) or _ROBOTIC.search(login))
    ]

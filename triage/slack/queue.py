"""Makes an issue's line in the queue: why it needs a person, and whose it is."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from triage.rules.attention import Need
from triage.rules.history import History

_PATH = re.compile(r"(?<![\w./:-])[\w.-]{1,100}(?:/[\w.-]{1,100}){1,20}")
_SEARCHED = 10_000  # characters of a body


@dataclass(frozen=True, kw_only=True)
class QueueItem:
    number: int
    title: str
    outsider: str | None  # its author, unless that is a maintainer or an app
    opened_at: datetime
    need: Need
    is_new: bool  # no earlier digest has listed it for this reason
    assignees: tuple[str, ...]
    teams: tuple[str, ...]  # as `org/team`
    original: int | None  # that the action's comment names
    quote: str = ""  # for an alert that this run has raised
    reports: int = 0  # of the same problem in a day, if they are a burst


def teams_of(
    history: History,
    named: Sequence[str],
    known_teams: Sequence[str],
    members_of: Callable[[str], Sequence[str] | None],
) -> tuple[str, ...]:
    """Returns the teams whose issue it is, by the first of these that names one.

    Their label; `named`, the owners that this run found; those of `known_teams` that an assignee is in; and
    the owners of a path that the issue mentions. GitHub keeps only the label from one run to the next.
    """
    config = history.project.config
    by_label = [name for name, team in config.teams.items() if team.label and history.has(team.label)]
    if teams := by_label or _teams_among(named):
        return tuple(teams)
    assignees = set(map(str.casefold, history.snapshot.assignees))

    def has_an_assignee(name: str) -> bool:
        team = config.team(name)
        members = team.members if team else members_of(name)
        return not assignees.isdisjoint(map(str.casefold, members or ()))

    if assignees and (teams := list(filter(has_an_assignee, known_teams))):
        return tuple(teams)
    codeowners = history.project.codeowners
    default = codeowners.owners(None)
    found = (codeowners.owners(path.rstrip(".")) for path in _PATH.findall(history.issue.body[:_SEARCHED]))
    return tuple(_teams_among(next((owners for owners in found if owners and owners != default), default)))


def _teams_among(owners: Sequence[str]) -> list[str]:
    return [owner.removeprefix("@") for owner in owners if owner.startswith("@") and "/" in owner]

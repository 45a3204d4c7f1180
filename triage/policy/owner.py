"""One assignable owner of the touched code, with the lightest load breaking ties."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from triage.core.codeowners import CodeOwners
from triage.core.config import Config
from triage.core.history import History
from triage.core.models import LikelyFile, Owners

MAX_CANDIDATES = 50
SHORTLIST = 10
BY_RANK_ALONE = 5


@dataclass(frozen=True)
class Assignment:
    assignee: str | None = None
    labels: tuple[str, ...] = ()
    needs_person: bool = False
    reason: str = ""

    @property
    def reasons(self) -> dict[str, str]:
        return {"owner": self.reason} if self.reason else {}


def spread_over_owners(files: Sequence[LikelyFile], codeowners: CodeOwners) -> tuple[LikelyFile, ...]:
    """Keep the best few, then prefer files of owners not yet shown, so that the model has a real choice."""
    seen: set[tuple[str, ...]] = set()
    first, rest = [], []
    for rank, file in enumerate(files):
        owners = codeowners.owners(file.path)
        if rank < BY_RANK_ALONE or (owners and owners not in seen):
            first.append(rank)
        else:
            rest.append(rank)
        seen.add(owners)
    return tuple(files[rank] for rank in sorted((first + rest)[:SHORTLIST]))


def teams_to_look_up(owners: Sequence[str], config: Config) -> list[str]:
    handles = [owner[1:] for owner in owners if owner.startswith("@")]
    routed = any((team := config.team(name)) and team.label for name in handles)
    names = handles if routed else [*handles, *config.fallback_owner]
    return [name for name in names if "/" in name and not config.team(name)]


def find_owners(
    file: str | None, codeowners: CodeOwners, config: Config, looked_up: Mapping[str, Sequence[str] | None]
) -> Owners:
    """`looked_up` has the members of `teams_to_look_up`, or None where the token may not read them."""
    owners = codeowners.owners(file)
    handles = [owner[1:] for owner in owners if owner.startswith("@")]
    away = {login.casefold() for login in config.away}
    unknown_teams = []

    def members(team: str) -> Sequence[str]:
        listed = config.team(team)
        found = listed.members if listed else looked_up.get(team)
        if not found:
            unknown_teams.append(f"@{team}")
        return found or ()

    def present(logins: Sequence[str]) -> tuple[str, ...]:
        return tuple(login for login in dict.fromkeys(logins) if login.casefold() not in away)[
            :MAX_CANDIDATES
        ]

    def tiers(names: Sequence[str]) -> tuple[tuple[str, ...], ...]:
        in_teams = [login for name in names if "/" in name for login in members(name)]
        return present([name for name in names if "/" not in name]), present(in_teams)

    labels = tuple(team.label for name in handles if (team := config.team(name)) and team.label)
    found = tiers(handles) + (() if labels else tiers(config.fallback_owner))
    return Owners(owners, found, labels, _why_nobody(file, codeowners, owners, unknown_teams))


def _why_nobody(file: str | None, codeowners: CodeOwners, owners: Sequence[str], teams: Sequence[str]) -> str:
    if teams:
        return (
            f"Waits for {', '.join(teams)}: a team cannot be assigned, and its members are not known. "
            "List them, or give the team a label, under `teams` in the config."
        )
    if owners:
        return (
            f"None of {', '.join(owners)} can be assigned. An owner must be a login with access to the "
            "repository who is not away. Fix CODEOWNERS, or set `fallback-owner` in the config."
        )
    if not codeowners.rules:
        return "There is no CODEOWNERS rule. Add a CODEOWNERS file, or set `fallback-owner` in the config."
    if file:
        return f"No CODEOWNERS rule gives {file} an owner. Add one, or set `fallback-owner` in the config."
    return (
        "No file stands out as the place of the fix. Set `fallback-owner` in the config to cover such issues."
    )


def assign(history: History, owners: Owners, load: Mapping[str, int]) -> Assignment:
    if history.snapshot.assignees:
        return Assignment(reason="It already has an assignee.")
    if history.events("unassigned"):
        return Assignment(reason="A person removed its assignee, so nobody is assigned.")
    spelled = {login.casefold(): login for login in load}
    for tier in owners.tiers:
        if assignable := [spelled[login.casefold()] for login in tier if login.casefold() in spelled]:
            assignee = min(assignable, key=load.__getitem__)
            role = "the fallback owner" if tier not in owners.tiers[:2] else "an owner in CODEOWNERS"
            lightest = f", with the fewest open issues of {len(assignable)}" if len(assignable) > 1 else ""
            return Assignment(assignee, owners.team_labels, reason=f"{assignee} is {role}{lightest}.")
    if owners.team_labels:
        return Assignment(labels=owners.team_labels, reason="Routed to the owning team by its label.")
    return Assignment(needs_person=True, reason=owners.why_nobody)

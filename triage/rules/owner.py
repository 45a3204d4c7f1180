"""One owner of the touched code: whoever has lately worked on it, unless they are overloaded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from triage.model.verdicts import LikelyFile
from triage.project.codeowners import CodeOwners
from triage.project.config import Config
from triage.rules.assessment import Owners, Tier
from triage.rules.authorship import Actor
from triage.rules.history import History

MAX_CANDIDATES = 50
SHORTLIST = 10
BY_RANK_ALONE = 5
OVERLOAD = 10  # open issues, beyond twice what the least busy candidate holds
_NAMED = "an owner in CODEOWNERS"
_RECENT = "a maintainer who has lately worked on the likely files"


@dataclass(frozen=True)
class Assignment:
    assignee: str | None = None
    labels: tuple[str, ...] = ()
    needs_person: bool = False
    reason: str = ""


def spread_over_owners(files: Sequence[LikelyFile], codeowners: CodeOwners) -> tuple[LikelyFile, ...]:
    """Keep the best few, then prefer owners and areas not yet shown, so that the model has a real choice."""
    seen: set[object] = set()
    ranks = []
    for rank, file in enumerate(files):
        owners, area = codeowners.owners(file.path), "/".join(file.path.split("/")[:-1][:2])
        ranks.append(
            (
                rank >= BY_RANK_ALONE and (not owners or owners in seen),
                rank >= BY_RANK_ALONE and area in seen,
                rank,
            )
        )
        seen |= {owners, area}
    return tuple(files[rank] for rank in sorted(rank for *_, rank in sorted(ranks)[:SHORTLIST]))


def named_owners(history: History, file: str | None) -> tuple[str, ...]:
    """The teams whose label someone else put on the issue, or else the file's owners."""
    teams = history.project.config.teams.items()
    labelled = [(name, team.label) for name, team in teams if team.label and history.has(team.label)]
    chosen = tuple(
        f"@{name}" for name, label in labelled if history.set_by("labeled", label) is not Actor.THE_ACTION
    )
    return chosen or history.project.codeowners.owners(file)


def teams_to_look_up(named: Sequence[str], config: Config) -> list[str]:
    names = _handles(named) + ([] if _team_labels(named, config) else config.fallback_owner)
    return [name for name in names if "/" in name and not config.team(name)]


def _handles(named: Sequence[str]) -> list[str]:
    return [owner[1:] for owner in named if owner.startswith("@")]


def _team_labels(named: Sequence[str], config: Config) -> tuple[str, ...]:
    return tuple(team.label for name in _handles(named) if (team := config.team(name)) and team.label)


def find_owners(
    history: History,
    file: str | None,
    members: Mapping[str, Sequence[str] | None],
    recent: Sequence[str] = (),
    maintainers: Sequence[str] = (),
) -> Owners:
    """`members` answers `teams_to_look_up`, with None where the token may not read a team.

    `recent` are the recent authors of the likely files, and `maintainers` those of them with write access.
    """
    config, named = history.project.config, named_owners(history, file)
    away = {login.casefold() for login in config.away}
    unknown_teams = []

    def tier(role: str, logins: Sequence[str]) -> Tier:
        return Tier(
            role,
            tuple(login for login in dict.fromkeys(logins) if login.casefold() not in away)[:MAX_CANDIDATES],
        )

    def tiers(role: str, names: Sequence[str]) -> list[Tier]:
        in_teams: list[str] = []
        for name in (name for name in names if "/" in name):
            found = team.members if (team := config.team(name)) else members.get(name)
            in_teams += found or ()
            unknown_teams.extend([] if found else [f"@{name}"])
        return [tier(role, [name for name in names if "/" not in name]), tier(role, in_teams)]

    found, labels = tiers(_NAMED, _handles(named)), _team_labels(named, config)
    authors = tier(_RECENT, maintainers)
    if not labels:
        found += [authors] if unknown_teams or config.assign_suggested else []
        found += tiers("the fallback owner", config.fallback_owner)
    suggested = authors.logins[0] if authors.logins and authors not in found else None
    why_nobody = _why_nobody(file, history.project.codeowners, named, unknown_teams)
    if suggested:
        why_nobody += (
            f" {suggested} has lately worked on the likely files: `assign-suggested: true` assigns them."
        )
    return Owners(
        named, tuple(each for each in found if each.logins), labels, why_nobody, tuple(recent), suggested
    )


def recent_work_matters(owners: Owners) -> bool:
    """Not where one person is named, or a label stands for the team."""
    return lacks_an_owner(owners) or any(len(tier.logins) > 1 for tier in owners.tiers[:1])


def lacks_an_owner(owners: Owners) -> bool:
    return not owners.team_labels and not any(tier.role == _NAMED for tier in owners.tiers)


def _why_nobody(file: str | None, codeowners: CodeOwners, named: Sequence[str], teams: Sequence[str]) -> str:
    if teams:
        return (
            f"Waits for {', '.join(teams)}: a team cannot be assigned, its members are not known, "
            "and no maintainer has lately worked on the likely files. "
            "List the members, or give the team a label, under `teams` in the config."
        )
    if named:
        return (
            f"None of {', '.join(named)} can be assigned. An owner must be a login with access to the "
            "repository who is not away. Fix CODEOWNERS, or set `fallback-owner` in the config."
        )
    if not codeowners.rules:
        return "There is no CODEOWNERS rule. Add a CODEOWNERS file, or set `fallback-owner` in the config."
    if file:
        return f"No CODEOWNERS rule gives {file} an owner. Add one, or set `fallback-owner` in the config."
    return (
        "No file stands out as the place of the fix. Set `fallback-owner` in the config to cover such issues."
    )


def assign(
    history: History, owners: Owners, load: Mapping[str, int], original: History | None = None
) -> Assignment:
    """`original` is the open issue that this one seems to repeat."""
    config = history.project.config
    if history.snapshot.assignees:
        return Assignment(reason="It already has an assignee.")
    if history.events("unassigned"):
        return Assignment(reason="A person removed its assignee, so nobody is assigned.")
    routed = any(team.label and history.has(team.label) for team in config.teams.values())
    labels = () if routed else owners.team_labels
    tiers = list(owners.tiers)
    if original:
        holders = tuple(
            a for a in original.snapshot.assignees if a.casefold() not in map(str.casefold, config.away)
        )
        tiers.insert(
            0, Tier(f"the assignee of #{original.issue.number}, which this seems to repeat", holders)
        )
    spelled = {login.casefold(): login for login in load}
    for tier in tiers:
        if assignable := [spelled[login.casefold()] for login in tier.logins if login.casefold() in spelled]:
            assignee, how = _pick(assignable, owners.recent, load)
            how = how if len(assignable) > 1 and tier.role != _RECENT else ""
            return Assignment(assignee, labels, reason=f"{assignee} is {tier.role}{how}.")
    if owners.team_labels:
        return Assignment(labels=labels, reason="Routed to the owning team by its label.")
    return Assignment(needs_person=True, reason=owners.why_nobody)


def _pick(logins: Sequence[str], recent: Sequence[str], load: Mapping[str, int]) -> tuple[str, str]:
    lightest = min(logins, key=load.__getitem__)
    with_room = {login.casefold(): login for login in logins if load[login] < 2 * load[lightest] + OVERLOAD}
    for author in map(str.casefold, recent):
        if author in with_room:
            return with_room[author], ", and has lately worked on the likely files"
    return lightest, f", with the fewest open issues of {len(logins)}"

"""Chooses one owner of the touched code: whoever has lately worked on it, unless they are overloaded."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from triage.model.issues import IssueType
from triage.model.verdicts import LikelyFile
from triage.project.codeowners import CodeOwners
from triage.project.config import Config
from triage.rules.assessment import Candidates, Owners
from triage.rules.authorship import STAMP_LAG, Actor
from triage.rules.history import History
from triage.rules.writes import Assign, Unassign, Write

MAX_CANDIDATES = 50
SHORTLIST = 10
BY_RANK_ALONE = 5
OVERLOAD = 10  # open issues, beyond twice what the least busy candidate holds
_NAMED = "an owner in CODEOWNERS"
_RECENT = "a maintainer who has lately worked on the likely files"

TeamMembers = Mapping[str, Sequence[str] | None]  # None where the token may not read a team


@dataclass(frozen=True, kw_only=True)
class OwnerChoice:
    assignee: str | None = None
    replaces: tuple[str, ...] = ()  # whom the action assigned in the repository that it came from
    labels: tuple[str, ...] = ()  # of the owning teams
    needs_person: bool = False
    reason: str = ""

    @property
    def writes(self) -> list[Write]:
        return [Assign(self.assignee), *map(Unassign, self.replaces)] if self.assignee else []


def spread_over_owners(files: Sequence[LikelyFile], codeowners: CodeOwners) -> tuple[LikelyFile, ...]:
    """Returns the files to show the model: the best few, then those of owners and areas not yet shown."""
    seen: set[object] = set()
    sort_keys = []
    for rank, file in enumerate(files):
        owners, area = codeowners.owners(file.path), "/".join(file.path.split("/")[:-1][:2])
        repeats_owner = rank >= BY_RANK_ALONE and (not owners or owners in seen)
        repeats_area = rank >= BY_RANK_ALONE and area in seen
        sort_keys.append((repeats_owner, repeats_area, rank))
        seen |= {owners, area}
    chosen = sorted(rank for _, _, rank in sorted(sort_keys)[:SHORTLIST])
    return tuple(files[rank] for rank in chosen)


def named_owners(history: History, file: str | None) -> tuple[str, ...]:
    """Returns the teams whose label someone else put on the issue, or else the file's owners."""
    by_label = tuple(
        f"@{name}"
        for name, team in history.project.config.teams.items()
        if team.label
        and history.has(team.label)
        and history.set_by("labeled", team.label) is not Actor.THE_ACTION
    )
    return by_label or history.project.codeowners.owners(file)


def teams_to_look_up(named: Sequence[str], config: Config) -> list[str]:
    """Returns the teams whose members matter, and that the config does not list."""
    handles = _handles(named)
    if not _team_labels(named, config):
        handles += config.fallback_owner
    return [name for name in handles if "/" in name and not config.team(name)]


def _handles(named: Sequence[str]) -> list[str]:
    """Returns the logins and teams among CODEOWNERS' owners, which leaves out e-mail addresses."""
    return [owner[1:] for owner in named if owner.startswith("@")]


def _team_labels(named: Sequence[str], config: Config) -> tuple[str, ...]:
    return tuple(team.label for name in _handles(named) if (team := config.team(name)) and team.label)


def _candidates(role: str, logins: Iterable[str], config: Config) -> Candidates:
    away = {login.casefold() for login in config.away}
    present = [login for login in dict.fromkeys(logins) if login.casefold() not in away]
    return Candidates(role, tuple(present[:MAX_CANDIDATES]))


def _people_then_teams(
    role: str, handles: Sequence[str], members: TeamMembers, config: Config
) -> tuple[list[Candidates], list[str]]:
    """Returns the named people, then the teams' members; and apart, the teams with no known members."""
    in_teams: list[str] = []
    unknown_teams = []
    for name in (handle for handle in handles if "/" in handle):
        team = config.team(name)
        if found := team.members if team else members.get(name):
            in_teams += found
        else:
            unknown_teams.append(f"@{name}")
    people = [handle for handle in handles if "/" not in handle]
    return [_candidates(role, people, config), _candidates(role, in_teams, config)], unknown_teams


def find_owners(
    history: History,
    file: str | None,
    members: TeamMembers,
    recent: Sequence[str] = (),
    recent_maintainers: Sequence[str] = (),
) -> Owners:
    """Returns who could take the issue, in order of preference.

    `members` answers `teams_to_look_up`. `recent` are the recent authors of the likely files.
    """
    config, named = history.project.config, named_owners(history, file)
    groups, unknown_teams = _people_then_teams(_NAMED, _handles(named), members, config)
    team_labels = _team_labels(named, config)
    authors = _candidates(_RECENT, recent_maintainers, config)
    if not team_labels:
        if unknown_teams or (config.assign_suggested and file):
            groups.append(authors)
        fallback, more_teams = _people_then_teams(
            "the fallback owner", config.fallback_owner, members, config
        )
        groups += fallback
        unknown_teams += more_teams
    suggested = authors.logins[0] if file and authors.logins and authors not in groups else None
    why_nobody = _why_nobody(file, history.project.codeowners, named, unknown_teams)
    if suggested:
        why_nobody += (
            f" {suggested} has lately worked on the likely files: `assign-suggested: true` assigns them."
        )
    return Owners(
        named=named,
        candidates=tuple(group for group in groups if group.logins),
        team_labels=team_labels,
        why_nobody=why_nobody,
        recent=tuple(recent),
        suggested=suggested,
    )


def recent_work_matters(owners: Owners) -> bool:
    """Returns whether commits could decide: not where one person is named, or a label stands for the team."""
    return lacks_an_owner(owners) or any(len(group.logins) > 1 for group in owners.candidates[:1])


def lacks_an_owner(owners: Owners) -> bool:
    return not owners.team_labels and not any(group.role == _NAMED for group in owners.candidates)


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


def has_an_owner(history: History) -> bool:
    """Returns whether it has an assignee, other than one whom the action chose before a transfer."""
    moved_at, assignees = history.transferred_at, history.snapshot.assignees
    if not (assignees and moved_at):
        return bool(assignees)
    is_ours = all(history.set_by("assigned", login) is Actor.THE_ACTION for login in assignees)
    return not is_ours or any(event.at > moved_at for event in history.events("assigned"))


def may_be_own_task(history: History, kind: IssueType) -> bool:
    """Returns whether it is its author's own task if they are a maintainer: work, not a fault or a question.

    A config that lists what to assign has asked for tasks to be assigned like any other issue.
    """
    has_other_type = bool(history.typed_by) and not history.type  # such as `kind/cleanup`, or Task
    return (kind in ("feature", "docs") or has_other_type) and history.project.config.assignment is True


def choose_owner(
    history: History,
    owners: Owners,
    load: Mapping[str, int],
    original: History | None = None,
    kind: IssueType | None = None,
) -> OwnerChoice:
    """Picks the assignee. `load` lists who can be assigned; `original` is what this one repeats.

    Given the issue's `kind`, a maintainer's own task goes to its author or to nobody.
    """
    config = history.project.config
    if has_an_owner(history):
        return OwnerChoice(reason="It already has an assignee.")
    moved_at = history.transferred_at  # a transfer drops those who have no access here
    if any(not moved_at or event.at > moved_at + STAMP_LAG for event in history.events("unassigned")):
        return OwnerChoice(reason="A person removed its assignee, so nobody is assigned.")
    is_routed = any(map(history.has, config.team_labels))
    labels = () if is_routed else owners.team_labels
    groups = list(owners.candidates)
    if original:
        role = f"the assignee of #{original.issue.number}, which this seems to repeat"
        groups.insert(0, _candidates(role, original.snapshot.assignees, config))
    spelled = {login.casefold(): login for login in load}
    is_own_task = kind is not None and history.is_a_maintainers_own and may_be_own_task(history, kind)
    if is_own_task:
        spelled = {key: login for key, login in spelled.items() if login == history.issue.author}
    for group in groups:
        assignable = [spelled[login.casefold()] for login in group.logins if login.casefold() in spelled]
        if assignable:
            assignee, how = _pick(assignable, owners.recent, load)
            if assignee in history.snapshot.assignees:
                return OwnerChoice(labels=labels, reason="Its assignee is the owner here too.")
            if len(assignable) == 1 or group.role == _RECENT:
                how = ""
            return OwnerChoice(
                assignee=assignee,
                replaces=history.snapshot.assignees,
                labels=labels,
                reason=f"{assignee} is {group.role}{how}.",
            )
    if owners.team_labels:
        return OwnerChoice(labels=labels, reason="Routed to the owning team by its label.")
    if is_own_task:
        return OwnerChoice(reason="It is a maintainer's own task, so nobody else is assigned.")
    return OwnerChoice(needs_person=True, reason=owners.why_nobody)


def _pick(logins: Sequence[str], recent: Sequence[str], load: Mapping[str, int]) -> tuple[str, str]:
    """Returns the most recent author who is not overloaded, or else the least busy; and which it was."""
    least_busy = min(logins, key=lambda login: load[login])
    with_room = {login.casefold(): login for login in logins if load[login] < 2 * load[least_busy] + OVERLOAD}
    for author in map(str.casefold, recent):
        if author in with_room:
            return with_room[author], ", and has lately worked on the likely files"
    return least_busy, f", and the least busy of the {len(logins)}"

"""All that was learned about an issue before the decision."""

from __future__ import annotations

from dataclasses import dataclass, field

from triage.model.verdicts import Comparison, Evidence, IssueText, Verdict


@dataclass(frozen=True, slots=True)
class Tier:
    role: str  # why these people, such as "the fallback owner"
    logins: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Owners:
    """Who could take an issue."""

    named: tuple[str, ...] = ()  # as CODEOWNERS spells them
    tiers: tuple[Tier, ...] = ()  # the first with someone who can be assigned decides
    team_labels: tuple[str, ...] = ()
    why_nobody: str = ""
    recent: tuple[str, ...] = ()  # who has lately worked on the likely files, most first
    suggested: str | None = None

    @property
    def logins(self) -> list[str]:
        return list(dict.fromkeys(login for tier in self.tiers for login in tier.logins))


@dataclass(frozen=True, slots=True)
class Assessment:
    """All that was learned about an issue. It can be saved, and decided on later."""

    report: IssueText  # as it was read
    evidence: Evidence = field(default_factory=Evidence)
    verdict: Verdict | None = None
    comparison: Comparison | None = None
    owners: Owners | None = None
    refusal: str | None = None  # why it goes to a person without a full verdict

    @property
    def duplicate_chance(self) -> float:
        return self.comparison.opinion.chance if self.comparison else 0.0

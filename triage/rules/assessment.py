"""All that was learned about an issue before the decision."""

from dataclasses import dataclass, field

from triage.model.verdicts import Comparison, Evidence, IssueText, Verdict


@dataclass(frozen=True, slots=True)
class Candidates:
    """People who could be assigned for the same reason."""

    role: str  # such as "the fallback owner"
    logins: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Owners:
    """Who could take an issue."""

    named: tuple[str, ...] = ()  # as CODEOWNERS spells them
    candidates: tuple[Candidates, ...] = ()  # the first with someone who can be assigned decides
    team_labels: tuple[str, ...] = ()
    why_nobody: str = ""
    recent: tuple[str, ...] = ()  # who has lately worked on the likely files, most first
    suggested: str | None = None

    @property
    def logins(self) -> list[str]:
        return list(dict.fromkeys(login for group in self.candidates for login in group.logins))


@dataclass(frozen=True, slots=True)
class Assessment:
    """The evidence on an issue, and what the judge made of it. The phases fill it in."""

    text: IssueText  # as the judge read it
    evidence: Evidence = field(default_factory=Evidence)
    verdict: Verdict | None = None
    comparison: Comparison | None = None
    owners: Owners | None = None
    refusal: str | None = None  # why it goes to a person without a full verdict

    @property
    def is_bookkeeping(self) -> bool:
        """Whether an app or a maintainer opened it as a list that they keep, and not as a report."""
        return bool(self.text.author_role and self.verdict and self.verdict.is_bookkeeping)

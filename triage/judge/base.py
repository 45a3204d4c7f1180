"""What a judge is given, and what it must answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from triage.model.verdicts import Evidence, IssueText, SecondOpinion, Verdict
from triage.run.waiting import Waiting
from triage.search.issues.habits import Habits

EXCERPTS = 5


@dataclass(frozen=True)
class Case:
    report: IssueText
    evidence: Evidence
    excerpts: tuple[IssueText, ...] = ()  # of the first similar issues
    habits: Habits | None = None  # gathered for the local judge, in place of excerpts


class Judge(Protocol):
    def judge(self, case: Case) -> Waiting[Verdict]: ...

    def compare(self, case: Case, suspects: Sequence[IssueText]) -> Waiting[SecondOpinion]: ...

    def is_at_fault(self, case: Case, fault: Exception) -> Waiting[bool]:
        """Whether this issue is the cause of the fault, and not the service."""

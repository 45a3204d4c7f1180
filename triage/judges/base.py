"""What a judge is given, and what it must answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from triage.core.models import DuplicateVerdict, Evidence, Report, Verdict
from triage.core.waiting import Waiting
from triage.evidence.issues.habits import Habits

EXCERPTS = 5


@dataclass(frozen=True)
class Case:
    report: Report
    evidence: Evidence
    excerpts: tuple[Report, ...] = ()  # of the first similar issues
    habits: Habits | None = None  # gathered for the local judge, in place of excerpts


class Judge(Protocol):
    def judge(self, case: Case) -> Waiting[Verdict]: ...

    def compare(self, case: Case, suspects: Sequence[Report]) -> Waiting[DuplicateVerdict]: ...

    def is_at_fault(self, case: Case, fault: Exception) -> Waiting[bool]:
        """Whether this issue is the cause of the fault, and not the service."""

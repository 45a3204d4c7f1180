"""What a judge is given, and what it must answer."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from triage.core.models import Evidence, Issue, Opinion, Usage, Verdict

if TYPE_CHECKING:
    from triage.evidence.issues.index import IssueIndex
    from triage.evidence.issues.similar import Neighbours


@dataclass(frozen=True)
class Case:
    issue: Issue
    evidence: Evidence
    neighbours: Neighbours
    index: IssueIndex


class Judge(Protocol):
    """Each call adds what it spent to `usage`, also when it fails."""

    async def judge(self, case: Case, usage: Usage) -> Verdict: ...

    async def compare(self, case: Case, original: Issue, usage: Usage) -> Opinion: ...

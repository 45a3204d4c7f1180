"""What a judge is given, and what it must answer."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from triage.core.models import DuplicateVerdict, Evidence, Issue, Report, Verdict
from triage.core.waiting import Waiting
from triage.evidence.issues.habits import Habits


@dataclass(frozen=True)
class Case:
    issue: Issue
    evidence: Evidence
    own_words: Mapping[int, str]  # of the issue and of the similar ones, by number
    habits: Habits | None = None  # gathered only for the local judge

    @property
    def report(self) -> Report:
        return Report(self.issue, self.own_words[self.issue.number])


class Judge(Protocol):
    def judge(self, case: Case) -> Waiting[Verdict]: ...

    def compare(self, case: Case, original: Report) -> Waiting[DuplicateVerdict]: ...

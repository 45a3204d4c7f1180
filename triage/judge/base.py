"""What a judge is given, and what it must answer."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from triage.model.verdicts import Evidence, IssueText, SecondOpinion, Verdict
from triage.search.issues.habits import Habits

EXCERPTS = 5


@dataclass(frozen=True)
class Case:
    """An issue with its evidence."""

    text: IssueText
    evidence: Evidence
    excerpts: tuple[IssueText, ...] = ()  # of the first similar issues
    habits: Habits | None = None  # gathered for the local judge, in place of excerpts


class Judge(Protocol):
    def judge(self, case: Case) -> Verdict:
        """Returns the issue's type, priority, file and suspected originals."""

    def compare(self, case: Case, suspects: Sequence[IssueText]) -> SecondOpinion:
        """Returns which suspect comes nearest, and how near."""

    def is_at_fault(self, case: Case, fault: Exception) -> bool:
        """Returns whether this issue's text causes the fault, and not the service."""

    def ask_all(self, questions: Iterable[Callable[[], None]]) -> None:
        """Runs functions that call the methods above, as many at once as this judge allows.

        Each is taken from `questions` only when there is room for it.
        """

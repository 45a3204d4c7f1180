"""The local judge: no key and no network. It quotes nothing, so it can neither say p0 nor close."""

from collections.abc import Callable, Iterable, Sequence

from triage.judge.base import Case
from triage.judge.local.guess import guess_priority, guess_type
from triage.model.verdicts import IssueText, SecondOpinion, Verdict
from triage.search.issues.embedding import Embedder

WORTH_COMPARING = 0.6  # likeness
_CAVEAT = "That is only how alike the texts are. A related task can score as high."


class LocalJudge:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    def judge(self, case: Case) -> Verdict:
        assert case.habits
        kind, confidence = guess_type(case.text.issue, case.habits, self._embedder)
        similar, files = case.evidence.similar, case.evidence.files
        return Verdict(
            type=kind,
            priority=guess_priority(case.text.issue, kind),
            confidence=round(confidence, 3),
            why="Guessed without Claude, from its wording and from how earlier issues were labelled.",
            file=files[0].path if files else None,
            suspects=tuple(best.issue.number for best in similar[:1] if best.score > WORTH_COMPARING),
        )

    def compare(self, case: Case, suspects: Sequence[IssueText]) -> SecondOpinion:
        likeness = round(case.evidence.similar[0].score, 3)
        return SecondOpinion(suspects[0].issue.number, "same", likeness, _CAVEAT)

    def is_at_fault(self, case: Case, fault: Exception) -> bool:
        return False

    def ask_all(self, questions: Iterable[Callable[[], None]]) -> None:
        for ask in questions:
            ask()

"""The local judge: no key and no network. It quotes nothing, so it can neither say p0 nor close."""

from triage.core.models import DuplicateVerdict, Report, Verdict
from triage.core.waiting import Waiting
from triage.evidence.issues.embedding import Embedder
from triage.judges.base import Case
from triage.judges.local.guess import guess_priority, guess_type

WORTH_COMPARING = 0.6  # likeness


class LocalJudge:
    """It answers at once, so its generators yield nothing."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder

    def judge(self, case: Case) -> Waiting[Verdict]:
        yield from ()
        assert case.habits
        kind, confidence = guess_type(case.issue, case.habits, self._embedder)
        similar, files = case.evidence.similar, case.evidence.files
        return Verdict(
            kind,
            guess_priority(case.issue, kind),
            round(confidence, 3),
            "Judged locally, from its wording and from how earlier issues were labelled.",
            file=files[0].path if files else None,
            suspect=similar[0].issue.number if similar and similar[0].score > WORTH_COMPARING else None,
        )

    def compare(self, case: Case, original: Report) -> Waiting[DuplicateVerdict]:
        yield from ()
        return DuplicateVerdict(
            True,
            round(case.evidence.similar[0].score, 3),
            "That is likeness alone: a sibling task scores as high.",
        )

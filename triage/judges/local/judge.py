"""The local judge: no key and no network. It quotes nothing, so it can neither say p0 nor close."""

from triage.core.labels import Vocabulary
from triage.core.models import Issue, Opinion, Usage, Verdict
from triage.evidence.issues.embedding import Embedder
from triage.evidence.issues.habits import find_habits
from triage.judges.base import Case
from triage.judges.local.guess import guess_priority, guess_type

WORTH_COMPARING = 0.6  # likeness


class LocalJudge:
    def __init__(self, embedder: Embedder, labels: Vocabulary) -> None:
        self._embedder = embedder
        self._type_of = labels.type_of

    async def judge(self, case: Case, usage: Usage) -> Verdict:
        habits = find_habits(case.index, self._embedder, case.issue, case.neighbours.alike, self._type_of)
        kind, confidence = guess_type(case.issue, habits, self._embedder)
        similar, files = case.evidence.similar, case.evidence.files
        return Verdict(
            kind,
            guess_priority(case.issue, kind),
            round(confidence, 3),
            "Judged locally, from its wording and from how earlier issues were labelled.",
            file=files[0].path if files else None,
            suspect=similar[0].issue.number if similar and similar[0].score > WORTH_COMPARING else None,
        )

    async def compare(self, case: Case, original: Issue, usage: Usage) -> Opinion:
        return Opinion(
            True,
            round(case.evidence.similar[0].score, 3),
            "That is likeness alone: a sibling task scores as high.",
        )

"""What the labels without a role are for: a part of the project, or a request to the reporter."""

from typing import Literal

from triage.core.labels import words
from triage.core.labels.names import split
from triage.core.labels.words import words_of

Request = Literal["reproducer", "details"]


def is_topic(label: str) -> bool:
    """Whether it says what an issue is about, and not how its handling is going."""
    name = split(label)
    if name.family in words.AREA_FAMILIES:
        return True
    said = words_of(label)
    is_version = all(word.isdecimal() or word in ("v", "x") for word in words_of(name.value))
    return not (is_version or name.family in words.PROCESS_FAMILIES or words.PROCESS.intersection(said))


def asks_for(label: str) -> Request | None:
    said = set(words_of(label))
    if not said & words.ASKING or said & {"no", "not"}:
        return None
    return "reproducer" if said & words.REPRODUCER else "details" if said & words.DETAILS else None

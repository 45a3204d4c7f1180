"""What the labels without a role are for: a part of the project, or a request to the reporter."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from triage.model.repository import Label
from triage.project.labels import words
from triage.project.labels.names import NUMBERED, split
from triage.project.labels.words import words_of

Request = Literal["reproducer", "details"]


def topics_among(labels: Sequence[Label]) -> set[str]:
    """Those that say what an issue is about, and not how its handling is going."""
    families = defaultdict(list)
    for label in labels:
        families[split(label.name).family].append(label)
    found = set()
    for family, members in families.items():
        topics = [x.name for x in members if family in words.AREA_FAMILIES or _is_topic(x)]
        # Beside `design: accepted` and `design: needed`, any other member is a stage too.
        if family in ("", NUMBERED) or 2 * len(topics) > len(members):
            found.update(topics)
    return found


def _is_topic(label: Label) -> bool:
    name, said, described = split(label.name), words_of(label.name), set(words_of(label.description))
    if name.family.endswith("bot") or (
        described & {"pr", "prs", "pull"} and not described & {"issue", "issues"}
    ):
        return False
    is_version = all(word.isdecimal() or word in ("v", "x") for word in words_of(name.value))
    return not (is_version or name.family in words.PROCESS_FAMILIES or words.PROCESS.intersection(said))


def asks_for(label: str) -> Request | None:
    said = set(words_of(label))
    if not said & words.ASKING or said & {"no", "not"}:
        return None
    return "reproducer" if said & words.REPRODUCER else "details" if said & words.DETAILS else None

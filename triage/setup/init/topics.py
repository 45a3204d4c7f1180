"""Tells from its English words whether a label without a role names a topic."""

from collections import defaultdict
from collections.abc import Sequence

from triage.model.repository import Label
from triage.project.labels import words
from triage.project.labels.names import NUMBERED, split
from triage.project.labels.words import words_of


def topics_among(labels: Sequence[Label]) -> set[str]:
    """Returns the names of the labels that say what an issue is about, and not how its handling is going."""
    families = defaultdict(list)
    for label in labels:
        families[split(label.name).family].append(label)
    found = set()
    for family, members in families.items():
        topics = [label.name for label in members if family in words.AREA_FAMILIES or _is_topic(label)]
        # Beside `design: accepted` and `design: needed`, any other member is a stage of handling too.
        mostly_topics = len(topics) > len(members) / 2
        if family in ("", NUMBERED) or mostly_topics:
            found.update(topics)
    return found


def _is_topic(label: Label) -> bool:
    """Returns False for a label about a bot, pull requests, a version or a stage of handling."""
    name = split(label.name)
    if name.family.endswith("bot") or name.family in words.PROCESS_FAMILIES:
        return False
    description = set(words_of(label.description))
    if description & {"pr", "prs", "pull"} and not description & {"issue", "issues"}:
        return False
    is_version = all(word.isdecimal() or word in ("v", "x") for word in words_of(name.value))
    return not is_version and words.PROCESS.isdisjoint(words_of(label.name))

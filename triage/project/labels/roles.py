"""What the action needs labels for, and how a label looks when the action creates it."""

from typing import NamedTuple

from triage.model.repository import Label

LOW_CONFIDENCE = "low-confidence"
NEEDS_TRIAGE = "needs-triage"
MARK = "auto-triaged"
OTHER_PRIORITY = "priority"  # a level that is none of ours, such as P4


class Look(NamedTuple):
    colour: str
    description: str


ROLES = {
    "bug": Look("d73a4a", "Something does not work as it should"),
    "feature": Look("a2eeef", "A new or better capability"),
    "docs": Look("0075ca", "Missing, wrong or unclear documentation"),
    "question": Look("d876e3", "Asks how something works"),
    "support": Look("c5def5", "Trouble with the reporter's own setup"),
    "spam": Look("666666", "Not about this project"),
    "p0": Look("b60205", "A regression that affects production, with a reproducer"),
    "p1": Look("d93f0b", "Broken, with no workaround"),
    "p2": Look("fbca04", "Has a workaround, or is a wanted feature"),
    "p3": Look("0e8a16", "Minor"),
    LOW_CONFIDENCE: Look("fef2c0", "The automatic triage is unsure: please check it"),
    NEEDS_TRIAGE: Look("e99695", "Waits for a maintainer to take a look"),
    MARK: Look("ededed", "Handled by issue-triage-action. Keep this label"),
}
OTHER_LOOK = Look("bfd4f2", "Added by issue-triage-action")


def is_ours(label: Label) -> bool:
    """Whether the action created it, perhaps as the twin of a label that it did not know."""
    return label.name in ROLES and label.description == ROLES[label.name].description

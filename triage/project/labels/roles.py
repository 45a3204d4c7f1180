"""The roles that the action needs a label for, each with the style of the label that it would create."""

from typing import NamedTuple

from triage.model.repository import Label

LOW_CONFIDENCE = "low-confidence"
NEEDS_TRIAGE = "needs-triage"
MARK = "auto-triaged"  # shows that the action has handled an issue
POSSIBLE_P0 = "possible-p0"
DATA_LOSS = "possible-data-loss"
VULNERABILITY = "needs-urgent-review"  # the name does not say so, since anybody can search for a label
WITHDRAWN = "possibly-withdrawn"
# No project has labels of its own for these.
OWN_ROLES = (MARK, POSSIBLE_P0, DATA_LOSS, VULNERABILITY, WITHDRAWN)
# These ask for a maintainer, and come off when one responds.
FLAGS = (LOW_CONFIDENCE, NEEDS_TRIAGE, POSSIBLE_P0, DATA_LOSS, VULNERABILITY, WITHDRAWN)
OTHER_PRIORITY = "priority"  # a level that is none of ours, such as P4


class LabelStyle(NamedTuple):
    """What a label is created with, beside its name."""

    colour: str
    description: str


ROLES = {
    "bug": LabelStyle("d73a4a", "Something does not work as it should"),
    "feature": LabelStyle("a2eeef", "A new or better capability"),
    "docs": LabelStyle("0075ca", "Missing, wrong or unclear documentation"),
    "question": LabelStyle("d876e3", "Asks how something works"),
    "support": LabelStyle("c5def5", "Trouble with the reporter's own setup"),
    "spam": LabelStyle("666666", "Not about this project"),
    "p0": LabelStyle("b60205", "A regression that affects production, with a reproducer"),
    "p1": LabelStyle("d93f0b", "Broken, with no workaround"),
    "p2": LabelStyle("fbca04", "Has a workaround, or is a wanted feature"),
    "p3": LabelStyle("0e8a16", "Minor"),
    LOW_CONFIDENCE: LabelStyle("fef2c0", "The automatic triage is unsure: please check it"),
    NEEDS_TRIAGE: LabelStyle("e99695", "Waits for a maintainer to take a look"),
    POSSIBLE_P0: LabelStyle("b60205", "Production is said to be hit, and no maintainer has responded"),
    DATA_LOSS: LabelStyle("b60205", "Data is said to be lost, and no maintainer has responded"),
    VULNERABILITY: LabelStyle("b60205", "Waits for a maintainer, urgently"),
    WITHDRAWN: LabelStyle("cfd3d7", "The reporter seems to have withdrawn it"),
    MARK: LabelStyle("ededed", "Handled by issue-triage-action. Keep this label"),
}
OTHER_STYLE = LabelStyle("bfd4f2", "Added by issue-triage-action")


def is_ours(label: Label) -> bool:
    """Returns whether the action created the label under a role's own name, and not in a project's style."""
    return label.name in ROLES and label.description == ROLES[label.name].description


def has_our_description(label: Label) -> bool:
    """Returns whether the action created the label, under any name."""
    return any(label.description == style.description for style in ROLES.values())


def describes_the_mark(description: str) -> bool:
    """Returns whether a description is the mark's, which it keeps when someone renames the label."""
    return description.startswith(ROLES[MARK].description.partition(".")[0])

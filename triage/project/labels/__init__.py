"""Finds the repository's own label for each role, such as `kind/bug` for `bug`.

A role is something that the action needs a label for: a type, a priority or a status (see `roles`).
`discovery` finds the labels from their names and descriptions, and `vocabulary` lays the config over that.
Where two labels could be meant, neither is written.
"""

from triage.project.labels.roles import (
    DATA_LOSS,
    FLAGS,
    LOW_CONFIDENCE,
    MARK,
    NEEDS_TRIAGE,
    OWN_ROLES,
    POSSIBLE_P0,
    ROLES,
    VULNERABILITY,
    WITHDRAWN,
    describes_the_mark,
    has_our_description,
)
from triage.project.labels.vocabulary import Vocabulary

__all__ = [
    "DATA_LOSS",
    "FLAGS",
    "LOW_CONFIDENCE",
    "MARK",
    "NEEDS_TRIAGE",
    "OWN_ROLES",
    "POSSIBLE_P0",
    "ROLES",
    "VULNERABILITY",
    "WITHDRAWN",
    "Vocabulary",
    "describes_the_mark",
    "has_our_description",
]

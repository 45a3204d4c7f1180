"""A decision of the action's, and what people have made of it."""

from dataclasses import dataclass
from typing import Literal

DecisionKind = Literal[
    "type", "priority", "extra labels", "team label", "owner", "close", "left open", "pointer"
]


@dataclass(frozen=True, slots=True)
class Review:
    number: int
    title: str
    kind: DecisionKind
    decided: tuple[str, ...]
    now: tuple[str, ...]  # with people's changes
    changed: bool | None  # None for a pointer that nobody has ruled on
    by_form: bool = False  # the action let the form's choice stand

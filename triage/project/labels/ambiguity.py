"""The reasons why no label can be written for a role, each with its message."""

import json
from collections.abc import Sequence
from typing import NamedTuple


class Ambiguity(NamedTuple):
    """The labels that are in the way, and a message that says how to settle it in the config."""

    labels: Sequence[str]
    message: str


def tie(role: str, names: Sequence[str]) -> Ambiguity:
    listed = " or ".join(f"`{name}`" for name in names[:5])
    outcome = "neither is applied" if len(names) == 2 else "none is applied"
    return Ambiguity(names, f"{listed} could mean {role}, so {outcome}. {_advice(role, example=names[0])}")


def archived(role: str, names: Sequence[str]) -> Ambiguity:
    return _unusable(role, names, "is archived")


def unclear_family(role: str, names: Sequence[str]) -> Ambiguity:
    return _unusable(role, sorted(names), f"is of a family with no clear label for {role}")


def has_other_role(role: str, name: str, other_role: str) -> Ambiguity:
    return _unusable(role, [name], f"already means {other_role}")


def _unusable(role: str, names: Sequence[str], problem: str) -> Ambiguity:
    return Ambiguity(names, f"`{names[0]}` {problem}, so none is applied. {_advice(role, example='LABEL')}")


def _advice(role: str, example: str) -> str:
    return f"Choose one in the config: `labels: {{{role}: {json.dumps(example, ensure_ascii=False)}}}`."

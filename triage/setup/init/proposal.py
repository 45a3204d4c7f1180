"""The config that `init` proposes, before it is written out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class ProposedRole:
    """A role, such as `bug` or `p1`, and the label to write for it."""

    name: str
    label: str | None  # None where it is unclear
    exists: bool = False  # the repository has the label
    candidates: Sequence[str] = ()  # where it is unclear, the labels that might be meant


@dataclass(frozen=True)
class ProposedExtraLabel:
    """An entry for `extra-labels`."""

    name: str  # a label, or a pattern
    uses: int
    description: str = ""


@dataclass(frozen=True, kw_only=True)
class ProposedConfig:
    """All that `init` has found out about a repository."""

    issues_read: int
    roles: Sequence[ProposedRole]
    native_types: Mapping[str, str]  # the issue type for each role
    native_priority: Mapping[str, str]  # the Priority field's option for each role
    extra_labels: Sequence[ProposedExtraLabel]
    teams: Mapping[str, Sequence[str]]  # each team in CODEOWNERS, with the members that could be read
    has_owners: bool  # CODEOWNERS has a rule
    robots: Sequence[str]
    replies: Mapping[str, str | None]  # each kind of reply, with its label

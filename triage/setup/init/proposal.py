"""The config that `init` proposes, before it is written out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Role:
    name: str
    label: str | None  # None where it is unclear
    exists: bool = False
    suspects: Sequence[str] = ()


@dataclass(frozen=True)
class Topic:
    name: str  # a label, or a pattern
    uses: int
    description: str = ""


@dataclass(frozen=True)
class ProposedConfig:
    issues_read: int
    roles: Sequence[Role]
    native_types: Mapping[str, str]
    native_priority: Mapping[str, str]
    topics: Sequence[Topic]
    teams: Mapping[str, Sequence[str]]
    has_owners: bool
    robots: Sequence[str]
    replies: Mapping[str, str | None]  # each kind of reply, with its label

"""The shared config that `extends` names: where it is, and how a repository's own keys go over it."""

import re
from typing import Any, NamedTuple

from triage.project.safe_yaml import plain_key

DEFAULT_PATH = ".github/triage.yml"

_ADDRESS = re.compile(r"([\w.-]{1,100}/[\w.-]{1,100})(?::(?:\.?/)?([\w./-]{1,200}))?", re.ASCII)


class SharedFile(NamedTuple):
    """A file on the default branch of another repository."""

    repo: str
    path: str

    @classmethod
    def parse(cls, address: str) -> "SharedFile":
        found = _ADDRESS.fullmatch(address.strip())
        if not found:
            raise ValueError("expected OWNER/REPO or OWNER/REPO:PATH, with no URL and no branch")
        return cls(repo=found[1], path=found[2] or DEFAULT_PATH)

    def __str__(self) -> str:
        return f"{self.repo}:{self.path}"


def merge(shared: dict[Any, Any], own: dict[Any, Any]) -> dict[str, Any]:
    """Returns the keys of both files, where `own` wins. Two sections are merged entry by entry."""
    merged = {plain_key(str(key)): value for key, value in shared.items()}
    for key, value in own.items():
        name = plain_key(str(key))
        merged[name] = _merge_value(merged.get(name), value)
    return merged


def _merge_value(shared: Any, own: Any) -> Any:
    if not isinstance(shared, dict):
        return own
    if own is None:  # a section whose lines are all commented out
        return shared
    if not isinstance(own, dict) or not own:
        return own
    replaced = set(map(_entry_name, own))
    return {key: value for key, value in shared.items() if _entry_name(key) not in replaced} | own


def _entry_name(key: object) -> str:
    return plain_key(str(key)).removeprefix("@")

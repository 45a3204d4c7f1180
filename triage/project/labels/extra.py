"""Expands the patterns in `extra-labels`."""

import re
from collections.abc import Callable, Container, Mapping
from fnmatch import translate

from triage.model.repository import Label


def expand(
    wanted: Mapping[str, str], existing: Mapping[str, Label], may_match: Callable[[str], bool]
) -> dict[str, str]:
    """Returns each extra label's description: first those that are named, then each pattern's matches.

    `existing` is keyed by case-folded name. A pattern adds only the labels that `may_match` accepts.
    """
    patterns = [name for name in wanted if is_pattern(name, existing)]
    found: dict[str, tuple[str, str]] = {}
    for name, text in wanted.items():
        if name not in patterns:
            label = existing.get(name.casefold(), Label(name))
            found.setdefault(name.casefold(), (label.name, text or label.description))
    for pattern in patterns:
        for key in sorted(filter(matcher(pattern), existing)):
            label = existing[key]
            if may_match(label.name):
                found.setdefault(key, (label.name, wanted[pattern] or label.description))
    return dict(found.values())


def is_pattern(name: str, existing: Container[str]) -> bool:
    """Returns whether the name has a `*` and is not itself among the `existing` case-folded names."""
    return "*" in name and name.casefold() not in existing


def matcher(pattern: str) -> Callable[[str], bool]:
    """Returns a test of whether a label's name fits the pattern, in any case."""
    # Only `*` is special: `[Area] *` and `why?` are names that labels have.
    compiled = re.compile(translate(re.sub(r"[\[?]", r"[\g<0>]", pattern.casefold())))
    return lambda name: bool(compiled.match(name.casefold()))

"""Expands the patterns in `extra-labels`."""

import re
from collections.abc import Callable, Container, Mapping
from fnmatch import translate

from triage.model.repository import Label


def expand(
    wanted: Mapping[str, str], existing: Mapping[str, Label], fits: Callable[[str], bool]
) -> dict[str, str]:
    """Names with their descriptions: first those written out, then each pattern's matches that `fits`."""
    patterns = [name for name in wanted if is_pattern(name, existing)]
    found: dict[str, tuple[str, str]] = {}
    for name, text in wanted.items():
        if name not in patterns:
            label = existing.get(name.casefold(), Label(name))
            found.setdefault(name.casefold(), (label.name, text or label.description))
    for pattern in patterns:
        for key in sorted(filter(matcher(pattern), existing)):
            if fits((label := existing[key]).name):
                found.setdefault(key, (label.name, wanted[pattern] or label.description))
    return dict(found.values())


def is_pattern(name: str, existing: Container[str]) -> bool:
    """`existing` holds the labels' names, case-folded."""
    return "*" in name and name.casefold() not in existing


def matcher(pattern: str) -> Callable[[str], bool]:
    # Only `*` is special: `[Area] *` and `why?` are names that labels have.
    compiled = re.compile(translate(re.sub(r"[\[?]", r"[\g<0>]", pattern.casefold())))
    return lambda name: bool(compiled.match(name.casefold()))

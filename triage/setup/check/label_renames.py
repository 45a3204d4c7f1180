"""Guesses what a label that the config names is called now. GitHub keeps no record of a rename."""

from collections.abc import Sequence
from difflib import get_close_matches

from triage.project.labels.names import split
from triage.project.labels.words import key_of

MIN_LIKENESS = 0.82  # of two spellings, as difflib measures it


def likely_new_name(old: str, candidates: Sequence[str]) -> str | None:
    """Returns a candidate that differs only in punctuation, or else in family, or else by a few letters."""
    old_name = split(old)
    if not old_name.key:
        return None
    by_key = {key_of(name): name for name in candidates}
    if key_of(old) in by_key:
        return by_key[key_of(old)]
    for name in candidates:
        if split(name).key == old_name.key:
            return name
    # The family's prefix is left out, or all its members would look alike. And `p1` is not a misspelt `p2`.
    siblings = {
        split(name).key: name
        for name in candidates
        if split(name).family == old_name.family and _digits(name) == _digits(old)
    }
    alike = get_close_matches(old_name.key, siblings, n=1, cutoff=MIN_LIKENESS)
    return siblings[alike[0]] if alike else None


def _digits(name: str) -> str:
    return "".join(filter(str.isdecimal, name))

"""Guesses what a label that the config names is called now. GitHub keeps no record of a rename."""

from collections.abc import Sequence
from difflib import get_close_matches

from triage.project.labels.names import split
from triage.project.labels.words import key_of


def likely_new_name(old: str, candidates: Sequence[str]) -> str | None:
    """One that differs in punctuation, or else in family, or else by a few letters."""
    by_key = {key_of(name): name for name in candidates}
    family, value = split(old).family, split(old).key
    if not value:
        return None
    moved = [name for name in candidates if split(name).key == value]
    # A shared prefix would make all of a family look alike, and `p1` is not a misspelt `p2`.
    kin = {
        split(name).key: name
        for name in candidates
        if split(name).family == family and _digits(name) == _digits(old)
    }
    close = [kin[key] for key in get_close_matches(value, kin, n=1, cutoff=0.82)]
    return by_key.get(key_of(old)) or next(iter(moved + close), None)


def _digits(name: str) -> str:
    return "".join(filter(str.isdecimal, name))

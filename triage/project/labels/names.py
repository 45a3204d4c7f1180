"""Splits a label's name into its family and the rest: `kind/bug`, `C-bug`, `[Type] Bug`, `00 - Bug`."""

import re
from functools import lru_cache
from typing import NamedTuple

from triage.project.labels import words
from triage.project.labels.words import key_of, words_of

NUMBERED = "#"  # the family of `00 - Bug` and `04 - Documentation`

_SHORTCODE = re.compile(r"(?<![\w:]):[\w+-]+:")
_ORDINAL = re.compile(r"[\W_]*\d{1,3}[\W_]+(?=[^\W\d_])")
_SEPARATOR = re.compile(r"(?:::?|[：/|\]】»>=.]| [-–—] )\s*")
_FIRST_WORD = re.compile(r"[\W_]*((?:issue[-_ ])?type|[^\W\d_]+)([-_ ]+|(?=\d))", re.IGNORECASE)
_LAST_WORD = re.compile(r"[-_ ]([^\W\d_]+)\W*$")
_RANKED = words.PRIORITY_FAMILIES | words.SEVERITY_FAMILIES
_KNOWN = _RANKED | words.TYPE_FAMILIES | words.MAYBE_TYPE_FAMILIES | words.AREA_FAMILIES | {"status", "state"}


class Name(NamedTuple):
    family: str  # as a key; empty for a bare name
    before: str  # the text on each side of the value, to name a sibling with
    value: str
    after: str = ""

    @property
    def key(self) -> str:
        return key_of(self.value)

    @property
    def parts(self) -> list[str]:
        """The keys of a nested value, such as that of `type: feature: ui`."""
        return [key for part in _SEPARATOR.split(self.value.replace("(", ":")) if (key := key_of(part))]

    def sibling(self, text: str) -> str:
        """A name in the same style. An emoji belongs to the one label, so it is left out."""
        letters = "".join(filter(str.isalpha, self.value))
        if len(letters) > 1 and letters.isupper():
            text = text.upper()
        elif letters[:1].isupper():
            text = text.capitalize()
        before = "" if self.family == NUMBERED else re.sub(r"^[^\w\[【]+", "", self.before)
        return before + text + self.after


@lru_cache(maxsize=8192)
def split(label: str) -> Name:
    text = _SHORTCODE.sub("", label).strip()
    ordinal = _ORDINAL.match(text)
    start = ordinal.end() if ordinal else 0
    first = _FIRST_WORD.match(text, start)
    word = key_of(first[1]) if first else ""
    separator = _SEPARATOR.search(text, start)
    family = key_of(text[start : separator.start()]) if separator else ""
    rest = text[separator.end() :] if separator else ""
    if first and word in (*_RANKED, "p", "s") and text[first.end() :][:1].isdecimal():
        return Name(word, text[: first.end()], text[first.end() :])  # `P1: high` is of the family `P`
    if separator and family and (key_of(rest) or (rest and family in _RANKED)):
        return Name(family, text[: separator.end()], rest)
    if first and (word in _KNOWN if len(word) > 1 else word.isascii() and "-" in first[2]):
        return Name(word, text[: first.end()], text[first.end() :])
    last = _LAST_WORD.search(text)
    if last and key_of(last[1]) in _RANKED and key_of(text[: last.start()]):
        return Name(key_of(last[1]), "", text[: last.start()], text[last.start() : last.end(1)])
    return Name(NUMBERED if ordinal else "", text[:start], text[start:])


def waits_for_triage(label: str) -> bool:
    """`needs triage`, `status/0-triage` and `untriaged`, but not `triaged` or `triage/accepted`."""
    name = split(label)
    if name.family in _RANKED or name.family in words.AREA_FAMILIES or name.family in words.TYPE_WORDS:
        return False
    said = [word for word in words_of(_SHORTCODE.sub("", label)) if not word.isdecimal()]
    own = [word for word in words_of(name.value) if not word.isdecimal()]
    # In a family that is not known, one word is too little: `team/triage` may be who does it.
    return _says_triage(own) if len(own) > 1 else name.family != "team" and _says_triage(said)


def _says_triage(said: list[str]) -> bool:
    core = "".join(word for word in said if word not in words.AROUND_TRIAGE)
    if core == "triaged":
        return "not" in said or "be" in said
    return core in words.TRIAGE and "not" not in said

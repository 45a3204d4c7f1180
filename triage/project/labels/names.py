"""Splits a label's name into its family and its value: `kind/bug`, `C-bug`, `[Type] Bug`, `00 - Bug`."""

import re
from functools import lru_cache
from typing import NamedTuple

from triage.project.labels import words
from triage.project.labels.words import PRIORITY_OR_SEVERITY_FAMILIES, key_of, words_of

NUMBERED = "#"  # the family of `00 - Bug` and `04 - Documentation`

_EMOJI_CODE = re.compile(r"(?<![\w:]):[\w+-]+:")
_ORDINAL = re.compile(r"[\W_]*\d{1,3}[\W_]+(?=[^\W\d_])")
_SEPARATOR = re.compile(r"(?:::?|[：/|\]】»>=.]| [-–—] )\s*")
_FIRST_WORD = re.compile(r"[\W_]*((?:issue[-_ ])?type|[^\W\d_]+)([-_ ]+|(?=\d))", re.IGNORECASE)
_LAST_WORD = re.compile(r"[-_ ]([^\W\d_]+)\W*$")
_KNOWN_FAMILIES = (
    PRIORITY_OR_SEVERITY_FAMILIES
    | words.TYPE_FAMILIES
    | words.MAYBE_TYPE_FAMILIES
    | words.AREA_FAMILIES
    | {"status", "state"}
)


class NameParts(NamedTuple):
    """A label's name in parts. `Type: Bug` has the family `type`, `Type: ` before, and the value `Bug`."""

    family: str  # as a key; empty for a bare name
    before: str  # the text on each side of the value, to name another label of the family with
    value: str
    after: str = ""

    @property
    def key(self) -> str:
        return key_of(self.value)

    @property
    def nested_keys(self) -> list[str]:
        """The keys of a nested value: `feature` and `ui` for `type: feature: ui`."""
        return [key for part in _SEPARATOR.split(self.value.replace("(", ":")) if (key := key_of(part))]

    def with_value(self, value: str) -> str:
        """Returns another name in this family. It leaves out this label's own emoji or number."""
        before = "" if self.family == NUMBERED else re.sub(r"^[^\w\[【]+", "", self.before)
        return before + value + self.after

    def in_same_style(self, value: str) -> str:
        """Returns another name in this family, with capitals like this one's."""
        return self.with_value(in_case_of(self.value, value))


def in_case_of(example: str, text: str) -> str:
    """Returns lower-case `text` in capitals, or with one, if `example` is written so."""
    letters = "".join(filter(str.isalpha, example))
    if len(letters) > 1 and letters.isupper():
        return text.upper()
    return text.capitalize() if letters[:1].isupper() else text


@lru_cache(maxsize=8192)
def split(label: str) -> NameParts:
    """Returns a label's family and value, by the first of the usual patterns that fits."""
    text = _EMOJI_CODE.sub("", label).strip()
    ordinal = _ORDINAL.match(text)
    start = ordinal.end() if ordinal else 0

    def cut_after(match: re.Match[str], family: str) -> NameParts:
        return NameParts(family, before=text[: match.end()], value=text[match.end() :])

    # `P1: high` is of the family `P`, not `P1`.
    first = _FIRST_WORD.match(text, start)
    first_word = key_of(first[1]) if first else ""
    takes_a_number = first_word in PRIORITY_OR_SEVERITY_FAMILIES or first_word in ("p", "s")
    if first and takes_a_number and text[first.end() :][:1].isdecimal():
        return cut_after(first, first_word)

    # `kind/bug`, `[Type] Bug`. Only a priority's value may be a bare emoji.
    if separator := _SEPARATOR.search(text, start):
        family, value = key_of(text[start : separator.start()]), text[separator.end() :]
        if family and (key_of(value) or (value and family in PRIORITY_OR_SEVERITY_FAMILIES)):
            return cut_after(separator, family)

    if first:
        is_initial = len(first_word) <= 1 and first_word.isascii() and "-" in first[2]  # `C-bug`
        is_known = len(first_word) > 1 and first_word in _KNOWN_FAMILIES  # `type bug`
        if is_initial or is_known:
            return cut_after(first, first_word)

    # `high priority`
    if last := _LAST_WORD.search(text):
        family, value = key_of(last[1]), text[: last.start()]
        if family in PRIORITY_OR_SEVERITY_FAMILIES and key_of(value):
            return NameParts(family, before="", value=value, after=text[last.start() : last.end(1)])
    return NameParts(NUMBERED if ordinal else "", before=text[:start], value=text[start:])


def waits_for_triage(label: str) -> bool:
    """Returns True for `needs triage` and `status/0-triage`, but not `triaged` or `triage/accepted`."""
    name = split(label)
    for families in (PRIORITY_OR_SEVERITY_FAMILIES, words.AREA_FAMILIES, words.TYPE_WORDS):
        if name.family in families:
            return False
    in_value = [word for word in words_of(name.value) if not word.isdecimal()]
    if len(in_value) > 1:
        return _asks_for_triage(in_value)
    # One word is too little to go by, so the family counts too: `team/triage` is who does it.
    in_name = [word for word in words_of(_EMOJI_CODE.sub("", label)) if not word.isdecimal()]
    return name.family != "team" and _asks_for_triage(in_name)


def _asks_for_triage(keys: list[str]) -> bool:
    core = "".join(word for word in keys if word not in words.TRIAGE_FILLERS)
    if core == "triaged":
        return "not" in keys or "be" in keys
    return core in words.TRIAGE and "not" not in keys

"""Recognises the command `/reopen` in a comment."""

from __future__ import annotations

import re

from triage.text.cleaning import printable
from triage.text.markdown.lines import UNSPACED, Line, read_lines
from triage.text.markdown.own_lines import own_lines

_CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)[^\n]{1,1000}?(?<!`)\1(?!`)")
_URL = re.compile(r"(?:://|\bwww\.)[^\s)]*")
_REOPEN = rf"/reopen(?![^\W_{UNSPACED}]|[/-]|[._]+[^\W_])"
_LEADING_REOPEN = re.compile(rf"[ \t`*]{{0,10}}{_REOPEN}", re.IGNORECASE)
_REOPEN_WORD = re.compile(rf"(?<![^\W_{UNSPACED}])(?<![/\\~=#<}}-])(?<!(?<!\.\.)\.){_REOPEN}", re.IGNORECASE)


def asks_to_reopen(comment: str) -> bool:
    """Returns whether the writer says `/reopen`. In backticks it counts only at the start of a line."""
    if "/reopen" not in printable(comment).lower():
        return False
    lines = read_lines(comment)
    # Markdown draws the line right under a quote into it, though its writer typed no ">".
    if any(
        line.quoted and line.source.lower().startswith("/") and _LEADING_REOPEN.match(line.source)
        for line in lines
    ):
        return True
    return any(
        _LEADING_REOPEN.match(line.text)
        or _REOPEN_WORD.search(_URL.sub("", _CODE_SPAN.sub("code", line.text)))
        for line in _own_prose(lines)
    )


def _own_prose(lines: list[Line]) -> list[Line]:
    return [line for line in own_lines(lines) if line.kind != "code"]

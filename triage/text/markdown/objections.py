"""Recognises a writer's objection to a close: `/reopen`, or saying that the issue is no duplicate."""

from __future__ import annotations

import re
from itertools import groupby

from triage.text.cleaning import printable
from triage.text.markdown.lines import UNSPACED, Line, read_lines
from triage.text.markdown.own_lines import own_lines

_CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)[^\n]{1,1000}?(?<!`)\1(?!`)")
_URL = re.compile(r"(?:://|\bwww\.)[^\s)]*")
_REOPEN = rf"/reopen(?![^\W_{UNSPACED}]|[/-]|[._]+[^\W_])"
_LEADING_REOPEN = re.compile(rf"[ \t`*]{{0,10}}{_REOPEN}", re.IGNORECASE)
_REOPEN_WORD = re.compile(rf"(?<![^\W_{UNSPACED}])(?<![/\\~=#<}}-])(?<!(?<!\.\.)\.){_REOPEN}", re.IGNORECASE)

# Not the adjective or the verb, as in "not duplicate keys".
_NEXT = r"of|to|issue|report|bug|ticket|as|since|because|but|and|at|though|it?|imo|please|so|the|this|here"
_DUPLICATE = rf"(?:duplicate|dupe?)\b(?! (?!(?:{_NEXT})\b)\w)"
_OTHER = (
    r"(?:#\d|\S{0,200}/issues/\d|(?:issue|bug) #?\d|that one\b"
    r"|(?:that|(?:the )?(?:existing|linked|other|original|referenced)) (?:issue|report|ticket|bug))"
)
_DENIAL = re.compile(
    rf"(?:(?<!do )(?<!does )(?<!to )\bnot|\b(?:is|was|ai)n'?t|(?:\bis|'s) no) (?:be )?"
    rf"(?:(?:really|actually|exactly|quite|an?|exact|true|real) ){{0,3}}{_DUPLICATE}"
    rf"|(?:\bnot|n't) (?:think|believe) (?:that )?(?:this|it)(?: issue| one)?(?: is|'s) (?:really )?"
    rf"(?:an? {_DUPLICATE}|the same\b)"
    r"|(?:\bnot|n't) (?:quite |really )?the same (?:issue|problem|bug)\b"
    rf"|(?:\bnot|n't) the same(?: thing)? as {_OTHER}"
    r"|^(?:no,? )?(?:(?:this is|it's|it is) )?not the same(?:,|$)"
    rf"|(?<!not )(?<!n't )(?<!no )\b(?:different|differs|distinct|separate) (?:from|to|than) {_OTHER}"
    r"|\b(?:this|mine|it)(?: is|'s) an? (?:\w+ly )?different (?:issue|problem|bug)\b"
    r"|\b(?:wrongly|incorrectly|mistakenly) (?:closed|marked|flagged) as (?:a )?dup"
    r"|不是重复|并非重复|不是同一个问题|重複ではありません|重複ではない|중복이 아[닙니]|не дубл"
    r"|kein duplikat|pas un doublon|no es (?:un )?duplicado|não é (?:uma? )?duplica"
)
# A form's pledge, a hope or a question is about duplicates in general, and denies nothing.
_NO_CLAIM = re.compile(
    r"\b(?:checked|verified|confirm(?:ed)?|ensur(?:ed?|ing)|(?:make|made|not) sure"
    r"|hop(?:e|ing|efully)|if|whether)"
    r"(?: that)?(?: (?:this|it|my|your|the)(?: issue| report| bug| request)?)?(?: is|'s| am| i'm)? ?$"
    r"|\bsearched\b[^#]*$|确认"
)
_SENTENCE = re.compile(r"(?:[^.!?;。！？]|\.(?=\w))+[?？]?")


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


def denies_duplicate(text: str) -> bool:
    """Returns whether the writer says that this is no duplicate. A form's box or pledge does not."""
    said = [line for line in _own_prose(read_lines(text)) if line.kind != "box"]
    for _, block in groupby(said, lambda line: line.block):
        words = _CODE_SPAN.sub("code", " ".join(line.text for line in block)).lower().replace("’", "'")
        for sentence in _SENTENCE.findall(re.sub(r"[*_\[\]]", "", words)):
            sentence = " ".join(sentence.split())
            denial = None if sentence.endswith(("?", "？")) else _DENIAL.search(sentence)
            if denial and not _NO_CLAIM.search(sentence[max(0, denial.start() - 150) : denial.start()]):
                return True
    return False


def _own_prose(lines: list[Line]) -> list[Line]:
    return [line for line in own_lines(lines) if line.kind != "code"]

"""Issue text made fit to read and to search. The text is hostile, so every pattern is linear."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,40}[A-Za-z]")
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u0600-\u0605\u061c\u06dd\u070f\u0890\u0891\u08e2\u115f\u1160"
    r"\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u2800\u3164\ud800-\udfff"
    r"\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U000110bd\U000110cd\U00013430-\U0001343f"
    r"\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]+"
)
_ASCII_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), 127])

# A heading with a digit or a code span is more likely the reporter's than the form's.
_HEADING = re.compile(r"#{1,6} [^`\d]{1,100}|\*\*[^*`\d]{1,100}\*\*:?")
_FILLER = re.compile(r"[-*+] \[[ xX]\](?: .*)?|_No response_|[-*_=]{3,}")
_ATTACHMENT = re.compile(
    r"!\[[^\[\]\n]{0,200}\]\([^()\[\s]{0,2000}\)|<img\b[^<>]{0,2000}>|</?(?:details|summary)>"
    r"|https://(?:github\.com/(?:user-attachments|[\w.-]{1,100}/[\w.-]{1,100}/(?:assets|files))"
    r"|(?:private-)?user-images\.githubusercontent\.com|cloud\.githubusercontent\.com)/[^\s)>]*"
)
_ERROR = re.compile(
    r"(?:error|exception|warning)(?:\[\w{1,12}\])?:|\b(?:fatal|panic(?:ked)?|traceback|caused by|failed"
    r"|segmentation fault|denied|cannot|could not|err!)(?!\w)|(?-i:\bERROR\b|[a-z](?:Error|Exception)\b)"
    r"|错误[:：]|失败|エラー[:：]|失敗|ошибка:|не удалось",
    re.IGNORECASE,
)
_TITLE_PREFIX = re.compile(r"\W{0,4}?(?:[\[【][^\[\]【】]{1,30}[\]】][:：]?|[\w -]{1,20}(?:: |：))")
_TYPE_NAME = re.compile(
    r"\W*(?:bug|feat(?:ure)?|enhancement|question|help|support|doc(?:s|umentation)?|proposal|suggestion|idea"
    r"|request|issue|rfc|fr)(?:[ -](?:report|request))?\W*",
    re.IGNORECASE,
)
_GAP = "[...]"
_LONGEST_ERROR = 300


def visible(text: str) -> str:
    """Only what a reader of the issue sees: no HTML comments, no invisible or control characters."""
    text = _COLOUR_CODE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    if text.isascii():
        text = text.translate(_ASCII_CONTROLS)
    else:
        text = _INVISIBLE.sub("", text).replace("\u2028", "\n").replace("\u2029", "\n")
    kept, position = [], 0
    while (start := text.find("<!--", position)) >= 0 and (end := text.find("-->", start + 2)) >= 0:
        kept.append(text[position:start])
        position = end + 3
    # A comment that is never closed hides the rest only if it starts a line.
    kept.append(re.split(r"(?m)^ {0,3}<!--", text[position:])[0] if start >= 0 else text[position:])
    return "".join(kept).replace("<!--", "<! --")


def clean(body: str) -> str:
    """The visible body less what forms add: headings, checklists, empty answers and attachments."""
    kept = [""]
    for line, is_code in marked_lines(visible(body)):
        if not is_code:
            if "http" in line or "<" in line or "![" in line:
                line = _ATTACHMENT.sub("", line).replace("<!--", "<! --").rstrip()
            bare = line.lstrip()
            if _FILLER.fullmatch(bare) or (_HEADING.fullmatch(line) and not is_error(line)):
                continue
        if line or kept[-1]:
            kept.append(line)
    return "\n".join(kept).strip("\n")


def marked_lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it belongs to a fenced code block."""
    fence = ""
    for line in text.split("\n"):
        line = line.rstrip()
        if fence:
            if line.endswith(fence):
                fence = ""
            yield line, True
        else:
            bare = line.lstrip()
            if bare.startswith(("```", "~~~")) and "`" not in bare.lstrip("`"):
                fence = bare[: len(bare) - len(bare.lstrip(bare[0]))]
            yield line, bool(fence)


def prose(text: str) -> str:
    return prose_and_code(text)[0]


@lru_cache(maxsize=4)
def prose_and_code(text: str) -> tuple[str, str]:
    """The sentences and error messages, and then the rest, each on one line."""
    said: list[str] = []
    code: list[str] = []
    for line, is_code in marked_lines(text):
        (code if is_code and not is_error(line) else said).append(line)
    return " ".join(said), " ".join(code)


def is_error(line: str) -> bool:
    """Whether the line reads like a program's error message."""
    return _ERROR.search(line) is not None


def split_title(title: str) -> tuple[str, str]:
    """A leading tag, such as "[Bug]:" or "docs:", and the rest of the visible title."""
    title = visible(title).strip()
    match = _TITLE_PREFIX.match(title)
    if match and (rest := title[match.end() :].strip()):
        return match[0].strip(), rest
    return "", title


def names_a_type(prefix: str) -> bool:
    return _TYPE_NAME.fullmatch(prefix) is not None


def shorten(text: str, limit: int) -> str:
    """At most `limit` characters: the start, the error lines from the middle, and the end."""
    if len(text) <= limit:
        return text
    if limit < 100:
        return text[: max(limit, 0)]
    start, tail = limit * 2 // 5, text[-(limit // 8) :]
    room = limit - start - len(tail) - 2 * (len(_GAP) + 2)
    # From the start of a line, so that an error which straddles the cut is kept whole.
    middle = text[text.rfind("\n", 0, start) + 1 :].split("\n")
    lines = dict.fromkeys(_around_error(line.strip(), room - 1) for line in middle)
    errors = [line for line in lines if line and line not in tail]
    # The first errors tell the cause and the last the outcome, so take from both ends in turn.
    chosen = []
    for at in sorted(range(len(errors)), key=lambda at: min(at, len(errors) - 1 - at)):
        if len(errors[at]) < room:
            room -= len(errors[at]) + 1
            chosen.append(at)
    head = text[: start + room]
    kept = [errors[at] for at in sorted(chosen) if errors[at] not in head]
    return "\n".join([head, _GAP, *kept, _GAP, tail] if kept else [head, _GAP, tail])


def _around_error(line: str, room: int) -> str:
    """The part of the line around its error message, or nothing if it has none."""
    if not (match := _ERROR.search(line)):
        return ""
    width = min(room, _LONGEST_ERROR)
    start = max(0, min(match.start() - width // 4, len(line) - width))
    return line[start : start + width]

"""Issue text made fit to read and to search. The text is hostile, so every pattern is linear."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from triage.text.inline import label_key, shown

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,40}[A-Za-z]")
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u0600-\u0605\u061c\u06dd\u070f\u0890\u0891\u08e2\u115f\u1160"
    r"\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u2800\u3164\ud800-\udfff"
    r"\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb\U000110bd\U000110cd\U00013430-\U0001343f"
    r"\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]+"
)
_ASCII_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), 127])

# Issue forms ask in third-level headings. Any other with a digit or a code span is likely the reporter's.
_HEADING = re.compile(r"### .*|#{1,6} (?:[^`\d]{1,100}|.*[?？])|\*\*(?:[^*`\d]{1,100}|[^*]*[?？])\*\*:?")
_BOLD_SENTENCE = re.compile(r"\*\*(?:[^*]*[.!。！]|(?:[^*\s]++ ){6}[^*]*[^*?:？：])\*\*")
_FILLER = re.compile(r"[>\s]*+(?:(?:[-*+]|\d{1,9}[.)])\s++\[[ xX]\](?:\s.*)?|_No response_|[-*_=]{3,})")
_FENCE = re.compile(r"(?:[ \t>]|[-*+] |\d{1,9}[.)] )*+(`{3,}+(?!.*`)|~{3,})")
_LIST_ITEM = re.compile(r" *+(?:[-*+]|\d{1,9}[.)]) ")
_NEW_BLOCK = re.compile(r"\s*+(?:$|```|~~~|<!--|#{1,6} |[-*+>] |\d{1,9}[.)] )")
_MAY_HIDE = re.compile(
    r"\][(\[]|&#?\w{1,32};|/(?:user-attachments|assets|files|(?:private-)?user-images|cloud)[/.]"
)
_DEFINITION = re.compile(
    r"""^ {0,3}\[(?!\^)([^\[\]\n]{1,999})\]: *+(?:<[^<>\n]*+>|\S++)(?: ++["'(].*["')])? *$""", re.MULTILINE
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
GAP = "[...]"
_LONGEST_ERROR = 300


def printable(text: str) -> str:
    """The text with plain line ends, and no colour codes, invisible or control characters."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    if text.isascii():
        return text.translate(_ASCII_CONTROLS)
    # Most lines of most reports are plain, and telling so is far faster than the pattern.
    lines = [
        line if line.isascii() and line.isprintable() else _INVISIBLE.sub("", line)
        for line in text.split("\n")
    ]
    return "\n".join(lines).replace("\u2028", "\n").replace("\u2029", "\n")


def visible(text: str) -> str:
    """Only what a reader sees of a title or a line: no HTML comments, no invisible or control characters."""
    text = printable(text)
    if "<!--" not in text:
        return text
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
    for line, is_code in _shown_lines(printable(body)):
        if line:
            if is_code or line[0].isalpha() or not (_FILLER.fullmatch(line) or _is_form_heading(line)):
                kept.append(line)
        elif kept[-1]:
            kept.append(line)
    # Comments in code stay, in a spelling that `visible` leaves alone.
    return "\n".join(kept).strip("\n").replace("<!--", "<! --")


def is_bold_sentence(line: str) -> bool:
    """Whether a bold line is a statement that its writer stresses, and so no heading."""
    return _BOLD_SENTENCE.fullmatch(line) is not None


def _is_form_heading(line: str) -> bool:
    if not _HEADING.fullmatch(line) or is_bold_sentence(line):
        return False
    return line.rstrip("*").endswith("?") or not is_error(line)


def _shown_lines(text: str) -> Iterator[tuple[str, bool]]:
    """Each line as GitHub shows it, and whether it is fenced or indented code."""
    labels = {label_key(label) for label in _DEFINITION.findall(text)} if "]:" in text else set()
    lines, at = text.split("\n"), 0
    fence = last_prose = ""
    in_paragraph = False
    while at < len(lines):
        line = lines[at].rstrip()
        at += 1
        if fence:
            if line.endswith(fence):
                fence = ""
            yield line, True
        elif not line or (("```" in line or "~~~" in line) and (fence := _opening_fence(line))):
            in_paragraph = False
            yield line, True
        elif not in_paragraph and line[0] in " \t" and _is_indented_code(line, last_prose):
            yield line, True
        elif not (labels and _DEFINITION.match(line)):
            in_paragraph, last_prose = line[0] != "#", line
            if "<" in line or (("]" in line or ";" in line or "/" in line) and _MAY_HIDE.search(line)):
                start, at = at - 1, _end_of_paragraph(lines, at - 1)
                is_comment = line.lstrip().startswith("<!--")
                source = "\n".join(lines[start:at])
                paragraph = shown(source, _file_name, labels, is_html=is_comment)
                for line in (printable(paragraph) if "&" in source else paragraph).split("\n"):
                    yield line.rstrip(), False
            else:
                yield line, False


def _file_name(kind: str, name: str, address: str) -> str:
    return name if kind == "attachment" else ""


def _is_indented_code(line: str, last_prose: str) -> bool:
    item = _LIST_ITEM.match(last_prose)
    margin = item.end() if item else len(last_prose) - len(last_prose.lstrip())
    return line.expandtabs(4).startswith(" " * (min(margin, 40) + 4))


def _end_of_paragraph(lines: list[str], start: int) -> int:
    """Where the paragraph ends. One that starts with HTML runs on for as long as a comment in it is open."""
    first = lines[start].lstrip()
    in_comment = False
    for at in range(start, len(lines)):
        line = lines[at]
        if at > start and not in_comment and (first.startswith(("#", "<!--")) or _NEW_BLOCK.match(line)):
            return at
        if first[0] == "<" and "--" in line and ("<!--" in line or "-->" in line):
            in_comment = line.rfind("<!--") > line.rfind("-->")
    return len(lines)


def _opening_fence(line: str) -> str:
    return found[1] if (found := _FENCE.match(line)) else ""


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
            if "```" in line or "~~~" in line:
                fence = _opening_fence(line)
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
    room = limit - start - len(tail) - 2 * (len(GAP) + 2)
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
    return "\n".join([head, GAP, *kept, GAP, tail] if kept else [head, GAP, tail])


def _around_error(line: str, room: int) -> str:
    """The part of the line around its error message, or nothing if it has none."""
    if not (match := _ERROR.search(line)):
        return ""
    width = min(room, _LONGEST_ERROR)
    start = max(0, min(match.start() - width // 4, len(line) - width))
    return line[start : start + width]

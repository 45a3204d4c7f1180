"""Reduces an issue's text to the words that a reader sees, for search and for checking quotes.

`clean` scans lines itself, and does not use the reader in `text.markdown`. It runs over every issue of a
tracker, and that reader takes about seven times as long; its parser alone takes three times. The two share
`text.inline`, so they agree on what a paragraph shows. The text is hostile, so every pattern is linear.
"""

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
GAP = "[...]"  # stands for text that is left out


def printable(text: str) -> str:
    """Returns the text with plain line ends, and no colour codes, invisible or control characters."""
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
    """Returns what a reader sees of a title or a line: no HTML comments, invisible or control characters."""
    text = printable(text)
    if "<!--" not in text:
        return text
    kept, position = [], 0
    while (start := text.find("<!--", position)) >= 0 and (end := text.find("-->", start + 2)) >= 0:
        kept.append(text[position:start])
        position = end + 3
    rest = text[position:]
    # A comment that never ends hides the rest only if it starts a line.
    kept.append(re.split(r"(?m)^ {0,3}<!--", rest)[0])
    return "".join(kept).replace("<!--", "<! --")


def clean(body: str) -> str:
    """Returns the visible body less what forms add: headings, checklists, empty answers and attachments."""
    kept = [""]
    for line, is_code in _shown_lines(printable(body)):
        if not line:
            if kept[-1]:
                kept.append("")
        elif is_code or line[0].isalpha() or not (_FILLER.fullmatch(line) or _is_form_heading(line)):
            kept.append(line)
    # Comments in code stay, in a spelling that `visible` leaves alone.
    return "\n".join(kept).strip("\n").replace("<!--", "<! --")


def is_bold_sentence(line: str) -> bool:
    """Returns whether a bold line is a statement that its writer stresses, and so no heading."""
    return _BOLD_SENTENCE.fullmatch(line) is not None


def _is_form_heading(line: str) -> bool:
    if not _HEADING.fullmatch(line) or is_bold_sentence(line):
        return False
    return line.rstrip("*").endswith("?") or not is_error(line)


def _shown_lines(text: str) -> Iterator[tuple[str, bool]]:
    """Yields each line as GitHub shows it, and whether it is fenced or indented code."""
    labels = {label_key(label) for label in _DEFINITION.findall(text)} if "]:" in text else set()
    lines = text.split("\n")
    at = 0
    last_prose = ""
    in_paragraph = False
    while at < len(lines):
        line = lines[at].rstrip()
        end = at + 1
        if not line:
            in_paragraph = False
            yield line, False
        elif ("```" in line or "~~~" in line) and (block := _fenced_block(lines, at)):
            in_paragraph = False
            end = at + len(block)
            for code in block:
                yield code, True
        elif not in_paragraph and line[0] in " \t" and _is_indented_code(line, last_prose):
            yield line, True
        elif not (labels and _DEFINITION.match(line)):
            in_paragraph = line[0] != "#"
            last_prose = line
            # Most lines hide nothing, and looking for single characters is far faster than the pattern.
            if "<" in line or (("]" in line or ";" in line or "/" in line) and _MAY_HIDE.search(line)):
                end = _end_of_paragraph(lines, at)
                for prose_line in _shown_paragraph("\n".join(lines[at:end]), labels).split("\n"):
                    yield prose_line.rstrip(), False
            else:
                yield line, False
        at = end


def _shown_paragraph(source: str, labels: set[str]) -> str:
    paragraph = shown(source, _attachment_name, labels, is_html=source.lstrip().startswith("<!--"))
    # An entity may have spelt an invisible character.
    return printable(paragraph) if "&" in source else paragraph


def _attachment_name(kind: str, name: str, address: str) -> str:
    return name if kind == "attachment" else ""


def _is_indented_code(line: str, last_prose: str) -> bool:
    """Returns whether the line is indented four spaces further than the prose or list item above it."""
    item = _LIST_ITEM.match(last_prose)
    margin = item.end() if item else len(last_prose) - len(last_prose.lstrip())
    return line.expandtabs(4).startswith(" " * (min(margin, 40) + 4))


def _end_of_paragraph(lines: list[str], start: int) -> int:
    """Returns where the paragraph ends. One that starts with HTML runs on while a comment in it is open."""
    first = lines[start].lstrip()
    in_comment = False
    for at in range(start, len(lines)):
        line = lines[at]
        if at > start and not in_comment and (first.startswith(("#", "<!--")) or _NEW_BLOCK.match(line)):
            return at
        if first[0] == "<" and "--" in line and ("<!--" in line or "-->" in line):
            in_comment = line.rfind("<!--") > line.rfind("-->")
    return len(lines)


def _fenced_block(lines: list[str], start: int) -> list[str]:
    """Returns the lines of the code block whose fence is at `start`, fences included, or else none."""
    if not (opening := _FENCE.match(lines[start])):
        return []
    fence = opening[1]
    block = [lines[start].rstrip()]
    for at in range(start + 1, len(lines)):
        line = lines[at].rstrip()
        block.append(line)
        if line.endswith(fence):
            break
    return block


def marked_lines(text: str) -> Iterator[tuple[str, bool]]:
    """Yields each line, and whether it belongs to a fenced code block."""
    lines = text.split("\n")
    at = 0
    while at < len(lines):
        line = lines[at]
        # Looking for the marks first is far faster than trying the pattern on each line.
        if ("```" in line or "~~~" in line) and (block := _fenced_block(lines, at)):
            for code in block:
                yield code, True
            at += len(block)
        else:
            yield line.rstrip(), False
            at += 1


def prose(text: str) -> str:
    return prose_and_code(text)[0]


@lru_cache(maxsize=4)
def prose_and_code(text: str) -> tuple[str, str]:
    """Returns the sentences and error messages, and then the rest, each on one line."""
    said: list[str] = []
    code: list[str] = []
    for line, is_code in marked_lines(text):
        if is_code and not is_error(line):
            code.append(line)
        else:
            said.append(line)
    return " ".join(said), " ".join(code)


def is_error(line: str) -> bool:
    """Returns whether the line reads like a program's error message."""
    return _ERROR.search(line) is not None


def error_start(line: str) -> int | None:
    """Returns where the words are that make the line an error message, or None if it is not one."""
    found = _ERROR.search(line)
    return found.start() if found else None


def split_title(title: str) -> tuple[str, str]:
    """Returns a leading tag, such as "[Bug]:" or "docs:", and the rest of the visible title."""
    title = visible(title).strip()
    match = _TITLE_PREFIX.match(title)
    if match and (rest := title[match.end() :].strip()):
        return match[0].strip(), rest
    return "", title


def names_a_type(prefix: str) -> bool:
    """Returns whether a title's tag gives only the type of issue, as "[Bug]" does."""
    return _TYPE_NAME.fullmatch(prefix) is not None

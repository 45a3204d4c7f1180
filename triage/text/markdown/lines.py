"""Reads Markdown as the lines that GitHub shows, each with its part in the structure."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from markdown_it.token import Token

from triage.text.cleaning import GAP, is_bold_sentence, printable
from triage.text.inline import shown
from triage.text.markdown.parser import parse

Kind = Literal["heading", "prose", "box", "row", "code"]

BOLD = 7  # the level of a bold line that serves as a heading
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"  # scripts without spaces

_LONGEST_NAME = 60
_BOX = re.compile(r"\[[ xX]\]\s")
_BOLD_LINE = re.compile(r"\*\*[^*]{1,200}\*\*:?")
_LANGUAGE = re.compile(r"[\w+#-]{1,12}(?!\S)")
_FOOTNOTE = re.compile(r"\[\^([^\[\]\s]{1,100})\](:?)")
_STOCK_NAME = re.compile(r"(?:image|screen ?shot)[\W\d_]*(?:at[\W\d_]*)?(?:[ap]m)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Line:
    """One line as it is shown."""

    text: str
    kind: Kind
    block: int  # shared by the lines of one paragraph, list, table or piece of code
    lead: str = ""  # the marks of its heading, list item or quote
    source: str = ""  # as it was typed
    level: int = 0  # of a heading; 0 for any other line
    language: str = ""  # of code
    quoted: bool = False
    uploads: tuple[str, ...] = ()  # addresses


def read_lines(text: str) -> list[Line]:
    """Returns the lines that GitHub shows. If the parser's budget runs out, a mark stands for the rest."""
    return list(_LineReader(printable(text)).lines())


class _LineReader:
    """Turns the parser's tokens into lines, keeping track of the lists, quotes and comments that are open."""

    def __init__(self, text: str) -> None:
        self._parsed = parse(text)
        self._source = text.split("\n")
        self._cited_footnotes = {name for name, colon in _FOOTNOTE.findall(text) if not colon}
        self._block = 0
        self._quote_depth = 0
        self._items: list[str] = []  # for each open list item, its marker, and then as many spaces
        self._in_comment = False
        self._uploads: list[str] = []  # found since the last line

    def lines(self) -> Iterator[Line]:
        tokens = self._parsed.tokens
        cells: list[str] = []
        for at, token in enumerate(tokens):
            self._track_nesting(token)
            if token.type in ("fence", "code_block"):
                language = _LANGUAGE.match(token.info.strip())
                yield from self._code(token.content, language[0] if language else "")
            elif token.type == "html_block":
                yield from self._html(token)
            elif token.type == "tr_close":
                yield self._line(f"| {' | '.join(cells)} |", "row")
                cells = []
            elif token.type == "inline" and tokens[at - 1].tag in ("td", "th"):
                cells.append(" ".join(self._shown(token.content).split()))
            elif token.type == "inline":
                yield from self._paragraph(token, tokens[at - 1].tag)
        if self._parsed.spent_at_line is not None:
            yield Line(GAP, "prose", self._block + 1)

    def _track_nesting(self, token: Token) -> None:
        if token.nesting >= 0 and token.level == 0:
            self._block += 1
        if token.tag == "blockquote":
            self._quote_depth += token.nesting
        elif token.type == "list_item_open":
            self._items.append(f"{token.info}{token.markup} ")
        elif token.type == "list_item_close":
            self._items.pop()

    def _line(self, text: str, kind: Kind, source: str = "", *, level: int = 0, marks: str = "") -> Line:
        """Returns a line, which takes the list markers and the uploads that no line has had yet."""
        quoted = self._quote_depth > 0
        lead = "".join(self._items) + marks
        if quoted:
            lead = f"> {lead}"
        uploads = tuple(self._uploads)
        self._items = [" " * len(marker) for marker in self._items]
        self._uploads = []
        return Line(
            text, kind, self._block, lead=lead, source=source, level=level, quoted=quoted, uploads=uploads
        )

    def _code(self, content: str, language: str = "") -> Iterator[Line]:
        """Yields code as a block of its own, with each run of blank lines as one."""
        if self._in_comment:
            return
        self._block += 1
        previous = ""
        for line in map(str.rstrip, content.rstrip().split("\n")):
            if line or previous:
                yield Line(line, "code", self._block, language=language, quoted=self._quote_depth > 0)
            previous = line
        self._block += 1

    def _html(self, token: Token) -> Iterator[Line]:
        content = f"<!-- {token.content}" if self._in_comment else token.content
        lowered = content.lower()
        self._quote_depth += lowered.count("<blockquote")
        text = self._shown(content, is_html=True)
        self._in_comment = content.rfind("<!--") > content.rfind("-->")
        if "<pre" in lowered:
            yield from self._code(text.strip().strip("`"))
        else:
            yield from (self._line(line, "prose") for line in map(str.strip, text.split("\n")) if line)
        self._quote_depth = max(0, self._quote_depth - lowered.count("</blockquote"))

    def _paragraph(self, token: Token, tag: str) -> Iterator[Line]:
        """Yields the lines of a paragraph or a heading, whose `tag` is "p" or "h1" to "h6"."""
        texts = self._shown(self._before_uncited_footnote(token.content)).split("\n")
        start, end = token.map or (0, 0)
        sources = self._source[start:end] if end - start == len(texts) else [""] * len(texts)
        for text, source in zip(map(str.strip, texts), map(str.rstrip, sources), strict=True):
            if not text:
                continue
            starts_item = bool(self._items and self._items[-1].strip())
            if tag != "p" and len(texts) == 1:
                level = int(tag[1])
                yield self._line(text, "heading", source, level=level, marks="#" * level + " ")
            elif starts_item and _BOX.match(text):
                yield self._line(text, "box", source)
            elif not self._items and _BOLD_LINE.fullmatch(text) and not is_bold_sentence(text):
                yield self._line(text, "heading", source, level=BOLD)
            else:
                yield self._line(text, "prose", source)

    def _before_uncited_footnote(self, content: str) -> str:
        """Returns the paragraph up to the first footnote that nothing cites, since GitHub hides those."""
        for note in _FOOTNOTE.finditer(content):
            name, colon = note.groups()
            starts_line = note.start() == 0 or content[note.start() - 1] == "\n"
            if colon and starts_line and name not in self._cited_footnotes:
                return content[: note.start()]
        return content

    def _shown(self, text: str, is_html: bool = False) -> str:
        if self._in_comment and not is_html:
            # A comment that raw HTML left open hides the Markdown after it.
            _, ending, text = text.partition("-->")
            self._in_comment = not ending
        return printable(shown(text, self._describe_upload, self._parsed.link_labels, is_html=is_html))

    def _describe_upload(self, kind: str, name: str, address: str) -> str:
        """Returns what stands in for an upload, such as "[image: the dialog]", and notes its address."""
        self._uploads.append(address)
        name = " ".join(name[:_LONGEST_NAME].split())
        return f"[{kind}: {name}]" if name and not _STOCK_NAME.fullmatch(name) else f"[{kind}]"

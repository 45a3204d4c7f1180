"""Markdown as the lines that GitHub shows, each with its part in the structure."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from triage.text.cleaning import GAP, is_bold_sentence, printable
from triage.text.inline import shown

Kind = Literal["heading", "prose", "box", "row", "code"]

BOLD = 7  # the level of a bold line that serves as a heading
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"  # scripts without spaces

_MOST_STEPS = 20_000  # lines tried and tokens made
_MOST_COLUMNS = 100
_LONGEST_NAME = 60
_BOX = re.compile(r"\[[ xX]\]\s")
_BOLD_LINE = re.compile(r"\*\*[^*]{1,200}\*\*:?")
_LANGUAGE = re.compile(r"[\w+#-]{1,12}(?!\S)")
_FOOTNOTE = re.compile(r"\[\^([^\[\]\s]{1,100})\](:?)")
_STOCK_NAME = re.compile(r"(?:image|screen ?shot)[\W\d_]*(?:at[\W\d_]*)?(?:[ap]m)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    kind: Kind
    block: int  # shared by the lines of one paragraph, list, table or piece of code
    lead: str = ""  # the marks of its heading, list item or quote
    source: str = ""  # as it was typed
    level: int = 0  # of a heading
    language: str = ""  # of code
    quoted: bool = False
    uploads: tuple[str, ...] = ()  # addresses


def _stop_when_spent(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A rule that counts the parser's work and then takes all that is left, since some input is quadratic."""
    state.env["steps"] += 1
    if state.src.count("|", state.bMarks[line], state.eMarks[line]) > _MOST_COLUMNS:
        state.env["steps"] += (state.eMarks[line] - state.bMarks[line]) // 20
    if state.env["steps"] + len(state.tokens) < _MOST_STEPS:
        return False
    state.env.setdefault("spent_at", len(state.tokens))
    if not silent:
        state.line = end
    return True


_PARSER = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])
_PARSER.block.ruler.before(
    "table", "budget", _stop_when_spent, {"alt": ["paragraph", "reference", "blockquote", "list"]}
)
_PARSER.validateLink = lambda url: True  # type: ignore[method-assign]  # GitHub hides every definition


def read_lines(text: str) -> list[Line]:
    return list(_Reader(printable(text)).lines())


class _Reader:
    def __init__(self, text: str) -> None:
        self._text, self._source = text, text.split("\n")
        self._block = self._quotes = 0
        self._items: list[str] = []  # for each open list item, its marker, and then as many spaces
        self._in_comment = False
        self._uploads: list[str] = []
        self._cited = {name for name, colon in _FOOTNOTE.findall(text) if not colon}
        self._labels: set[str] = set()

    def lines(self) -> Iterator[Line]:
        env: dict[str, Any] = {"steps": 0}
        tokens = _PARSER.parse(self._text, env)
        self._labels = set(env.get("references", ()))
        # The block that was open when the work ran out may end inside a comment, so it goes too.
        spent_at = env.get("spent_at")
        cells: list[str] = []
        for at, token in enumerate(tokens if spent_at is None else tokens[: max(spent_at - 1, 0)]):
            self._track(token)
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
        if spent_at is not None:
            yield Line(GAP, "prose", self._block + 1)

    def _track(self, token: Token) -> None:
        if token.nesting >= 0 and token.level == 0:
            self._block += 1
        if token.tag == "blockquote":
            self._quotes += token.nesting
        elif token.type == "list_item_open":
            self._items.append(f"{token.info}{token.markup} ")
        elif token.type == "list_item_close":
            self._items.pop()

    def _line(self, text: str, kind: Kind, source: str = "", level: int = 0, marks: str = "") -> Line:
        lead = "> " * (self._quotes > 0) + "".join(self._items) + marks
        self._items = [" " * len(marker) for marker in self._items]
        uploads, self._uploads = tuple(self._uploads), []
        return Line(text, kind, self._block, lead, source, level, quoted=self._quotes > 0, uploads=uploads)

    def _code(self, content: str, language: str = "") -> Iterator[Line]:
        if self._in_comment:
            return
        self._block += 1
        previous = ""
        for line in map(str.rstrip, content.rstrip().split("\n")):
            if line or previous:
                yield Line(line, "code", self._block, language=language, quoted=self._quotes > 0)
            previous = line
        self._block += 1

    def _html(self, token: Token) -> Iterator[Line]:
        content = f"<!-- {token.content}" if self._in_comment else token.content
        lowered = content.lower()
        self._quotes += lowered.count("<blockquote")
        text = self._shown(content, is_html=True)
        self._in_comment = content.rfind("<!--") > content.rfind("-->")
        if "<pre" in lowered:
            yield from self._code(text.strip().strip("`"))
        else:
            yield from (self._line(line, "prose") for line in map(str.strip, text.split("\n")) if line)
        self._quotes = max(0, self._quotes - lowered.count("</blockquote"))

    def _paragraph(self, token: Token, tag: str) -> Iterator[Line]:
        content = token.content
        for note in _FOOTNOTE.finditer(content):
            if note[2] and note[1] not in self._cited and content[note.start() - 1 : note.start()] in "\n":
                content = content[: note.start()]  # GitHub shows only the footnotes that are cited
                break
        texts = self._shown(content).split("\n")
        start, end = token.map or (0, 0)
        sources = self._source[start:end] if end - start == len(texts) else [""] * len(texts)
        for text, source in zip(map(str.strip, texts), map(str.rstrip, sources), strict=True):
            if not text:
                continue
            if tag != "p" and len(texts) == 1:
                yield self._line(text, "heading", source, int(tag[1]), "#" * int(tag[1]) + " ")
            elif self._items and self._items[-1].strip() and _BOX.match(text):
                yield self._line(text, "box", source)
            elif not self._items and _BOLD_LINE.fullmatch(text) and not is_bold_sentence(text):
                yield self._line(text, "heading", source, BOLD)
            else:
                yield self._line(text, "prose", source)

    def _shown(self, text: str, is_html: bool = False) -> str:
        if self._in_comment and not is_html:
            # A comment that raw HTML left open hides the Markdown after it.
            _, closed, text = text.partition("-->")
            self._in_comment = not closed
        return printable(shown(text, self._trace, self._labels, is_html=is_html))

    def _trace(self, kind: str, name: str, address: str) -> str:
        self._uploads.append(address)
        name = " ".join(name[:_LONGEST_NAME].split())
        return f"[{kind}: {name}]" if name and not _STOCK_NAME.fullmatch(name) else f"[{kind}]"

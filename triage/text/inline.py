"""What GitHub shows of one paragraph, in a single pass.

Search and the model share it, so that the model's quotes are found in the search text. A Markdown
library's inline parser is too slow for whole trackers, and takes seconds over hostile brackets.
"""

from __future__ import annotations

import html.entities
import re
from collections.abc import Callable, Container

# Given the kind ("image", "video" or "attachment"), the name and the address, returns what stands in for it.
Trace = Callable[[str, str, str], str]

_UPLOAD = (
    r"https://(?:github\.com/(?:user-attachments|[\w.-]{1,100}/[\w.-]{1,100}/(?:assets|files))"
    r"|(?:private-)?user-images\.githubusercontent\.com|cloud\.githubusercontent\.com)/[^\s)>]*+"
)
_ATTRIBUTE = r"""[A-Za-z_:][\w:.-]*+(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'=<>`]++))?"""
_MARK = re.compile(
    r"(?=[\\`!\[\]<&h])(?:"  # lets the search skip plain text quickly
    r"\\[!-/:-@\[-`{-~]|`+|!?\[|\]|<!--|<\?|<!\[CDATA\[|<!(?=[A-Za-z])|&#?\w{1,32};"
    rf"|{_UPLOAD}|<[A-Za-z][\w+.-]{{1,31}}:[^\s<>]*+>"
    rf"|</?(?P<tag>[A-Za-z][A-Za-z0-9-]*+)(?:\s++{_ATTRIBUTE})*+\s*+/?>)"
)
# In raw HTML, a browser forgives a malformed tag, and neither backticks nor backslashes protect anything.
_HTML_MARK = re.compile(
    rf"""<!--|<[?!]|&#?\w{{1,32}};|{_UPLOAD}"""
    r"""|</?(?P<tag>[A-Za-z][^\s/>]*+)(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+>?|</"""
)
_CLOSERS = {"<!--": "-->", "<?": "?>", "<![CDATA[": "]]>", "<!": ">", "</": ">"}
_UNSHOWN_CONTENT = {"svg", "math", "noscript", "template", "rp", "video", "audio"}
_TAG_TEXT = {"br": "\n", "code": "`", "tt": "`", "td": " ", "th": " "} | dict.fromkeys(
    ("p", "div", "li", "tr", "summary", "pre", "h1", "h2", "h3", "h4", "h5", "h6"), "\n"
)
_TITLE = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\((?:[^()\\]|\\.)*+\)"""
# CommonMark lets an address nest parentheses 32 deep.
_ADDRESS = r"(?:[^ \t\n()\\]++|\\\S?|\(" * 32 + r"[^ \t\n()]*+" + r"\))*+" * 32
_TARGET = re.compile(rf"\(\s*+(<[^<>\n]*+>|{_ADDRESS})(?:\s++(?:{_TITLE}))?\s*+\)", re.DOTALL)
_LABEL = re.compile(r"\[([^\[\]]{1,999})\]")
_IS_UPLOAD = re.compile(_UPLOAD)
_PLAIN_ADDRESS = re.compile(r"https?://\S{1,300}")
_MEDIA_ATTRIBUTE = re.compile(r"""\s(alt|src)=(?:"([^"]*)"|'([^']*)'|([^\s>]*))""", re.IGNORECASE)


def label_key(label: str) -> str:
    return " ".join(label.split()).lower().upper()


def shown(text: str, trace: Trace, labels: Container[str] = (), *, is_html: bool = False) -> str:
    """The text less comments, tags and link titles. `labels` are the keys of the body's link definitions."""
    return _Scan(text, trace, labels, is_html).read()


class _Scan:
    def __init__(self, text: str, trace: Trace, labels: Container[str], is_html: bool) -> None:
        self._text, self._trace, self._labels, self._is_html = text, trace, labels, is_html
        self._at = 0
        self._parts: list[str] = []
        self._brackets: list[int] = []  # the parts that may yet open a link
        self._missing: set[str] = set()  # closers that the rest lacks: looking again would be quadratic

    def read(self) -> str:
        search = (_HTML_MARK if self._is_html else _MARK).search
        while found := search(self._text, self._at):
            self._parts.append(self._text[self._at : found.start()])
            self._at = found.end()
            self._parts.append(self._tag(found) if found["tag"] else self._mark(found[0]))
        return "".join(self._parts) + self._text[self._at :]

    def _mark(self, mark: str) -> str:
        start = self._at
        if mark in ("[", "!["):
            self._brackets.append(len(self._parts))
        elif mark == "]":
            return self._close_bracket() if self._brackets else mark
        elif mark[0] == "`":
            self._skip_past(f"`(?<!``)`{{{len(mark) - 1}}}(?!`)", start)
            return mark + self._text[start : self._at]
        elif mark in _CLOSERS:
            if self._skip_past(re.escape(_CLOSERS[mark]), start - 2 if mark == "<!--" else start):
                return ""
            if self._is_html:
                self._at = len(self._text)
                return ""
        elif mark[0] == "&":
            return html.unescape(mark) if mark[1] == "#" or mark[1:] in html.entities.html5 else mark
        elif mark[0] == "h":
            return self._trace("attachment", "", mark)
        return mark

    def _skip_past(self, closer: str, start: int) -> bool:
        if closer not in self._missing and (found := re.compile(closer).search(self._text, start)):
            self._at = found.end()
            return True
        self._missing.add(closer)
        return False

    def _tag(self, found: re.Match[str]) -> str:
        name, opens = found["tag"].lower(), found[0][1] != "/"
        if opens and name in _UNSHOWN_CONTENT:
            self._skip_past(f"(?i)</{name}>", self._at)
        if opens and name in ("img", "video"):
            values = {key.lower(): "".join(value) for key, *value in _MEDIA_ATTRIBUTE.findall(found[0])}
            return self._trace(
                "image" if name == "img" else name, values.get("alt", ""), values.get("src", "")
            )
        return _TAG_TEXT.get(name, "")

    def _close_bracket(self) -> str:
        opener = self._brackets.pop()
        if target := _TARGET.match(self._text, self._at):
            address = target[1].strip("<>")
        elif (target := _LABEL.match(self._text, self._at)) and label_key(target[1]) in self._labels:
            address = ""
        else:
            return "]"
        self._at = target.end()
        is_image, name = self._parts[opener] == "![", "".join(self._parts[opener + 1 :])
        del self._parts[opener:]
        if is_image or _IS_UPLOAD.match(address):
            return self._trace("image" if is_image else "attachment", name, address)
        return f"[{name}]({address})" if name.strip() and _PLAIN_ADDRESS.fullmatch(address) else name

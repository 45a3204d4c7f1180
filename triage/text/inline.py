"""Works out what GitHub shows of one paragraph, in a single pass.

Search and the model share it, so that the model's quotes are found in the search text. A Markdown
library's inline parser is too slow for whole trackers, and takes seconds over hostile brackets.
"""

from __future__ import annotations

import html.entities
import re
from collections.abc import Callable, Container

# Given the kind ("image", "video" or "attachment"), the name and the address, returns what stands in for it.
DescribeUpload = Callable[[str, str, str], str]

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
_ENDINGS = {"<!--": "-->", "<?": "?>", "<![CDATA[": "]]>", "<!": ">", "</": ">"}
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
    """Returns a link label in the form in which CommonMark compares labels."""
    return " ".join(label.split()).lower().upper()


def shown(text: str, describe: DescribeUpload, labels: Container[str] = (), *, is_html: bool = False) -> str:
    """Returns the text less comments, tags and link titles. `labels` are the keys of the link definitions."""
    return _InlineScanner(text, describe, labels, is_html=is_html).read()


def comment_starts(text: str, *, is_html: bool) -> list[int]:
    """Returns the position of each `<!--` that is markup, and not escaped or in backticks."""
    scanner = _InlineScanner(text, describe=lambda kind, name, address: "", labels=(), is_html=is_html)
    scanner.read()
    return scanner.comment_starts


class _InlineScanner:
    """Goes from one piece of markup to the next, and collects what each of them shows."""

    def __init__(self, text: str, describe: DescribeUpload, labels: Container[str], *, is_html: bool) -> None:
        self._text = text
        self._describe = describe
        self._labels = labels
        self._is_html = is_html
        self._at = 0
        self._parts: list[str] = []
        self._brackets: list[int] = []  # the parts that may yet open a link
        self._missing: set[str] = set()  # endings that the rest lacks: looking again would be quadratic
        self.comment_starts: list[int] = []

    def read(self) -> str:
        search = (_HTML_MARK if self._is_html else _MARK).search
        while found := search(self._text, self._at):
            self._parts.append(self._text[self._at : found.start()])
            self._at = found.end()
            self._parts.append(self._tag(found) if found["tag"] else self._mark(found[0]))
        return "".join(self._parts) + self._text[self._at :]

    def _mark(self, mark: str) -> str:
        """Returns what is shown for markup other than a tag, and moves past whatever belongs to it."""
        if mark in ("[", "!["):
            self._brackets.append(len(self._parts))
        elif mark == "]" and self._brackets:
            return self._link()
        elif mark.startswith("`"):
            start = self._at
            self._skip_past(f"`(?<!``)`{{{len(mark) - 1}}}(?!`)", start)  # as many backticks again
            return mark + self._text[start : self._at]
        elif mark in _ENDINGS:
            return self._hidden(mark)
        elif mark.startswith("&#") or (mark.startswith("&") and mark[1:] in html.entities.html5):
            return html.unescape(mark)
        elif mark.startswith("https://"):
            return self._describe("attachment", "", mark)
        return mark

    def _hidden(self, opening: str) -> str:
        """Skips a comment or the like. One with no end hides the rest of raw HTML, and is text elsewhere."""
        start = self._at
        if opening == "<!--":
            self.comment_starts.append(start - len(opening))
            start -= len("--")  # "<!-->" is a whole comment
        if self._skip_past(re.escape(_ENDINGS[opening]), start):
            return ""
        if self._is_html:
            self._at = len(self._text)
            return ""
        return opening

    def _skip_past(self, ending: str, start: int) -> bool:
        """Moves past the next match of the pattern, and returns whether there is one."""
        if ending not in self._missing and (found := re.compile(ending).search(self._text, start)):
            self._at = found.end()
            return True
        self._missing.add(ending)
        return False

    def _tag(self, found: re.Match[str]) -> str:
        name = found["tag"].lower()
        opens = not found[0].startswith("</")
        if opens and name in _UNSHOWN_CONTENT:
            self._skip_past(f"(?i)</{name}>", self._at)
        if opens and name in ("img", "video"):
            values = {key.lower(): "".join(value) for key, *value in _MEDIA_ATTRIBUTE.findall(found[0])}
            kind = "image" if name == "img" else "video"
            return self._describe(kind, values.get("alt", ""), values.get("src", ""))
        return _TAG_TEXT.get(name, "")

    def _link(self) -> str:
        """Returns what is shown for the link or image that a `]` ends, or the bracket if it ends none."""
        opener = self._brackets.pop()
        if target := _TARGET.match(self._text, self._at):
            address = target[1].strip("<>")
        elif (target := _LABEL.match(self._text, self._at)) and label_key(target[1]) in self._labels:
            address = ""
        else:
            return "]"
        self._at = target.end()
        is_image = self._parts[opener] == "!["
        name = "".join(self._parts[opener + 1 :])
        del self._parts[opener:]
        if is_image or _IS_UPLOAD.match(address):
            return self._describe("image" if is_image else "attachment", name, address)
        return f"[{name}]({address})" if name.strip() and _PLAIN_ADDRESS.fullmatch(address) else name

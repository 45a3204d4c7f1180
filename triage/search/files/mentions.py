"""Finds what an issue points at: stack frames, paths, links and the names of symbols.

Nothing here knows the repository; `tree.py` decides which file each mention means. Every pattern either
starts at a word boundary or is bounded, so a hostile body takes linear time.
"""

from __future__ import annotations

import re
from dataclasses import dataclass

MAX_MENTIONS = 200  # of each kind
MAX_TOKEN = 400

# No letters from Thai on: those scripts run into a path without a space.
_TOKEN = re.compile(r"[A-Za-z0-9_\u00c0-\u0dff@~.+$/\\:#-]+")
_JOINED_WORDS = re.compile(r"\w[./\\:_-]+\w|[a-z0-9][A-Z]")
_FILE = re.compile(r"(.*?\w\.[A-Za-z]\w{0,9})(:\d+|:line)?(?:[:#].*)?")
_PYTHON_FRAME = re.compile(r'File "([^"\n]{1,400})", line \d')
_JVM_FRAME = re.compile(r"\bat (?:[\w.@-]{0,100}/){0,2}([\w.$<>]{1,400})\(([\w$-]{1,100}\.[a-z]{2,6})[:)]")
# .NET and Rust name only the symbol when they were built without debug information.
_SYMBOL_FRAME = re.compile(
    r"^[ \t]{0,40}(?:at (\w+(?:\.\w+){2,})[^\s(]{0,100}\((?![^\n)]{0,200}\.[a-z]{2,6}[:)])"
    r"|\d{1,3}: {1,20}(?:0x[0-9a-f]{1,16} - )?<?(\w+(?:::\w+)+))",
    re.MULTILINE,
)
_REPOSITORY_LINK = re.compile(
    r"/(?:blob|blame|tree|raw|edit)/[^/]+/|raw\.githubusercontent\.com(?:/[^/]+){3}/"
)
# What follows one of these starts with the name of a package, be it the project or a dependency.
_INSTALL_PREFIX = re.compile(
    r".*(?:^|/)(?:(?:site|dist)-packages|node_modules(?:/@[^/]+)?|registry/src/[^/]+|gems|vendor"
    r"|(?:lib|lib64)/python[\d.]+|Python\d+/Lib|(?:go|go[\d.]+|libexec)/src|rustc/[0-9a-f]{40}|rustlib/src/rust"
    r"|pkg/mod/[^@]+(?=/[^/@]+@))/"
)
_VERSION = re.compile(r"[-@]v?\d+\.\d.*")
_SEGMENT = re.compile(r"[\w-]+")


@dataclass(frozen=True, slots=True)
class FileMention:
    """A path that an issue mentions."""

    parts: tuple[str, ...]  # folders, then the file's name
    installed: bool = False  # a prefix such as site-packages was cut, so the first part names a package


Name = tuple[str, ...]  # a::b::C, a.b.C or the path of a web page, in pieces


@dataclass(frozen=True, slots=True)
class Mentions:
    """All that one text mentions, by kind."""

    frames: list[FileMention | Name]  # innermost first
    files: list[FileMention]
    pages: list[Name]
    names: list[Name]


def find_mentions(text: str) -> Mentions:
    """Returns each distinct mention in `text`, in order of appearance unless it is a frame."""
    # Python alone prints the innermost frame last.
    frames: list[FileMention | Name] = [_file(path) for path in reversed(_PYTHON_FRAME.findall(text))]
    text = _PYTHON_FRAME.sub(" ", text)
    for method, name in _JVM_FRAME.findall(text):
        frames.append(FileMention((*method.split(".")[:-2], name), installed=True))
    text = _JVM_FRAME.sub(" ", text)
    symbols = [tuple(_SEGMENT.findall(dotnet or rust)) for dotnet, rust in _SYMBOL_FRAME.findall(text)]

    files: list[FileMention] = []
    pages: list[Name] = []
    names: list[Name] = []
    for token in dict.fromkeys(_TOKEN.findall(text)):
        if len(token) > MAX_TOKEN or not _JOINED_WORDS.search(token):
            continue
        token = token.rstrip(".:")
        if link := _REPOSITORY_LINK.search(token):
            files.append(_file(token[link.end() :].partition("#")[0]))
        elif token.startswith(("http://", "https://")) and not re.search(r"\.[cm]?[jt]sx?:\d", token):
            host_and_path = token.partition("#")[0].partition("://")[2]
            pages.append(tuple(_SEGMENT.findall(host_and_path.partition("/")[2])))
        else:
            if file := _FILE.fullmatch(token):
                path, line = file.groups()
                if line:
                    frames.append(_file(path))
                else:
                    files.append(_file(path))
            elif "/" in token:
                files.append(_file(token))
            if "/" not in token and "\\" not in token:
                names.append(tuple(_SEGMENT.findall(token)))
    return Mentions(
        frames=list(dict.fromkeys(frames + symbols))[:MAX_MENTIONS],
        files=list(dict.fromkeys(files))[:MAX_MENTIONS],
        pages=list(dict.fromkeys(filter(None, pages)))[:MAX_MENTIONS],
        names=list(dict.fromkeys(names))[:MAX_MENTIONS],
    )


def _file(path: str) -> FileMention:
    """Returns the path as a mention, without the folder that it was installed in or its package's version."""
    path = path.replace("\\", "/")
    prefix = _INSTALL_PREFIX.match(path)
    if prefix:
        path = path[prefix.end() :]
    parts = [part for part in path.split("/") if part not in ("", ".", "..")]
    if prefix and len(parts) > 1:
        parts[0] = _VERSION.sub("", parts[0])
    return FileMention(tuple(parts) or ("",), installed=bool(prefix))

"""Lists the files of a repository that can decide an owner, and finds which of them a mention means."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

from triage.search.files.mentions import FileMention, Name

_SKIPPED_FOLDER = re.compile(
    r"(?:^|/)(?:_*(?:tests?|specs?|fixtures?|snapshots?|mocks?)_*|(?:unit|integration|e2e)[-_]?tests?|e2e|cypress"
    r"|test[-_]?(?:data|cases|suite|files|fixtures)|androidTest|[^/]*\.(?:unit|integration|functional)?tests?"
    r"|changelogs?(?:\.d)?|\.changesets?|newsfragments|release[-_]?notes|node_modules|__generated__|\.git"
    r"|^vendor|ISSUE_TEMPLATE)(?:/|$)",
    re.IGNORECASE,
)
_SKIPPED_NAME = re.compile(
    r"[._-](?:tests?|spec)\.\w+$|^test_|^(?:tests?|conftest)\.\w+$|[a-z0-9]Tests?\.(?:java|kt|scala|cs|php|swift)$"
    r"|\.(?:snap|golden|lock|lockb|lockfile|resolved|min\.js|min\.css|js\.map|pb\.go|g\.dart)$|_pb2\.pyi?$"
    r"|[.-]lock\.\w+$|^go\.(?:work\.)?sum$|^npm-shrinkwrap\.json$|schema\.json$|[._]generated\.\w+$"
    r"|^(?i:change_?log|changes|history|news|releases|release[-_]?notes)(?:[-_.][^/]*)?\.(?:md|rst|txt|adoc)$"
    r"|^(?:CHANGELOG|ChangeLog|CHANGES|HISTORY|NEWS)$"
)
# Folders that say how a project is built, not what the code is about. Installing often drops or renames them.
_LAYOUT = frozenset({"src", "source", "sources", "lib", "dist", "build", "out", "esm", "cjs"})
# These files stand for their folder.
_ENTRY_POINTS = frozenset({"mod", "lib", "index", "init", "main", "readme"})
# Any project may have these, so they don't show whose file it is.
_COMMON = _ENTRY_POINTS | frozenset(
    "api app apps base bin cli client cmd common config core docs error errors helpers internal models "  # noqa: SIM905
    "packages pkg program scripts server service services settings setup types util utils views".split()
)
_BUILT_FROM = dict.fromkeys(("jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"), "js") | {
    "pyi": "py",
    "pyx": "py",
}
_PUNCTUATION = str.maketrans("", "", "_-. ")
_MAX_NAMESAKES = 200  # bounds the work for a name such as index.js
_MAX_PIECES = 12
_MAX_TIED_FILES = 8  # a mention that fits more files equally well says nothing

_NO, _DOUBTFUL, _SURE = range(3)
_Fit = tuple[int, ...]  # how certain a match is, then what breaks ties


def is_source(path: str) -> bool:
    """Returns False for tests, fixtures, lock files, changelogs, forms, and generated or vendored code."""
    folder, _, name = path.rpartition("/")
    return bool(name) and not _is_skipped(folder) and not _SKIPPED_NAME.search(name)


@lru_cache(maxsize=1 << 12)
def _is_skipped(folder: str) -> bool:
    return _SKIPPED_FOLDER.search(folder) is not None


class SourceTree:
    """A repository's source files. A `file` is a position in `paths` and in the lists beside it."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.paths = sorted(set(filter(is_source, paths)))
        self.position = {path: file for file, path in enumerate(self.paths)}
        self.folders: list[str] = []
        self.stems: list[str] = []
        self.topics: list[str] = []  # each file's stem, or its folder's name if it is an entry point
        self._by_stem: dict[str, list[int]] = defaultdict(list)
        self._by_topic: dict[str, list[int]] = defaultdict(list)
        for file, path in enumerate(self.paths):
            folder, _, name = path.rpartition("/")
            topic = stem = _stem(name)
            key = _key(stem)
            self._by_stem[key].append(file)
            if key in _ENTRY_POINTS and (above := meaningful_folders(folder)):
                topic = above[-1]
                key = _key(topic)
            self._by_topic[key].append(file)
            self.folders.append(folder)
            self.stems.append(stem)
            self.topics.append(topic)

    def resolve(self, mention: FileMention | Name) -> tuple[list[int], bool]:
        """Returns the files that fit a mention best, and whether more than their name agrees with it."""
        fits = self._path_fits(mention) if isinstance(mention, FileMention) else self._name_fits(mention)
        best = max(fits.values(), default=(_NO,))
        files = [file for file, fit in fits.items() if fit == best]
        certainty = best[0]
        if certainty == _NO or len(files) > _MAX_TIED_FILES:
            return [], False
        return files, certainty == _SURE

    @cached_property
    def _by_folder_and_stem(self) -> dict[tuple[tuple[str, ...], str], list[int]]:
        """A finer lookup, for a stem that too many files have."""
        files = defaultdict(list)
        for file, folder in enumerate(self.folders):
            files[meaningful_folders(folder)[-1:], self.stems[file]].append(file)
        return files

    def _path_fits(self, mention: FileMention) -> dict[int, _Fit]:
        """Returns how well a path fits each file that has its name."""
        name = mention.parts[-1]
        namesakes, language = self._by_stem.get(_key(_stem(name)), []), _language(name)
        if len(namesakes) > _MAX_NAMESAKES:
            place = meaningful_folders("/".join(mention.parts[:-1]))[-1:], _stem(name)
            namesakes = self._by_folder_and_stem.get(place, [])[:_MAX_NAMESAKES]
        return {
            file: self._fit(mention, file) for file in namesakes if _language(self.paths[file]) == language
        }

    def _name_fits(self, name: Name) -> dict[int, _Fit]:
        """Returns how well a symbol or page fits: one piece names the file, and earlier ones its folders."""
        keys = [_key(piece) for piece in name[:_MAX_PIECES]]
        fits: dict[int, _Fit] = {}
        for at, key in enumerate(keys):
            is_compound = _is_compound(name[at])
            for file in self._by_topic.get(key, [])[:_MAX_NAMESAKES]:
                agreed = len(_folder_keys(self.folders[file]).intersection(keys[:at]) - {key})
                if agreed or is_compound or len(name) > 1:
                    fits[file] = (_SURE if agreed else _DOUBTFUL, agreed, is_compound, at)
        return fits

    def _fit(self, mention: FileMention, file: int) -> _Fit:
        """Returns how well a path fits one file. `theirs` are the path's folders, and `ours` the file's."""
        parts = self.paths[file].split("/")
        literal = _common_suffix(mention.parts, parts)
        theirs = [_key(folder) for folder in meaningful_folders("/".join(mention.parts[:-1]))]
        ours = [_key(folder) for folder in meaningful_folders(self.folders[file])]
        agreed = _common_suffix(theirs, ours)
        distinctive_folder = not _COMMON.issuperset(ours[len(ours) - agreed :])
        distinctive_name = _key(self.stems[file]) not in _COMMON
        ends_with_mention = len(mention.parts) > 1 and literal == len(mention.parts)
        whole_path_mentioned = len(parts) > 1 and literal == len(parts)

        if mention.installed:
            certainty = self._installed_certainty(parts, theirs, ours)
        elif ends_with_mention or distinctive_folder or (distinctive_name and whole_path_mentioned):
            certainty = _SURE
        elif len(mention.parts) == 1 or agreed or _is_compound(self.stems[file]):
            certainty = _DOUBTFUL  # a bare name, a file that has moved, or the reporter's own
        else:
            certainty = _NO
        return certainty, agreed, literal, literal == len(parts)

    def _installed_certainty(self, parts: list[str], theirs: list[str], ours: list[str]) -> int:
        """Rates an installed file's path. Unless all of it in the package agrees, it is a dependency's."""
        agreed = _common_suffix(theirs, ours)
        if parts[-1].endswith(".py"):
            # site-packages/redis/client.py is not acme/redis/client.py.
            is_nested = "/".join([*parts[: -1 - agreed], "__init__.py"]) in self.position
            return _SURE if agreed == len(theirs) and (agreed or not ours) and not is_nested else _NO
        if theirs and agreed == len(theirs):
            return _SURE
        if agreed and ours[-1 - agreed : -agreed] == ["kotlin"]:
            return _SURE  # Kotlin leaves out the folders of the root package
        if agreed == len(ours) == len(theirs) - 1:
            # Where the repository is the package, the tree does not hold its name.
            if not _COMMON.issuperset(ours):
                return _SURE
            return _NO if _key(_stem(parts[-1])) in _COMMON else _DOUBTFUL
        return _NO


def _common_suffix(left: Sequence[str], right: Sequence[str]) -> int:
    """Returns how many items at the end of both are the same."""
    pairs = zip(reversed(left), reversed(right), strict=False)
    return next((at for at, (a, b) in enumerate(pairs) if a != b), min(len(left), len(right)))


def _stem(name: str) -> str:
    return name.rpartition(".")[0] or name


def _language(path: str) -> str:
    """Returns the extension, which is the same for a source file and for what is built from it."""
    _, dot, extension = path.rpartition("/")[2].rpartition(".")
    return _BUILT_FROM.get(extension, extension) if dot else ""


def _key(name: str) -> str:
    """Returns the same text for retry_policy, retry-policy and RetryPolicy."""
    return name.lower().translate(_PUNCTUATION)


def _is_compound(name: str) -> bool:
    return re.search(r"[^\W_][-_][^\W_]|[a-z0-9][A-Z]", name) is not None


@lru_cache(maxsize=1 << 12)
def meaningful_folders(folder: str) -> tuple[str, ...]:
    """Returns the names in a folder's path, without those such as src."""
    return tuple(name for name in folder.split("/") if name and name.lower() not in _LAYOUT)


@lru_cache(maxsize=1 << 12)
def _folder_keys(folder: str) -> frozenset[str]:
    """Returns the keys that may name a folder. .NET puts a whole namespace in one, and libfoo holds foo."""
    keys = {_key(piece) for name in meaningful_folders(folder) for piece in name.split(".")}
    return frozenset(keys | {key.removeprefix("lib") for key in keys})

"""CODEOWNERS, as GitHub reads it: the last matching line wins, and invalid lines are skipped."""

from __future__ import annotations

import fnmatch
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce

from triage.model.user_files import MB, too_large

LOCATIONS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")  # the first one found is used
MAX_BYTES = 3 * MB  # GitHub's own limit

_LONGEST = 4096  # no path is longer
_CATCH_ALL = ("*", "**", "/**", "**/*", "/**/*", "**/", "/**/")
_WORD = re.compile(r"(?:\\.|\S)+")
_OWNER = re.compile(r"@[A-Za-z0-9][\w-]*(/[\w.-]+)?|[^@\s]+@[^@\s.]+\.[^@\s]+", re.ASCII)
_TOKEN = re.compile(r"\\.|.", re.DOTALL)


@dataclass(frozen=True)
class Rule:
    line: int
    pattern: str
    owners: tuple[str, ...]

    @cached_property
    def levels(self) -> tuple[str, ...]:
        """One glob a folder level, where `**` stands for any number of levels."""
        parts = [part for part in self.pattern.split("/") if part]
        anchored = self.pattern.startswith("/") or len(parts) > 1
        levels = parts if anchored else ["**", *parts]
        if self.pattern.endswith("/") or parts[-1] == "**":
            return (*levels, "*", "**")  # everything below
        # `docs/*` means direct children; any other match of a folder covers what is inside it.
        return tuple(levels) if parts[-1] == "*" else (*levels, "**")


class _Branch:
    """The rules whose first `depth` levels are the same, so that a name is tried once for all of them.

    Branches grow when a path first reaches them: most runs look up a few paths, in a file of any size.
    """

    def __init__(self, glob: str, rules: list[Rule], depth: int) -> None:
        self._glob, self._rules, self._depth = glob, rules, depth
        self._literal = max(re.split(r"[*?\\]", glob), key=len)

    @cached_property
    def last_rule(self) -> Rule | None:
        """Of those that end here."""
        return next((rule for rule in reversed(self._rules) if len(rule.levels) == self._depth), None)

    @cached_property
    def _below(self) -> dict[str, _Branch]:
        groups = defaultdict(list)
        for rule in self._rules:
            if len(rule.levels) > self._depth:
                groups[rule.levels[self._depth]].append(rule)
        return {glob: _Branch(glob, rules, self._depth + 1) for glob, rules in groups.items()}

    @cached_property
    def _wild(self) -> list[_Branch]:
        return [branch for glob, branch in self._below.items() if glob != "**" and glob != branch._literal]

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """Unlike pathspec's, fnmatch's patterns do not backtrack over stars."""
        tokens = (
            f"[{token[-1]}]" if token in ("[", "\\[", "\\*", "\\?") else token[-1]
            for token in _TOKEN.findall(self._glob)
        )
        return re.compile(fnmatch.translate("".join(tokens)))

    def after(self, name: str) -> list[_Branch]:
        # Looking for the literal first saves compiling nearly every pattern.
        found = [branch for branch in self._wild if branch._literal in name and branch._pattern.match(name)]
        if (plain := self._below.get(name)) and plain._literal == name:
            found.append(plain)
        return [*found, self] if self._glob == "**" else found

    @staticmethod
    def step(branches: set[_Branch], name: str) -> set[_Branch]:
        return _Branch.with_skips([below for branch in branches for below in branch.after(name)])

    @staticmethod
    def with_skips(branches: Iterable[_Branch]) -> set[_Branch]:
        """Add each `**` that comes next, as it may stand for no level at all."""
        reached = set()
        branch: _Branch | None
        for branch in branches:
            while branch and branch not in reached:
                reached.add(branch)
                branch = branch._below.get("**")
        return reached


class CodeOwners:
    def __init__(self, text: str | None) -> None:
        if text and len(text.encode()) > MAX_BYTES:
            raise too_large("CODEOWNERS", MAX_BYTES)
        self.exists = text is not None
        self.rules: list[Rule] = []
        self.invalid: list[tuple[int, str]] = []  # line number, and what is wrong
        for number, line in enumerate(re.split(r"\r\n?|\n", (text or "").removeprefix("\ufeff")), 1):
            self._read_line(number, line)
        self._root = _Branch("", self.rules, 0)
        self._reached: dict[str, set[_Branch]] = {}  # by folder

    @cached_property
    def teams(self) -> tuple[str, ...]:
        """As `org/team`, each spelled as it first appears."""
        spelled: dict[str, str] = {}
        for rule in self.rules:
            for owner in rule.owners:
                if owner.startswith("@") and "/" in owner:
                    spelled.setdefault(owner.lower(), owner[1:])
        return tuple(spelled.values())

    def _read_line(self, number: int, line: str) -> None:
        words = []
        for word in _WORD.findall(line):
            if word.startswith("#"):
                break
            words.append(word)
        if not words:
            return
        pattern, *owners = words
        wrong = next((owner for owner in owners if not _OWNER.fullmatch(owner)), None)
        if pattern.startswith(("!", "\\#")) or "***" in pattern or not 0 < len(pattern.strip("/")) < _LONGEST:
            self.invalid.append((number, f"GitHub does not support the pattern `{pattern:.80}`"))
        elif pattern.startswith("@") and _OWNER.fullmatch(pattern):
            self.invalid.append(
                (number, f"it has owners but no pattern, such as `*`, before `{pattern:.80}`")
            )
        elif wrong:
            self.invalid.append((number, f"`{wrong:.80}` is not @user, @org/team or an e-mail address"))
        else:
            self.rules.append(Rule(number, pattern, tuple(owners)))

    def owners(self, path: str | None) -> tuple[str, ...]:
        """The owners of a path. With no path, those of the last catch-all rule."""
        if path is None:
            return next((rule.owners for rule in reversed(self.rules) if rule.pattern in _CATCH_ALL), ())
        rule = self.rule_for(path)
        return rule.owners if rule else ()

    def rule_for(self, path: str) -> Rule | None:
        folder, _, name = path.rpartition("/")
        if folder not in self._reached:
            top = _Branch.with_skips([self._root])
            self._reached[folder] = reduce(_Branch.step, folder.split("/") if folder else (), top)
        matching = (branch.last_rule for branch in _Branch.step(self._reached[folder], name))
        return max(filter(None, matching), key=lambda rule: rule.line, default=None)

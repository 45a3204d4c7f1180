"""Reads CODEOWNERS as GitHub does: the last matching line wins, and invalid lines are skipped."""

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

_LONGEST_PATH = 4096
_CATCH_ALL = ("*", "**", "/**", "**/*", "/**/*", "**/", "/**/")
_WORD = re.compile(r"(?:\\.|\S)+")
_OWNER = re.compile(r"@[A-Za-z0-9][\w-]*(/[\w.-]+)?|[^@\s]+@[^@\s.]+\.[^@\s]+", re.ASCII)
_TOKEN = re.compile(r"\\.|.", re.DOTALL)


@dataclass(frozen=True)
class Rule:
    """One valid line of CODEOWNERS."""

    line: int
    pattern: str
    owners: tuple[str, ...]

    @cached_property
    def levels(self) -> tuple[str, ...]:
        """The pattern as one glob for each folder level, where `**` stands for any number of levels."""
        parts = [part for part in self.pattern.split("/") if part]
        anchored = self.pattern.startswith("/") or len(parts) > 1
        levels = parts if anchored else ["**", *parts]
        if self.pattern.endswith("/") or parts[-1] == "**":
            return (*levels, "*", "**")  # everything below
        # `docs/*` means direct children; any other match of a folder covers what is inside it.
        return tuple(levels) if parts[-1] == "*" else (*levels, "**")


class _RuleNode:
    """A node in a tree of rules: those whose first `depth` levels are the same, and so are matched once.

    Nodes are built when a path first reaches them: most runs look up a few paths, in a file of any size.
    """

    def __init__(self, glob: str, rules: list[Rule], depth: int) -> None:
        self._glob, self._rules, self._depth = glob, rules, depth
        self._literal = max(re.split(r"[*?\\]", glob), key=len)

    @cached_property
    def last_rule(self) -> Rule | None:
        """The last in the file of the rules that end at this node."""
        return next((rule for rule in reversed(self._rules) if len(rule.levels) == self._depth), None)

    @cached_property
    def _children(self) -> dict[str, _RuleNode]:
        groups = defaultdict(list)
        for rule in self._rules:
            if len(rule.levels) > self._depth:
                groups[rule.levels[self._depth]].append(rule)
        return {glob: _RuleNode(glob, rules, self._depth + 1) for glob, rules in groups.items()}

    @cached_property
    def _wildcard_children(self) -> list[_RuleNode]:
        return [node for glob, node in self._children.items() if glob != "**" and glob != node._literal]

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """This node's glob as a regular expression."""
        # Unlike pathspec's, fnmatch's patterns do not backtrack over stars. Brackets are its only escape.
        tokens = (
            f"[{token[-1]}]" if token in ("[", "\\[", "\\*", "\\?") else token[-1]
            for token in _TOKEN.findall(self._glob)
        )
        return re.compile(fnmatch.translate("".join(tokens)))

    def _next_nodes(self, name: str) -> list[_RuleNode]:
        """Returns the nodes that one more folder or file name leads to from here."""
        # Looking for the literal first saves compiling nearly every pattern.
        found = [
            node for node in self._wildcard_children if node._literal in name and node._pattern.match(name)
        ]
        if (plain := self._children.get(name)) and plain._literal == name:
            found.append(plain)
        return [*found, self] if self._glob == "**" else found

    @staticmethod
    def descend(nodes: set[_RuleNode], name: str) -> set[_RuleNode]:
        return _RuleNode.with_double_stars([child for node in nodes for child in node._next_nodes(name)])

    @staticmethod
    def with_double_stars(nodes: Iterable[_RuleNode]) -> set[_RuleNode]:
        """Returns the nodes and each `**` that follows one, since it may stand for no level at all."""
        reached = set()
        node: _RuleNode | None
        for node in nodes:
            while node and node not in reached:
                reached.add(node)
                node = node._children.get("**")
        return reached


class CodeOwners:
    """A CODEOWNERS file, which may be missing."""

    def __init__(self, text: str | None) -> None:
        if text and len(text.encode()) > MAX_BYTES:
            raise too_large("CODEOWNERS", MAX_BYTES)
        self.rules: list[Rule] = []
        self.invalid: list[tuple[int, str]] = []  # line number, and what is wrong
        for number, line in enumerate(re.split(r"\r\n?|\n", (text or "").removeprefix("\ufeff")), 1):
            self._read_line(number, line)
        self._root = _RuleNode("", self.rules, 0)
        self._reached: dict[str, set[_RuleNode]] = {}  # by folder

    @cached_property
    def teams(self) -> tuple[str, ...]:
        """The teams that own something, as `org/team`, each spelled as it first appears."""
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
        if problem := _problem(pattern, owners):
            self.invalid.append((number, problem))
        else:
            self.rules.append(Rule(number, pattern, tuple(owners)))

    def owners(self, path: str | None) -> tuple[str, ...]:
        """Returns the owners of a path. With no path, returns those of the last catch-all rule."""
        if path is None:
            return next((rule.owners for rule in reversed(self.rules) if rule.pattern in _CATCH_ALL), ())
        rule = self.rule_for(path)
        return rule.owners if rule else ()

    def rule_for(self, path: str) -> Rule | None:
        """Returns the last rule that matches the path."""
        folder, _, name = path.rpartition("/")
        if folder not in self._reached:
            top = _RuleNode.with_double_stars([self._root])
            self._reached[folder] = reduce(_RuleNode.descend, folder.split("/") if folder else (), top)
        matching = (node.last_rule for node in _RuleNode.descend(self._reached[folder], name))
        return max(filter(None, matching), key=lambda rule: rule.line, default=None)


def _problem(pattern: str, owners: list[str]) -> str | None:
    """Returns why GitHub would skip a line, or None if it is valid."""
    has_valid_length = 0 < len(pattern.strip("/")) < _LONGEST_PATH
    if pattern.startswith(("!", "\\#")) or "***" in pattern or not has_valid_length:
        return f"GitHub does not support the pattern `{pattern:.80}`"
    if pattern.startswith("@") and _OWNER.fullmatch(pattern):
        return f"it has owners but no pattern, such as `*`, before `{pattern:.80}`"
    for owner in owners:
        if not _OWNER.fullmatch(owner):
            return f"`{owner:.80}` is not @user, @org/team or an e-mail address"
    return None

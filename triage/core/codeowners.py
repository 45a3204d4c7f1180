"""CODEOWNERS, as GitHub reads it: the last matching line wins, and invalid lines are skipped."""

from __future__ import annotations

import fnmatch
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from triage.core.inputs import MB, too_large

LOCATIONS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")  # the first one found is used
MAX_BYTES = 3 * MB  # GitHub's own limit

_LONGEST = 4096  # no path is longer
_WORD = re.compile(r"(?:\\.|\S)+")
_OWNER = re.compile(r"@[A-Za-z0-9][\w-]*(/[\w.-]+)?|[^@\s]+@[^@\s.]+\.[^@\s]+", re.ASCII)
_TOKEN = re.compile(r"\\.|.", re.DOTALL)


@dataclass(frozen=True)
class Rule:
    line: int
    pattern: str
    owners: tuple[str, ...]

    @cached_property
    def _segments(self) -> list[_Glob | None]:
        """One glob a folder level; None stands for `**`."""
        parts = [part for part in self.pattern.split("/") if part]
        anchored = self.pattern.startswith("/") or len(parts) > 1
        segments = [None if part == "**" else _Glob(part) for part in parts]
        if not anchored:
            segments.insert(0, None)
        if self.pattern.endswith("/") or parts[-1] == "**":
            return [*segments, _Glob("*"), None]  # everything below
        # `docs/*` means direct children; any other match of a folder covers what is inside it.
        return segments if parts[-1] == "*" else [*segments, None]

    @cached_property
    def _longest_literal(self) -> str:
        return max(re.split(r"[*?/\\]", self.pattern), key=len)

    def matches(self, path: str) -> bool:
        if self._longest_literal not in path:  # saves compiling nearly every pattern
            return False
        names = path.split("/")
        reached = {0}  # how many of the names the segments so far can have used up
        for segment in self._segments:
            if segment is None:
                reached = set(range(min(reached), len(names) + 1))
            else:
                reached = {at + 1 for at in reached if at < len(names) and segment.matches(names[at])}
            if not reached:
                return False
        return len(names) in reached


class _Glob:
    """One name with `*` and `?`. Unlike pathspec's, fnmatch's patterns do not backtrack over stars."""

    def __init__(self, part: str) -> None:
        tokens = (
            f"[{token[-1]}]" if token in ("[", "\\[", "\\*", "\\?") else token[-1]
            for token in _TOKEN.findall(part)
        )
        self.matches = re.compile(fnmatch.translate("".join(tokens))).match


class CodeOwners:
    def __init__(self, text: str | None) -> None:
        if text and len(text.encode()) > MAX_BYTES:
            raise too_large("CODEOWNERS", MAX_BYTES)
        self.exists = text is not None
        self.rules: list[Rule] = []
        self.invalid: list[tuple[int, str]] = []  # line number, and what is wrong
        self._by_name: dict[str, list[Rule]] = defaultdict(list)
        for number, line in enumerate(re.split(r"\r\n?|\n", (text or "").removeprefix("\ufeff")), 1):
            self._read_line(number, line)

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
        elif wrong:
            self.invalid.append((number, f"`{wrong:.80}` is not @user, @org/team or an e-mail address"))
        else:
            rule = Rule(number, pattern, tuple(owners))
            self.rules.append(rule)
            # Filed under a name that every matching path has, so that a lookup tries few rules.
            plain = [part for part in pattern.split("/") if part and not re.search(r"[*?\\]", part)]
            self._by_name[plain[-1] if plain else ""].append(rule)

    def owners(self, path: str | None) -> tuple[str, ...]:
        """The owners of a path. With no path, only a lone catch-all rule can answer."""
        if path is None:
            lone = len(self.rules) == 1 and self.rules[0].pattern in ("*", "**", "/**", "**/*", "/**/*")
            return self.rules[0].owners if lone else ()
        candidates = [rule for name in {"", *path.split("/")} for rule in self._by_name.get(name, ())]
        candidates.sort(key=lambda rule: -rule.line)
        return next((rule.owners for rule in candidates if rule.matches(path)), ())

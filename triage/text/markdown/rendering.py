"""Writes pieces of lines out as Markdown, with a mark wherever some are left out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from triage.text.cleaning import GAP
from triage.text.markdown.lines import Line

_BACKTICKS = re.compile(r"\s*(`{3,})")


@dataclass(frozen=True, slots=True)
class Piece:
    """A line or a part of one: the unit that is kept or left out."""

    line: Line
    text: str
    continues: bool = False  # the piece before it is of the same line


def fences_for(pieces: Sequence[Piece | None]) -> dict[int, str]:
    """Returns, for each block of code, a fence that is longer than any inside it."""
    fences: dict[int, str] = {}
    for piece in pieces:
        if piece and piece.line.kind == "code":
            fence = fences.setdefault(piece.line.block, "```")
            inner = _BACKTICKS.match(piece.text)
            if inner and len(inner[1]) >= len(fence):
                fences[piece.line.block] = inner[1] + "`"
    return fences


def separator(pieces: Sequence[Piece | None], at: int) -> str:
    """Returns the line ends that go before the piece at `at`."""
    before = pieces[at - 1] if at else None
    piece = pieces[at]
    if before is None or piece is None:
        return "\n"
    if piece.continues:
        return ""
    return "\n" if before.line.block == piece.line.block or before.line.level else "\n\n"


def write(pieces: Sequence[Piece | None]) -> str:
    """Returns the Markdown. None stands for a piece that is left out, and each run of them gets one mark."""
    fences = fences_for(pieces)
    parts: list[str] = []
    last = None
    for at, piece in enumerate(pieces):
        if piece is None:
            continue
        line = piece.line
        is_new_block = last is None or last.block != line.block
        if last and is_new_block and last.kind == "code":
            parts.append(f"\n{fences[last.block]}")
        if at and pieces[at - 1] is None:
            parts.append(f"\n{GAP}")
        parts.append(separator(pieces, at))
        if is_new_block and line.kind == "code":
            parts.append(f"{fences[line.block]}{line.language}\n")
        parts.append(piece.text)
        last = line
    if last and last.kind == "code":
        parts.append(f"\n{fences[last.block]}")
    if pieces and pieces[-1] is None:
        parts.append(f"\n{GAP}")
    return "".join(parts).lstrip("\n")

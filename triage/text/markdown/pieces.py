"""Pieces of lines written out as Markdown, with a mark wherever some are left out."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from triage.text.cleaning import GAP
from triage.text.markdown.lines import Line

_BACKTICKS = re.compile(r"\s*(`{3,})")


@dataclass(frozen=True, slots=True)
class Piece:
    line: Line
    text: str
    continues: bool = False  # the piece before it is of the same line


def fences_for(pieces: Sequence[Piece | None]) -> dict[int, str]:
    """For each block of code, a fence that nothing in it can close."""
    fences: dict[int, str] = {}
    for piece in pieces:
        if piece and piece.line.kind == "code":
            inner = _BACKTICKS.match(piece.text)
            fences[piece.line.block] = max(
                fences.get(piece.line.block, "```"), f"{inner[1]}`" if inner else ""
            )
    return fences


def separator(pieces: Sequence[Piece | None], at: int) -> str:
    before, piece = pieces[at - 1] if at else None, pieces[at]
    if before is None or piece is None:
        return "\n"
    if piece.continues:
        return ""
    return "\n" if before.line.block == piece.line.block or before.line.level else "\n\n"


def write(pieces: Sequence[Piece | None]) -> str:
    """The text, with one mark for each run of pieces that is left out."""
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

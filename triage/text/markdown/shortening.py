"""Shortens Markdown to a number of bytes, keeping prose first, then errors, then code, then logs.

The lines are cut into pieces, each piece gets a rank, and the best that fit are written in their own order.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

from triage.text.cleaning import GAP, is_error
from triage.text.markdown.lines import UNSPACED, Line
from triage.text.markdown.rendering import Piece, fences_for, separator, write

_EXCERPT = 600  # bytes; below this there is no room for headings
_DUMP_LINES = 10
_LONGEST_ERROR = 200
_GAP_COST = len(GAP) + 2
_SMALLEST_ROOM = 40  # bytes that are still worth filling
_WORD = re.compile(rf"[{UNSPACED}]{{2}}|(?<!\S)[^\W\d_]++(?:['’][a-z]+)?[,.:;!?]?(?!\S)")
_NUMBER = re.compile(r"\d+")
_LINK_ADDRESS = re.compile(r"\[([^\[\]]{1,200})\]\(https?://[^\s()\[]{1,300}\)")
_STACK_FRAME = re.compile(r"\s*+(?:at |\d+: )")
_SETUP = re.compile(
    r"(?!.*(?:work|regress|descri|reproduc|problem))"
    r".*(?:version|did you install|operating system|\bos\b|platform|environment|checklist|confirm|版本|环境)",
    re.IGNORECASE,
)
_SETUP_WAITS = 300  # bytes that each other section gets before a section on versions gets any
_PLEDGE = re.compile(r"\b(?:search|read|agree|checked|duplicate|conduct)", re.IGNORECASE)


class _Worth(IntEnum):
    """What a piece is, in the order in which pieces are kept."""

    PROSE = 0
    ERROR = 1
    ASIDE = 2  # short code, a table, a pledge
    DUMP = 3  # a log, a package list, long code


class _Rank(NamedTuple):
    """Lower ranks are kept first."""

    worth: _Worth
    turn: int  # among the pieces of that worth


def fit(lines: Sequence[Line], limit: int) -> str:
    """Returns the lines as Markdown of at most `limit` bytes, with a mark wherever something is left out."""
    whole = write([Piece(line, line.lead + line.text) for line in lines])
    if _size(whole) <= limit:
        return whole
    if limit < _EXCERPT:
        lines = list(_without_headings(_without_setup(lines))) or lines
        lines = [_without_addresses(line) for line in lines]
    pieces, ranks = _ranked_pieces(lines, limit)
    _promote_errors(pieces, ranks, limit)
    chosen = _choose(pieces, ranks, limit)
    if not chosen:
        return whole.encode()[: max(limit, 0)].decode(errors="ignore")
    return write([piece if at in chosen else None for at, piece in enumerate(pieces)])


def _size(text: str) -> int:
    return len(text.encode())


def _is_sentence(text: str) -> bool:
    """Returns whether the text starts with four words or more, and is at least half words."""
    words = len(_WORD.findall(text, 0, 300))
    return words >= 4 and words * 2 >= len(text[:300].split())


def _without_addresses(line: Line) -> Line:
    has_link = line.kind != "code" and "](" in line.text
    return replace(line, text=_LINK_ADDRESS.sub(r"\1", line.text)) if has_link else line


def _asks_for_setup(heading: Line) -> bool:
    return len(heading.text) < 100 and _SETUP.match(heading.text) is not None


def _without_setup(lines: Sequence[Line]) -> list[Line]:
    """Returns the lines less the sections on versions, which do not say what the issue is about."""
    kept, is_setup = [], False
    for line in lines:
        if line.level:
            is_setup = _asks_for_setup(line)
        if not is_setup or (line.kind == "prose" and len(line.text) > 100):
            kept.append(line)
    return kept


def _without_headings(lines: Sequence[Line]) -> Iterator[Line]:
    """Yields the lines less their headings. A short answer means nothing alone, so it keeps its question."""
    for before, line, after in zip([None, *lines], lines, [*lines[1:], None], strict=False):
        is_last = _ends_section(line, after)
        if line.level:
            if is_last:  # no question, since nothing answers it
                yield replace(line, kind="prose", level=0, lead="")
        elif before and before.level and is_last and line.kind == "prose" and _is_short(line.text):
            question = before.text.strip("*:")
            if not question.endswith("?"):
                question += ":"
            yield replace(line, kind="row", lead="", text=f"{question} {line.text}")
        else:
            yield line


def _ends_section(line: Line, after: Line | None) -> bool:
    """Returns whether nothing follows the line but a heading. A heading's own subsection does not count."""
    if after is None:
        return True
    is_subsection = 0 < line.level < after.level
    return after.level > 0 and not is_subsection


def _is_short(answer: str) -> bool:
    return _size(answer) <= 40 or not _is_sentence(answer)


def _worths(block: list[Line], is_excerpt: bool) -> Iterator[_Worth]:
    """Yields the worth of each line. A log or a package list is a dump even when it has no fence."""
    openings = [_NUMBER.sub("0", line.text[:20]).partition(" ")[0] for line in block]
    counts = Counter(openings)
    for line, opening in zip(block, openings, strict=True):
        if line.kind in ("code", "row"):
            yield _Worth.ASIDE if len(block) <= 2 * _DUMP_LINES or line is block[0] else _Worth.DUMP
        elif line.kind == "box":
            yield _Worth.ASIDE if is_excerpt or _PLEDGE.search(line.text) else _Worth.PROSE
        elif len(block) >= _DUMP_LINES and (counts[opening] >= _DUMP_LINES or not _is_sentence(line.text)):
            yield _Worth.DUMP
        elif is_excerpt:
            yield _Worth.PROSE if _is_sentence(line.text) and not line.quoted else _Worth.ASIDE
        elif len(line.text) > 500 and not _is_sentence(line.text):
            yield _Worth.ASIDE
        else:
            yield _Worth.PROSE


def _ranked_pieces(lines: Sequence[Line], limit: int) -> tuple[list[Piece], list[_Rank]]:
    """Returns the lines in pieces, and the rank of each piece."""
    is_excerpt = limit < _EXCERPT
    width = 30 if is_excerpt else 160
    pieces: list[Piece] = []
    ranks: list[_Rank] = []
    prose_bytes = (
        0  # in this section: the sections take turns, so that a long one does not crowd out the rest
    )
    for _, group in groupby(lines, lambda line: line.block):
        block = list(group)
        for at, (line, worth) in enumerate(zip(block, _worths(block, is_excerpt), strict=True)):
            if line.level:
                prose_bytes = _SETUP_WAITS if _asks_for_setup(line) else 0
            for part, text in enumerate(_split(line, width, by_sentences=worth == _Worth.PROSE)):
                if worth == _Worth.PROSE:
                    turn = prose_bytes
                    prose_bytes += _size(text)
                elif worth == _Worth.DUMP:
                    # A dump's start says what it is, and its end how it came out.
                    turn = min(at, 2 * (len(block) - at)) + part
                else:
                    turn = 0
                pieces.append(Piece(line, text, continues=part > 0))
                ranks.append(_Rank(worth, turn))
    return pieces, ranks


def _split(line: Line, width: int, *, by_sentences: bool) -> list[str]:
    """Returns the line in parts of about `width` characters. A heading stays whole."""
    text = line.lead + line.text
    if line.level or len(text) <= width:
        return [text]
    words = rf".{{1,{width}}}(?: |$)|.{{1,{width}}}|^$"
    sentence = rf".{{1,{width}}}?(?:[.!?] |[。！？]|$)"
    return re.findall(f"{sentence}|{words}" if by_sentences else words, text)


def _promote_errors(pieces: list[Piece], ranks: list[_Rank], limit: int) -> None:
    """Gives a better rank to the error messages that are not in prose."""
    errors = [span for span in _errors(pieces) if ranks[span.start].worth != _Worth.PROSE]
    for at, span in enumerate(errors):
        if at == 0 and limit >= _EXCERPT:
            rank = _Rank(_Worth.PROSE, limit // 2)  # worth more than the end of a long description
        else:
            # The first errors tell the cause and the last the outcome, so take from both ends in turn.
            rank = _Rank(_Worth.ERROR, min(2 * at, 2 * (len(errors) - at) - 1))
        for index in span:
            ranks[index] = rank


def _errors(pieces: list[Piece]) -> list[range]:
    """Returns the pieces of each distinct error message: the rest of its line, and the next after a colon."""
    found: dict[str, range] = {}
    end = 0
    for at, piece in enumerate(pieces):
        if at < end or len(piece.text) < 5 or not is_error(piece.text) or _STACK_FRAME.match(piece.line.text):
            continue
        end, text = at + 1, piece.text
        while end < len(pieces) and len(text) < _LONGEST_ERROR and pieces[end].line.block == piece.line.block:
            if not (pieces[end].continues or text.endswith(":")):
                break
            text += pieces[end].text
            end += 1
        found.setdefault(_NUMBER.sub("0", text), range(at, end))
    return list(found.values())


def _choose(pieces: list[Piece], ranks: list[_Rank], limit: int) -> set[int]:
    """Returns the positions of the best pieces that fit, along with their headings, fences and gap marks."""
    headings = _heading_positions(pieces)
    fences = fences_for(pieces)
    chosen: set[int] = set()
    started_blocks: set[int] = set()
    finished_worths: set[_Worth] = set()
    room = limit - _GAP_COST
    for at in sorted(range(len(pieces)), key=ranks.__getitem__):
        line, worth = pieces[at].line, ranks[at].worth
        # Such a heading is chosen only along with a piece under it.
        is_heading_with_text = line.level and at + 1 < len(pieces) and not pieces[at + 1].line.level
        if at in chosen or is_heading_with_text or worth in finished_worths:
            continue
        wanted = [at]
        heading = headings[at]
        if heading is not None and heading != at and heading not in chosen:
            wanted = [heading, at]
        cost = 0
        if line.kind == "code" and line.block not in started_blocks:
            cost += 2 * len(fences[line.block]) + _size(line.language) + 2
        for index in wanted:
            cost += _cost(pieces, index, chosen)
            chosen.add(index)
        if cost <= room:
            room -= cost
            started_blocks.add(line.block)
            continue
        chosen.difference_update(wanted)
        if cost < limit:
            # Going on with smaller pieces of this worth would fill the room with scraps from all over.
            finished_worths.add(worth)
            if room < _SMALLEST_ROOM:
                break
    return chosen


def _heading_positions(pieces: list[Piece]) -> list[int | None]:
    """Returns, for each piece, the position of the heading of its section."""
    positions: list[int | None] = []
    heading = None
    for at, piece in enumerate(pieces):
        if piece.line.level:
            heading = at
        positions.append(heading)
    return positions


def _cost(pieces: list[Piece], at: int, chosen: set[int]) -> int:
    """Returns the bytes that choosing a piece adds. It splits, narrows or fills the gap that it is in."""
    gaps_beside = [near for near in (at - 1, at + 1) if 0 <= near < len(pieces) and near not in chosen]
    new_gaps = len(gaps_beside) - 1
    return _size(pieces[at].text) + len(separator(pieces, at)) + new_gaps * _GAP_COST

"""Lines written out within a limit. What goes is chosen by worth: prose stays, then errors, then dumps."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from itertools import groupby

from triage.text.cleaning import GAP, is_error
from triage.text.markdown.lines import UNSPACED, Line
from triage.text.markdown.pieces import Piece, fences_for, separator, write

_EXCERPT = 600  # bytes; below this there is no room for headings
_DUMP_LINES = 10
_LONGEST_ERROR = 200
_GAP_COST = len(GAP) + 2
_WORD = re.compile(rf"[{UNSPACED}]{{2}}|(?<!\S)[^\W\d_]++(?:['’][a-z]+)?[,.:;!?]?(?!\S)")
_NUMBER = re.compile(r"\d+")
_LINK_ADDRESS = re.compile(r"\[([^\[\]]{1,200})\]\(https?://[^\s()\[]{1,300}\)")
_STACK_FRAME = re.compile(r"\s*+(?:at |\d+: )")
_SETUP = re.compile(
    r"(?!.*(?:work|regress|descri|reproduc|problem))"
    r".*(?:version|did you install|operating system|\bos\b|platform|environment|checklist|confirm|版本|环境)",
    re.IGNORECASE,
)
_SETUP_WAITS = 300  # bytes of the other sections
_PLEDGE = re.compile(r"\b(?:search|read|agree|checked|duplicate|conduct)", re.IGNORECASE)


class _Worth(IntEnum):
    PROSE = 0
    ERROR = 1
    ASIDE = 2
    DUMP = 3


def fit(lines: Sequence[Line], limit: int) -> str:
    whole = write([Piece(line, line.lead + line.text) for line in lines])
    if _size(whole) <= limit:
        return whole
    if limit < _EXCERPT:
        lines = [_without_addresses(line) for line in list(_without_headings(_without_setup(lines))) or lines]
    pieces, ranks = _ranked(lines, limit)
    chosen = _choose(pieces, ranks, limit)
    if not chosen:
        return whole.encode()[: max(limit, 0)].decode(errors="ignore")
    return write([piece if at in chosen else None for at, piece in enumerate(pieces)])


def _size(text: str) -> int:
    return len(text.encode())


def _is_sentence(text: str) -> bool:
    words = len(_WORD.findall(text, 0, 300))
    return words >= 4 and words * 2 >= len(text[:300].split())


def _without_addresses(line: Line) -> Line:
    has_link = line.kind != "code" and "](" in line.text
    return replace(line, text=_LINK_ADDRESS.sub(r"\1", line.text)) if has_link else line


def _asks_for_setup(heading: Line) -> bool:
    return len(heading.text) < 100 and _SETUP.match(heading.text) is not None


def _without_setup(lines: Sequence[Line]) -> list[Line]:
    """Forms often ask for versions first, which say nothing of what the report is about."""
    kept, is_setup = [], False
    for line in lines:
        is_setup = _asks_for_setup(line) if line.level else is_setup
        if not is_setup or (line.kind == "prose" and len(line.text) > 100):
            kept.append(line)
    return kept


def _without_headings(lines: Sequence[Line]) -> Iterator[Line]:
    """A short answer means nothing alone, so it takes its question along, as a row."""
    for before, line, after in zip([None, *lines], lines, [*lines[1:], None], strict=False):
        is_last = after is None or 0 < after.level <= (line.level or after.level)
        if line.level:
            if is_last:  # no question, since nothing answers it
                yield replace(line, kind="prose", level=0, lead="")
        elif before and before.level and is_last and line.kind == "prose" and _is_short(line.text):
            question = before.text.strip("*:")
            yield replace(
                line, kind="row", lead="", text=f"{question}{':' * (question[-1:] != '?')} {line.text}"
            )
        else:
            yield line


def _is_short(answer: str) -> bool:
    return _size(answer) <= 40 or not _is_sentence(answer)


def _worths(block: list[Line], is_excerpt: bool) -> Iterator[_Worth]:
    """A log or a package list is a dump even when it is pasted with no fence."""
    openings = [_NUMBER.sub("0", line.text[:20]).partition(" ")[0] for line in block]
    counts = Counter(openings)
    for line, opening in zip(block, openings, strict=True):
        if line.kind in ("code", "row"):
            yield _Worth.ASIDE if len(block) <= 2 * _DUMP_LINES or line is block[0] else _Worth.DUMP
        elif line.kind == "box":
            yield _Worth.ASIDE if is_excerpt or _PLEDGE.search(line.text) else _Worth.PROSE
        elif len(block) >= _DUMP_LINES and (counts[opening] >= _DUMP_LINES or not _is_sentence(line.text)):
            yield _Worth.DUMP
        elif (is_excerpt and line.quoted) or (
            (is_excerpt or len(line.text) > 500) and not _is_sentence(line.text)
        ):
            yield _Worth.ASIDE
        else:
            yield _Worth.PROSE


def _ranked(lines: Sequence[Line], limit: int) -> tuple[list[Piece], list[tuple[_Worth, int]]]:
    """The lines in pieces, each with its worth and its turn among pieces of that worth."""
    is_excerpt = limit < _EXCERPT
    width = 30 if is_excerpt else 160
    by_words = re.compile(rf".{{1,{width}}}(?: |$)|.{{1,{width}}}|^$")
    by_sentences = re.compile(rf".{{1,{width}}}?(?:[.!?] |[。！？]|$)|{by_words.pattern}")
    pieces: list[Piece] = []
    ranks: list[tuple[_Worth, int]] = []
    said = 0  # in this section: the sections take turns, so that a long one does not crowd out the rest
    for _, group in groupby(lines, lambda line: line.block):
        block = list(group)
        for at, (line, worth) in enumerate(zip(block, _worths(block, is_excerpt), strict=True)):
            if line.level:
                said = _SETUP_WAITS if _asks_for_setup(line) else 0
            text, cut = line.lead + line.text, by_sentences if worth == _Worth.PROSE else by_words
            for part, piece in enumerate([text] if line.level or len(text) <= width else cut.findall(text)):
                pieces.append(Piece(line, piece, part > 0))
                # A dump's start says what it is, and its end how it came out.
                turn = min(at, 2 * (len(block) - at)) + part if worth == _Worth.DUMP else 0
                ranks.append((worth, said if worth == _Worth.PROSE else turn))
                said += _size(piece) if worth == _Worth.PROSE else 0
    errors = [span for span in _errors(pieces) if ranks[span.start][0] != _Worth.PROSE]
    for at, span in enumerate(errors):
        # The first errors tell the cause and the last the outcome, so take from both ends in turn.
        rank = _Worth.ERROR, min(2 * at, 2 * (len(errors) - at) - 1)
        if at == 0 and not is_excerpt:
            rank = _Worth.PROSE, limit // 2  # worth more than the end of a long description
        ranks[span.start : span.stop] = [rank] * len(span)
    return pieces, ranks


def _errors(pieces: list[Piece]) -> list[range]:
    """The pieces of each distinct error message: the rest of its line, and the next if it ends in a colon."""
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


def _choose(pieces: list[Piece], ranks: list[tuple[_Worth, int]], limit: int) -> set[int]:
    """The best pieces that fit, with their headings, fences and the marks of the gaps between them."""
    headings: list[int | None] = []
    for at, piece in enumerate(pieces):
        headings.append(at if piece.line.level else headings[-1] if headings else None)
    fences = fences_for(pieces)
    chosen: set[int] = set()
    opened: set[int] = set()  # blocks
    full: set[_Worth] = set()
    room = limit - _GAP_COST
    for at in sorted(range(len(pieces)), key=ranks.__getitem__):
        line, worth = pieces[at].line, ranks[at][0]
        is_answered = line.level and at + 1 < len(pieces) and not pieces[at + 1].line.level
        if at in chosen or is_answered or worth in full:
            continue
        heading = headings[at]
        wanted = [at] if heading is None or heading == at or heading in chosen else [heading, at]
        cost = 0
        if line.kind == "code" and line.block not in opened:
            cost += 2 * len(fences[line.block]) + _size(line.language) + 2
        for index in wanted:
            gaps = sum(0 <= near < len(pieces) and near not in chosen for near in (index - 1, index + 1)) - 1
            cost += _size(pieces[index].text) + len(separator(pieces, index)) + gaps * _GAP_COST
            chosen.add(index)
        if cost <= room:
            room -= cost
            opened.add(line.block)
        else:
            chosen.difference_update(wanted)
            if cost < limit:  # or else scraps from all over would fill what is left
                full.update(_Worth if room < 40 else [worth])
    return chosen

"""Finds where a Markdown file has code and comments, for a caller that reads the rest exactly as typed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Literal

from markdown_it.token import Token

from triage.text.inline import comment_starts
from triage.text.markdown.parser import BUDGET, parse


@dataclass(frozen=True, slots=True)
class Region:
    """A stretch of the text. "code" is indented or in `<pre>`, and the parser gave up on "unparsed"."""

    kind: Literal["fence", "code", "comment", "unparsed"]
    start: int
    end: int
    lacks_end: bool = False  # so it may cover more than its writer meant


def find_regions(text: str) -> list[Region]:
    """Returns the regions in order, with no overlap. Every line must end in a plain line feed."""
    # No ordinary text takes a step for each character, so a file of any length is read whole.
    parsed = parse(text, budget=BUDGET + len(text))
    line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    if (unparsed := parsed.first_unparsed_line()) is not None:
        return [Region("unparsed", line_starts[unparsed], len(text))]

    regions: list[Region] = []
    read_to = 0
    for token in parsed.tokens:
        if token.nesting or not token.map:
            continue
        start = max(line_starts[token.map[0]], read_to)
        end = line_starts[token.map[1]]
        if start < end:
            regions += _regions_of_block(token, text, start, end)
            read_to = max(end, regions[-1].end) if regions else end

    # A stray fence pairs up with the next one, so only the last seems to lack its end. Any of them may.
    if any(region.kind == "fence" and region.lacks_end for region in regions):
        return [replace(region, lacks_end=True) if region.kind == "fence" else region for region in regions]
    return regions


def _regions_of_block(token: Token, text: str, start: int, end: int) -> Iterator[Region]:
    is_html = token.type == "html_block"
    if token.type == "fence":
        yield Region("fence", start, end, lacks_end=_fence_lacks_end(token, text.count("\n", start, end)))
    elif token.type == "code_block" or (is_html and token.content.lstrip().lower().startswith("<pre")):
        yield Region("code", start, end)
    elif "<!--" in text[start:end]:
        yield from _comments(text, start, end, is_html=is_html)


def _fence_lacks_end(fence: Token, line_count: int) -> bool:
    """Returns whether the block has no last fence, or runs past the start of another, such as ```sh."""
    has_both_fences = line_count == fence.content.count("\n") + 2
    another_starts = re.search(rf"^{fence.markup}\w", fence.content, re.MULTILINE)
    return not has_both_fences or another_starts is not None


def _comments(text: str, block_start: int, block_end: int, *, is_html: bool) -> Iterator[Region]:
    """Yields the comments that start in a block. Each runs to the next `-->`, or to the end of the text."""
    end = block_start
    for offset in comment_starts(text[block_start:block_end], is_html=is_html):
        start = block_start + offset
        if start < end:
            continue
        ending = text.find("-->", start + len("<!"))
        end = len(text) if ending < 0 else ending + len("-->")
        # Only raw HTML carries a comment on into later blocks.
        leaves_its_paragraph = end > block_end and not is_html
        another_starts = text.find("<!--", start + 1, end) >= 0
        yield Region("comment", start, end, lacks_end=ending < 0 or leaves_its_paragraph or another_starts)

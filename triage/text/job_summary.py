"""Renders a report as the job summary."""

import re
from collections.abc import Callable, Sequence

from triage.text.document import Block, Code, Details, Heading, Line, Link, Paragraph, Span, spans
from triage.text.escaping import one_line, without_mentions_or_links

MAX_BYTES = 1_000_000  # GitHub drops a summary of over 1 MiB whole
_ALERTS = {"error": "> [!CAUTION]\n> ", "warning": "> [!WARNING]\n> ", "": ""}
_TOO_LONG = "The rest does not fit in a job summary. The `records-file` output has every decision."


def render_markdown(blocks: Sequence[Block], hide: Callable[[str], str]) -> str:
    """Returns as many of the blocks as fit in a job summary. `hide` takes secrets out of a text."""
    parts = []
    size = 0
    for block in blocks:
        text = _block(block, hide)
        size += len(text.encode(errors="replace")) + 2
        if size > MAX_BYTES:
            parts.append(_TOO_LONG)
            break
        parts.append(text)
    return "\n\n".join(parts) + "\n"


def _block(block: Block, hide: Callable[[str], str]) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.level} {_line(block.text, hide)}"
    if isinstance(block, Paragraph):
        return _ALERTS[block.tone] + _line(block.line, hide)
    if isinstance(block, Details):
        facts = ""
        for name, lines in block.facts:
            value = "<br>".join(_line(line, hide) for line in lines)
            facts += f'<tr><th align="left" valign="top">{name}</th><td>{value}</td></tr>'
        return f"<details><summary>{_line(block.title, hide)}</summary><table>{facts}</table></details>"
    rows = [[_line(column, hide) for column in block.columns], ["---"] * len(block.columns)]
    rows += [[_line(cell, hide) for cell in row] for row in block.rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _line(line: Line, hide: Callable[[str], str]) -> str:
    return "".join(_span(span, hide) for span in spans(line))


def _span(span: Span, hide: Callable[[str], str]) -> str:
    text = one_line(hide(span if isinstance(span, str) else span.text))
    if isinstance(span, Code):  # GitHub links nothing in code, and it should be safe to copy
        return f"<code>{_escape(text)}</code>"
    text = _escape(without_mentions_or_links(text))
    return f'<a href="{span.url}">{text}</a>' if isinstance(span, Link) and span.url else text


def _escape(text: str) -> str:
    return re.sub(r"[&<>\\`*_\[\]|~$!#\"]", lambda found: f"&#{ord(found[0])};", text)

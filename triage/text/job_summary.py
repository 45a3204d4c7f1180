"""Renders a report as the job summary."""

import re
from collections.abc import Callable, Sequence

from triage.text.document import Block, Code, Details, Heading, Line, Link, Paragraph, Span, spans
from triage.text.escaping import defang, one_line

MAX_BYTES = 1_000_000  # GitHub drops a summary of over 1 MiB whole
_ALERTS = {"error": "> [!CAUTION]\n> ", "warning": "> [!WARNING]\n> ", "": ""}


def _escape(text: str) -> str:
    return re.sub(r"[&<>\\`*_\[\]|~$!#\"]", lambda found: f"&#{ord(found[0])};", text)


def render_markdown(blocks: Sequence[Block], hide: Callable[[str], str]) -> str:
    def span(part: Span) -> str:
        text = one_line(hide(part if isinstance(part, str) else part.text))
        if isinstance(part, Code):  # GitHub links nothing in code, and it should be safe to copy
            return f"<code>{_escape(text)}</code>"
        text = _escape(defang(text))
        return f'<a href="{part.url}">{text}</a>' if isinstance(part, Link) and part.url else text

    def line(parts: Line) -> str:
        return "".join(map(span, spans(parts)))

    def block(item: Block) -> str:
        if isinstance(item, Heading):
            return f"{'#' * item.level} {line(item.text)}"
        if isinstance(item, Paragraph):
            return _ALERTS[item.tone] + line(item.line)
        if isinstance(item, Details):
            rows = (
                f'<tr><th align="left" valign="top">{name}</th><td>{"<br>".join(map(line, lines))}</td></tr>'
                for name, lines in item.facts
            )
            return f"<details><summary>{line(item.title)}</summary><table>{''.join(rows)}</table></details>"
        cells = [
            list(map(line, item.columns)),
            ["---"] * len(item.columns),
            *(map(line, row) for row in item.rows),
        ]
        return "\n".join(f"| {' | '.join(row)} |" for row in cells)

    parts, size = [], 0
    for text in map(block, blocks):
        size += len(text.encode(errors="replace")) + 2
        if size > MAX_BYTES:
            parts.append(
                "The rest does not fit in a job summary. The `records-file` output has every decision."
            )
            break
        parts.append(text)
    return "\n\n".join(parts) + "\n"

"""Renders a report in the terminal, and draws progress bars."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.style import Style
from rich.table import Table as Grid
from rich.text import Text

from triage.model.progress import Advance
from triage.text.document import Block, Code, Details, Heading, Line, Link, Paragraph, spans
from triage.text.escaping import no_commands, one_line

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_TONES = {"error": ("Error: ", "bold red"), "warning": ("Warning: ", "yellow"), "": ("", "")}


def show(blocks: Sequence[Block], hide: Callable[[str], str], stderr: bool = False) -> None:
    """Prints the blocks. `hide` takes secrets out of a text."""
    console = Console(stderr=stderr, highlight=False)
    if not console.is_terminal:
        console.width = max(console.width, 120)
    for block in blocks:
        with console.capture() as captured:
            console.print(_block(block, hide))
        lines = (text.rstrip() for text in captured.get().split("\n"))
        console.file.write(no_commands("\n".join(lines)) + "\n")
    console.file.flush()


def _block(block: Block, hide: Callable[[str], str]) -> RenderableType:
    if isinstance(block, Heading):
        return Text.assemble(_line(block.text, hide), style="bold")
    if isinstance(block, Paragraph):
        return Text.assemble(_TONES[block.tone], _line(block.line, hide))
    if isinstance(block, Details):
        facts = Grid.grid(padding=(0, 2))
        for name, lines in block.facts:
            facts.add_row(Text(name, "dim"), Group(*(_line(line, hide) for line in lines)))
        title = Text.assemble(_line(block.title, hide), style="bold")
        return Group(title, Padding(facts, (0, 0, 0, 2), expand=False))
    table = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in block.columns:
        table.add_column(_line(column, hide), overflow="fold")
    for row in block.rows:
        table.add_row(*(_line(cell, hide) for cell in row))
    return table


def _line(line: Line, hide: Callable[[str], str]) -> Text:
    text = Text(overflow="fold")
    for span in spans(line):
        words = one_line(hide(span if isinstance(span, str) else span.text))
        if isinstance(span, Link):
            text.append(words, Style(link=span.url))
        elif isinstance(span, Code):
            text.append(words, "cyan")
        else:
            text.append(words)
    return text


class ProgressBars:
    """Draws bars on standard error, if it is a terminal. A bar appears when its work first reports."""

    def __init__(self) -> None:
        self._console = Console(stderr=True)
        self._bars: Progress | None = None

    @contextmanager
    def __call__(self, what: str) -> Iterator[Advance]:
        task: TaskID | None = None

        def advance(done: int, total: int) -> None:
            nonlocal task
            if not self._console.is_terminal or (task is None and done >= total):
                return
            from rich.progress import Progress

            self._bars = self._bars or Progress(console=self._console, transient=True, redirect_stdout=False)
            self._bars.start()
            if task is None:
                task = self._bars.add_task(what)
            self._bars.update(task, completed=done, total=total)

        try:
            yield advance
        finally:
            if self._bars and task is not None:
                self._bars.remove_task(task)
                if not self._bars.tasks:
                    self._bars.stop()

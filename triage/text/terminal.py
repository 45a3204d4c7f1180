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
    console = Console(stderr=stderr, highlight=False)
    if not console.is_terminal:
        console.width = max(console.width, 120)

    def line(parts: Line) -> Text:
        text = Text(overflow="fold")
        for part in spans(parts):
            words = one_line(hide(part if isinstance(part, str) else part.text))
            style = (
                Style(link=part.url) if isinstance(part, Link) else "cyan" if isinstance(part, Code) else ""
            )
            text.append(words, style)
        return text

    def block(item: Block) -> RenderableType:
        if isinstance(item, Heading):
            return Text.assemble(line(item.text), style="bold")
        if isinstance(item, Paragraph):
            return Text.assemble(_TONES[item.tone], line(item.line))
        if isinstance(item, Details):
            facts = Grid.grid(padding=(0, 2))
            for name, lines in item.facts:
                facts.add_row(Text(name, "dim"), Group(*map(line, lines)))
            return Group(
                Text.assemble(line(item.title), style="bold"), Padding(facts, (0, 0, 0, 2), expand=False)
            )
        table = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for column in item.columns:
            table.add_column(line(column), overflow="fold")
        for row in item.rows:
            table.add_row(*map(line, row))
        return table

    for item in blocks:
        with console.capture() as captured:
            console.print(block(item))
        lines = (text.rstrip() for text in captured.get().split("\n"))
        console.file.write(no_commands("\n".join(lines)) + "\n")
    console.file.flush()


class ProgressBars:
    """On standard error, and only in a terminal. A bar appears when its work first reports."""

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
            task = self._bars.add_task(what) if task is None else task
            self._bars.update(task, completed=done, total=total)

        try:
            yield advance
        finally:
            if self._bars and task is not None:
                self._bars.remove_task(task)
                if not self._bars.tasks:
                    self._bars.stop()

"""Parses Markdown into blocks, within a budget of work, since some input takes the parser quadratic time."""

from __future__ import annotations

from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

BUDGET = 20_000  # steps, which are lines tried and tokens made; enough for any real issue
_MOST_COLUMNS = 100
_DEEPEST = 20  # the parser drops the rest of a list or quote that is nested this deep


@dataclass(frozen=True, slots=True)
class ParsedMarkdown:
    tokens: list[Token]
    link_labels: set[str]  # of the link definitions
    spent_at_line: int | None  # where the budget ran out, counted from 0

    def first_unparsed_line(self) -> int | None:
        """Returns the line at which the parser gave up, for depth or for work, or None if it read all."""
        for token in self.tokens:
            is_container = token.type in ("list_item_open", "blockquote_open")
            if is_container and token.level + 1 >= _DEEPEST and token.map:
                return token.map[0]
        return self.spent_at_line


@dataclass(slots=True)
class _Work:
    budget: int
    steps: int = 0
    spent_at_line: int | None = None
    tokens_by_then: int = 0


def parse(text: str, budget: int = BUDGET) -> ParsedMarkdown:
    """Returns the blocks of the text. What is inside a paragraph is left to `text.inline`."""
    work = _Work(budget)
    references: dict[str, object] = {}
    tokens = _PARSER.parse(text, {"work": work, "references": references})
    if work.spent_at_line is not None:
        # The block that was open when the budget ran out may end inside a comment, so it goes too.
        tokens = tokens[: max(work.tokens_by_then - 1, 0)]
    return ParsedMarkdown(tokens, set(references), work.spent_at_line)


def _stop_when_spent(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Counts the parser's work, as its first rule, and takes all remaining lines once the budget is spent."""
    work: _Work = state.env["work"]
    work.steps += 1
    if state.src.count("|", state.bMarks[line], state.eMarks[line]) > _MOST_COLUMNS:
        work.steps += (state.eMarks[line] - state.bMarks[line]) // 20
    if work.steps + len(state.tokens) < work.budget:
        return False
    if work.spent_at_line is None:
        work.spent_at_line = line
        work.tokens_by_then = len(state.tokens)
    if not silent:
        state.line = end
    return True


_PARSER = MarkdownIt("commonmark", {"maxNesting": _DEEPEST}).enable("table").disable(["inline", "text_join"])
_PARSER.block.ruler.before(
    "table", "budget", _stop_when_spent, {"alt": ["paragraph", "reference", "blockquote", "list"]}
)
_PARSER.validateLink = lambda url: True  # type: ignore[method-assign]  # GitHub hides every definition

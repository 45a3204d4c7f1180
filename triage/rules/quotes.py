"""Checks the model's quotes. A claim counts only if the words that it quotes are really in the issue."""

import html
import re
from collections.abc import Sequence

from triage.model.verdicts import Comparison, IssueText
from triage.text.cleaning import clean, visible

# In UTF-8 bytes, which carry about as much in one script as in another.
SHORT_QUOTE = 12
SUBSTANTIAL_QUOTE = 24


def _words(text: str) -> str:
    """Returns the text without case, spacing or punctuation, which models tidy when they quote."""
    return " ".join(re.findall(r"[^\W_]+", html.unescape(visible(text.replace("<!--", "<! --"))).casefold()))


def is_quoted(quote: str, texts: Sequence[str], at_least: int) -> bool:
    words = _words(quote)
    return len(words.encode()) >= at_least and any(words in _words(text) for text in texts)


def reporters_words(text: IssueText) -> list[str]:
    """Returns the title, and then the body and the reporter's comments, without a form's own text."""
    comments = (clean(comment.body) for comment in text.comments if comment.author == text.issue.author)
    return [text.issue.title, text.own_words, *comments]


def supports_p0(quotes: tuple[str, str, str], text: IssueText) -> bool:
    """Returns whether three different passages show production impact, a regression and a reproducer."""
    production, regression, reproducer = quotes
    title, *rest = reporters_words(text)
    return (
        len(set(map(_words, quotes))) == len(quotes)
        and is_quoted(production, [title, *rest], SHORT_QUOTE)
        and is_quoted(regression, [title, *rest], SHORT_QUOTE)
        and is_quoted(reproducer, rest, SHORT_QUOTE)
    )


def supports_duplicate(comparison: Comparison) -> bool:
    """Returns whether the second opinion quotes both issues.

    Anyone can comment on the original, so of its thread only what maintainers said or merged counts.
    """
    opinion, original = comparison.opinion, comparison.original
    by_maintainers = [clean(comment.body) for comment in original.comments if comment.by_maintainer]
    in_original = [original.issue.title, original.own_words, *original.merged, *by_maintainers]
    quotes_new = is_quoted(opinion.new_quote, reporters_words(comparison.new), SUBSTANTIAL_QUOTE)
    return quotes_new and is_quoted(opinion.original_quote, in_original, SUBSTANTIAL_QUOTE)

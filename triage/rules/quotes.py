"""A model's claim counts only if the words that it quotes are really in the report."""

import html
import re
from collections.abc import Sequence

from triage.model.verdicts import IssueText
from triage.text.cleaning import clean, visible

# In UTF-8 bytes, which carry about as much in one script as in another.
SHORT_QUOTE = 12
SUBSTANTIAL_QUOTE = 24


def _words(text: str) -> str:
    """Case, spacing and punctuation aside: models tidy those when they quote."""
    return " ".join(re.findall(r"[^\W_]+", html.unescape(visible(text.replace("<!--", "<! --"))).casefold()))


def is_quoted(quote: str, texts: Sequence[str], at_least: int) -> bool:
    words = _words(quote)
    return len(words.encode()) >= at_least and any(words in _words(text) for text in texts)


def reporters_words(report: IssueText) -> list[str]:
    """The title comes first. Template text is not among them."""
    remarks = (clean(comment.body) for comment in report.comments if comment.author == report.issue.author)
    return [report.issue.title, report.own_words, *remarks]


def supports_p0(quotes: tuple[str, str, str], report: IssueText) -> bool:
    production, regression, reproducer = quotes
    words = reporters_words(report)
    return (
        len(set(map(_words, quotes))) == len(quotes)
        and is_quoted(production, words, SHORT_QUOTE)
        and is_quoted(regression, words, SHORT_QUOTE)
        and is_quoted(reproducer, words[1:], SHORT_QUOTE)
    )

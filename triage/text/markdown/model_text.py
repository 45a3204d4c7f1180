"""Prepares an issue's body for the model: its structure and its answers, without a form's boilerplate."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from triage.text.cleaning import is_error
from triage.text.markdown.lines import BOLD, Line, read_lines
from triage.text.markdown.shortening import fit

_FORM_LEVEL = 3  # issue forms ask in headings of this level
_PLAIN_QUESTION = BOLD + 1  # the level of a form's question that is neither a heading nor bold
_SHORT_ANSWER = 30  # bytes
_LONGEST_CHOICE = 120
_LONGEST_LABEL = 60
_NO_ANSWER = ("_No response_", "*No response*")
_ASKS = ("?", ":", "？", "：")
_STOPS = (".", "!", "。", "！")
_OWN_PLEDGE = re.compile(r"\[ \] \W*(?:I|I'm|I've|I'd|Yes)\b")
_FIELD = re.compile(r"[^:：]{1,30}(?:: |：).{1,50}")
_INSTRUCTION = re.compile(
    r"\W*(?:please|describe|provide|add|include|paste|tell|explain|a clear|if applicable|请)(?![a-z])"
    r"|.*\be\.g\.",
    re.IGNORECASE,
)


def for_the_model(body: str, limit: int, is_template: Callable[[str], bool] = lambda line: False) -> str:
    """Returns the body with its structure, in at most `limit` bytes of UTF-8.

    `is_template` tells a form's boilerplate. It is given lines as `clean` has them, list marks included.
    """
    lines = read_lines(body)
    levels = Counter(line.level for line in lines)
    kept: list[Line] = []
    next_level = 0  # of the kept heading that follows, if one does
    # From the end, because a heading with no text of its own stays if a subsection of it does.
    for heading, answer in reversed(list(_sections(lines))):
        own = _without_boilerplate(heading, answer, is_template)
        if heading and not own and next_level <= heading.level:
            is_form = levels[heading.level] > 1 and _reads_as_question(heading)
            if answer or is_form or is_template(heading.lead + heading.text):
                continue
        kept += reversed(own)
        if heading:
            kept.append(heading)
        next_level = heading.level if heading else 0
    return fit(kept[::-1], limit)


def _sections(lines: list[Line]) -> Iterator[tuple[Line | None, list[Line]]]:
    """Yields each heading with the lines under it, starting with the lines that are under none."""
    heading = None
    answer: list[Line] = []
    for line in lines:
        if line.kind == "heading":
            yield heading, answer
            heading, answer = line, []
        else:
            answer.append(line)
    yield heading, answer


def _reads_as_question(heading: Line) -> bool:
    """Returns whether a heading is like a form's question, and not a statement that its writer made large."""
    text = heading.text.strip("*")
    return text.endswith(_ASKS) or (len(text.split()) <= 5 and not is_error(text))


def _without_boilerplate(
    heading: Line | None, answer: list[Line], is_template: Callable[[str], bool]
) -> list[Line]:
    """Returns a section's lines less the form's own. A question stays, as a heading, if it is answered."""
    is_choice = heading is not None and heading.level == _FORM_LEVEL and len(answer) == 1
    kept: list[Line] = []
    question = None  # waits for an answer
    for line in answer:
        if line.kind == "prose" and line.text in _NO_ANSWER:
            question = None
            continue
        is_unticked = line.kind == "box" and line.text.startswith("[ ]")
        if is_unticked and _OWN_PLEDGE.match(line.text):
            continue
        if (is_unticked or line.kind == "prose") and _is_boilerplate(line, is_template):
            text = line.text.strip("*_ ")
            if is_unticked:
                continue
            if text.endswith(_ASKS) or (not (heading or question) and _is_label(line)):
                question = replace(line, kind="heading", level=_PLAIN_QUESTION)
                continue
            is_first = line is answer[0] or question is not None
            if not _is_short_answer(line, is_choice=is_choice, is_first=is_first):
                continue
        if question:
            kept.append(question)
        kept.append(line)
        question = None
    return kept


def _is_boilerplate(line: Line, is_template: Callable[[str], bool]) -> bool:
    spellings = {line.source, line.lead + line.text, line.text}
    return any(is_template(spelling) for spelling in spellings if spelling)


def _is_label(line: Line) -> bool:
    """Returns whether the line is like the name of a form's field, such as "Steps to reproduce"."""
    text = line.text
    return not (line.lead or len(text) > _LONGEST_LABEL or text.endswith(_STOPS) or _FIELD.fullmatch(text))


def _is_short_answer(line: Line, *, is_choice: bool, is_first: bool) -> bool:
    """Returns whether a line that many issues share is still an answer, such as a version or an option."""
    if len(line.text) > _LONGEST_CHOICE or _INSTRUCTION.match(line.text):
        return False
    is_short = is_first and not line.lead and len(line.text.encode()) <= _SHORT_ANSWER
    return is_choice or is_short or _FIELD.fullmatch(line.text) is not None

"""The report as the model reads it: its structure and its answers, without what a form left behind."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from triage.text.cleaning import is_error
from triage.text.markdown.fit import fit
from triage.text.markdown.lines import BOLD, Line, read_lines

_FORM_LEVEL = 3  # issue forms ask in headings of this level
_PLAIN_QUESTION = BOLD + 1
_SHORT_ANSWER, _LONGEST_CHOICE, _LONGEST_LABEL = 30, 120, 60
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
    """The report with its structure, in at most `limit` bytes of UTF-8.

    `is_template` tells a form's boilerplate. It is given lines as `clean` has them, list marks included.
    """
    lines = read_lines(body)
    levels = Counter(line.level for line in lines)
    kept: list[Line] = []
    below = 0  # the level of the heading that follows, if one does
    for heading, answer in reversed(list(_sections(lines))):
        own = _without_boilerplate(heading, answer, is_template)
        if heading and not own and below <= heading.level:
            is_form = levels[heading.level] > 1 and _reads_as_question(heading)
            if answer or is_form or is_template(heading.lead + heading.text):
                continue
        kept += reversed([heading, *own] if heading else own)
        below = heading.level if heading else 0
    return fit(kept[::-1], limit)


def _sections(lines: list[Line]) -> Iterator[tuple[Line | None, list[Line]]]:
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
    """A heading with nothing under it may also be all that its writer had to say."""
    text = heading.text.strip("*")
    return text.endswith(_ASKS) or (len(text.split()) <= 5 and not is_error(text))


def _without_boilerplate(
    heading: Line | None, answer: list[Line], is_template: Callable[[str], bool]
) -> list[Line]:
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
            if not _is_short_answer(line, is_choice, is_first=line is answer[0] or question is not None):
                continue
        kept += [question, line] if question else [line]
        question = None
    return kept


def _is_boilerplate(line: Line, is_template: Callable[[str], bool]) -> bool:
    return any(map(is_template, {line.source, line.lead + line.text, line.text} - {""}))


def _is_label(line: Line) -> bool:
    text = line.text
    return not (line.lead or len(text) > _LONGEST_LABEL or text.endswith(_STOPS) or _FIELD.fullmatch(text))


def _is_short_answer(line: Line, is_choice: bool, is_first: bool) -> bool:
    """Many reporters give the same version or pick the same option, and it is their answer all the same."""
    if len(line.text) > _LONGEST_CHOICE or _INSTRUCTION.match(line.text):
        return False
    is_short = is_first and not line.lead and len(line.text.encode()) <= _SHORT_ANSWER
    return is_choice or is_short or _FIELD.fullmatch(line.text) is not None

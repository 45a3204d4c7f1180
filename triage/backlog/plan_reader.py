"""Reads a backlog plan, whatever an editor did to its layout. A line is obeyed or refused, never guessed at.

Issues' text reaches a plan without brackets or backticks. So every box starts a step and the one sentence
with the format is the plan's own, wherever the lines were broken or joined.
"""

import html
import re
from collections.abc import Iterator
from datetime import UTC, datetime

from triage.backlog.plan import FORMAT, AssignStep, CloseStep, EditedPlan, LabelStep, PlanOrigin, Step
from triage.model.errors import FixInput
from triage.model.user_files import MB

MAX_BYTES = 64 * MB
UNNAMED = "OWNER/NAME"
_MAX_STEP = 2000  # characters before the dash
_MAX_SHOWN = 10  # refused lines

_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&#?\w{1,8};")
_HIDDEN = re.compile(r"(?<!\\)<!--.*?(?:-->|\Z)", re.DOTALL)
_ORIGIN = re.compile(
    r"plan format (\d{1,4}) for `([^`]{1,200})`(?:, as of ([\d-]{10} [\d:]{8}) UTC( in a tracker file)?)?",
    re.IGNORECASE,
)
_BOX = re.compile(r"\[\s{0,20}+([xX✓✔]?)\s{0,20}+\]")
_CROSSED_OUT = re.compile(r".*~~|\s*+(?:#++|//|[;%])[\s*+-]*+\[")
_VERB = re.compile(r"\b(?:close|label|assign)\s{1,20}\[?#\d", re.IGNORECASE)
# The dash before the notes, a blank line, a heading, or the bullet of the next box.
_END = re.compile(r"`[^`]{0,200}`|(—|\s(?:–|-{2,3})\s|\n[^\S\n]*+(?:\n|#+\s)|\s(?:[-*+•]|\d+[.)])\s*+\Z)")
_LINK = re.compile(r"\[#(\d{1,9})\] ?\(<?([^()\s<>]{0,300})>?\)")
_NUMBER = r"#([1-9][0-9]{0,8})"
_CLOSE = re.compile(
    rf"close {_NUMBER} as (?:(?:a )?duplicate of|(resolved by the fix for)) {_NUMBER}", re.IGNORECASE
)
_ASSIGN = re.compile(rf"assign {_NUMBER} to `?@?([\w-]{{1,60}})`?", re.IGNORECASE | re.ASCII)
_LABEL = re.compile(rf"label {_NUMBER} (.+?)(?: in place of (.+))?", re.IGNORECASE)
_NAME = re.compile(r"(?:(issue type|priority field) )?(?:`([^`]+)`|([^`,]+))(?:, ?| and | (?=`)|\Z)", re.I)
_FORMS = (
    "Write `Close #2 as a duplicate of #1`, `Close #2 as resolved by the fix for #1`, `Label #2 bug, p2` or "
    "`Assign #2 to LOGIN`, with any notes after ` -- `"
)


class _Unclear(Exception):
    pass


def read_plan(text: str, name: str) -> EditedPlan:
    text = _HIDDEN.sub(lambda found: "\n" * found[0].count("\n"), re.sub(r"\r\n?", "\n", text))
    text = _ESCAPE.sub(lambda found: found[1] or html.unescape(found[0]).replace("\n", " "), text)
    origin = _origin(" ".join(text.split()), name)
    ticked: dict[Step, int] = {}
    problems: dict[int, str] = {}
    for line, is_ticked, words in _boxes(text):
        own = None if is_ticked is None else _VERB.match(words, len(words) - len(words.lstrip()))
        if stray := _VERB.search(words, own.end() if own else 0):
            at = line + words.count("\n", 0, stray.start())
            problems[at] = "this step has no box right before it. Start it with `- [x]` or `- [ ]`"
        if is_ticked:
            try:
                ticked.setdefault(_step(words, origin), line)
            except _Unclear as unclear:
                problems[line] = str(unclear)
    for number, words in enumerate(text.split("\n"), 1):
        if _CROSSED_OUT.match(words) and any(box[1] for box in _BOX.finditer(words)):
            problems[number] = "it is ticked, yet crossed or commented out. Empty its box, or delete it"
    refuse(name, problems)
    return EditedPlan(origin, ticked)


def refuse(name: str, problems: dict[int, str]) -> None:
    """Raises if there are any, which are by line number."""
    shown = [f"line {line}: {problem}." for line, problem in sorted(problems.items())[:_MAX_SHOWN]]
    more = [f"{len(problems) - len(shown):,} more lines are refused."] if len(problems) > len(shown) else []
    if problems:
        raise FixInput(" ".join([*(f"{name}, {each}" for each in shown), *more, "Nothing was written."]))


def _origin(text: str, name: str) -> PlanOrigin:
    found = {match.groups() for match in _ORIGIN.finditer(text)}
    if len(found) != 1:
        raise FixInput(
            f"{name} joins several plans. Apply them one at a time."
            if found
            else f"{name} lacks the sentence that starts `Plan format`. Make a plan with `triage backlog`."
        )
    version, repository, time, from_file = found.pop()
    if int(version) != FORMAT:
        raise FixInput(f"{name} has plan format {version}, and this release reads {FORMAT}. Make a new plan.")
    try:
        as_of = datetime.fromisoformat(time or "").replace(tzinfo=UTC)
    except ValueError:
        raise FixInput(f"{name} has lost the time after `Plan format`. Put it back, or plan again.") from None
    return PlanOrigin(None if repository == UNNAMED else repository.strip(), as_of, bool(from_file))


def _boxes(text: str) -> Iterator[tuple[int, bool | None, str]]:
    """Each box's line, its tick, and the text up to the next box. The text before the first has no tick."""
    line, start, counted, is_ticked = 1, 0, 0, None
    for box in _BOX.finditer(text):
        yield line, is_ticked, text[start : box.start()]
        line += text.count("\n", counted, box.end())
        start, counted, is_ticked = box.end(), box.end(), bool(box[1])
    yield line, is_ticked, text[start:]


def _step(words: str, origin: PlanOrigin) -> Step:
    def number(link: re.Match[str]) -> str:
        if not link[2].casefold().endswith(f"/{origin.repository}/issues/{link[1]}".casefold()):
            raise _Unclear(f"the link on #{link[1]} leads to another issue. Write plain `#{link[1]}`")
        return f"#{link[1]}"

    end = next((found.start() for found in _END.finditer(words[:_MAX_STEP]) if found[1]), None)
    if end is None and len(words) > _MAX_STEP:
        raise _Unclear(f"this step is longer than {_MAX_STEP:,} characters. Put notes after ` -- `")
    said = _LINK.sub(number, " ".join(words[:end].split())).removesuffix(".")
    if found := _CLOSE.fullmatch(said):
        return CloseStep(int(found[1]), int(found[3]), bool(found[2]))
    if found := _ASSIGN.fullmatch(said):
        return AssignStep(int(found[1]), found[2])
    if found := _LABEL.fullmatch(said):
        added, removed = _names(found[2]), _names(found[3] or "")
        native = {kind: name for kind, name in added if kind}
        labels = tuple(name for kind, name in added if not kind)
        if len(labels) + len(native) == len(added) and not any(kind for kind, _ in removed):
            gone = tuple(name for _, name in removed)
            return LabelStep(
                int(found[1]), labels, native.get("issue type"), native.get("priority field"), gone
            )
    raise _Unclear(f"this is no step that a plan can hold. {_FORMS}")


def _names(listed: str) -> list[tuple[str, str]]:
    names, at = [], 0
    while at < len(listed):
        if not (found := _NAME.match(listed, at)):
            raise _Unclear("the labels cannot be told apart. Put each in backticks, with commas between")
        names.append(((found[1] or "").lower(), (found[2] or found[3]).strip()))
        at = found.end()
    return names

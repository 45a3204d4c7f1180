"""Reads a backlog plan, whatever an editor did to its layout. A line is obeyed or refused, never guessed at.

Issues' text reaches a plan without brackets or backticks. So every box starts a step and the one sentence
with the format is the plan's own, wherever the lines were broken or joined. That is why the Markdown
reader is asked only where the code and the comments are, and not what is a list item.
"""

import html
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import zip_longest

from triage.backlog.plan import FORMAT, AssignStep, CloseStep, EditedPlan, LabelStep, PlanOrigin, Step
from triage.model.errors import FixInput
from triage.model.user_files import MB
from triage.text.markdown.regions import find_regions

MAX_BYTES = 64 * MB
UNNAMED = "OWNER/NAME"  # stands for the repository in a plan that was made without one
_MAX_STEP = 2000  # characters before the dash
_MAX_SHOWN = 10  # refused lines

_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])|&#?\w{1,8};")
_ORIGIN = re.compile(
    r"plan format (\d{1,4}) for `([^`]{1,200})`(?:, as of ([\d-]{10} [\d:]{8}) UTC( in a tracker file)?)?",
    re.IGNORECASE,
)
_BOX = re.compile(r"\[\s{0,20}+([xX✓✔]?)\s{0,20}+\]")
_BOX_AND_SPACE = re.compile(rf"{_BOX.pattern}\s*+")
_CROSSED_OUT = re.compile(r".*~~|\s*+(?:#++|//|[;%])[\s*+-]*+\[")
_VERB = re.compile(r"\b(?:close|label|assign)\s{1,20}\[?#\d", re.IGNORECASE)
# A step ends at the dash before its notes, a blank line, a heading, or the next bullet, outside backticks.
_STEP_END = re.compile(
    r"`[^`]{0,200}`|(—|\s(?:–|-{2,3})\s|\n[^\S\n]*+(?:\n|#+\s)|\s(?:[-*+•]|\d+[.)])\s*+\Z)"
)
_LINK = re.compile(r"\[#(\d{1,9})\] ?\(<?([^()\s<>]{0,300})>?\)")
_NUMBER = r"#([1-9][0-9]{0,8})"
_CLOSE = re.compile(
    rf"close {_NUMBER} as (?:(?:a )?duplicate of|(resolved by the fix for)) {_NUMBER}", re.IGNORECASE
)
_ASSIGN = re.compile(rf"assign {_NUMBER} to `?@?([\w-]{{1,60}})`?", re.IGNORECASE | re.ASCII)
_LABEL = re.compile(rf"label {_NUMBER} (.+?)(?: in place of (.+))?", re.IGNORECASE)
_NAME = re.compile(r"(?:(issue type|priority field) )?(?:`([^`]+)`|([^`,]+))(?:, ?| and | (?=`)|\Z)", re.I)
_SHOWN_AS_CODE = "it is ticked, yet Markdown shows it as code. Take away its indentation or `<pre>`, or its x"
_LACKS_END = {
    "comment": "this comment lacks its end, and hides the ticked line {}. Delete the `<!--`, or add `-->`. "
    "To hide several lines, put each of the two on a line of its own",
    "fence": "this code fence or another lacks its end, and it hides the ticked line {}. Add the end, or "
    "delete the stray fence",
}
_NO_STEP = (
    "this is no step that a plan can hold. Write `Close #2 as a duplicate of #1`, `Close #2 as resolved by "
    "the fix for #1`, `Label #2 bug, p2` or `Assign #2 to LOGIN`, with any notes after ` -- `"
)


class _UnclearStep(Exception):
    """A ticked line cannot be read as a step. The message says why."""


def read_plan(text: str, name: str) -> EditedPlan:
    """Returns the plan's origin and its ticked steps, or raises FixInput. `name` is the file's."""
    text = re.sub(r"\r\n?", "\n", text) + "\n"
    text = _unescape(_without_fences_and_comments(text, name))
    origin = _origin(" ".join(text.split()), name)
    ticked: dict[Step, int] = {}
    problems = _steps_without_a_box(text)
    for line, is_ticked, words in _boxes(text):
        if is_ticked:
            try:
                ticked.setdefault(_step(words, origin), line)
            except _UnclearStep as unclear:
                problems[line] = str(unclear)
    for line, words in enumerate(text.split("\n"), 1):
        if _CROSSED_OUT.match(words) and any(box[1] for box in _BOX.finditer(words)):
            problems[line] = "it is ticked, yet crossed or commented out. Empty its box, or delete it"
    refuse(name, problems)
    return EditedPlan(origin, ticked)


def refuse(name: str, problems: dict[int, str]) -> None:
    """Raises FixInput with the first few problems, if there are any. They are keyed by line number."""
    if not problems:
        return
    first = sorted(problems.items())[:_MAX_SHOWN]
    sentences = [f"{name}, line {line}: {problem}." for line, problem in first]
    if len(problems) > len(first):
        sentences.append(f"{len(problems) - len(first):,} more lines are refused.")
    raise FixInput(" ".join([*sentences, "Nothing was written."]))


def _without_fences_and_comments(text: str, name: str) -> str:
    """Returns the text with code fences and comments blanked, so that every line keeps its number.

    Refuses a ticked line that may be hidden by accident: by indentation, or by a missing end.
    """
    kept: list[str] = []
    problems: dict[int, str] = {}
    line, position = 1, 0
    for region in find_regions(text):
        before, inside = text[position : region.start], text[region.start : region.end]
        line += before.count("\n")
        ticked = [number for number, is_ticked, _ in _boxes(_unescape(inside), line) if is_ticked]
        if region.kind == "unparsed":
            problems[line] = "the Markdown here is too deeply nested or too intricate to read. Simplify it"
        elif region.kind == "code":
            problems |= dict.fromkeys(ticked, _SHOWN_AS_CODE)
        elif region.lacks_end and ticked:
            problems[line] = _LACKS_END[region.kind].format(ticked[0])
        # An editor may indent any text, such as the format's sentence, so code without a fence stays.
        kept += [before, inside if region.kind == "code" else "\n" * inside.count("\n")]
        line += inside.count("\n")
        position = region.end
    refuse(name, problems)
    return "".join(kept) + text[position:]


def _unescape(text: str) -> str:
    """Undoes the backslashes and HTML entities that editors add, without adding a line."""
    return _ESCAPE.sub(lambda found: found[1] or html.unescape(found[0]).replace("\n", " "), text)


def _origin(text: str, name: str) -> PlanOrigin:
    """Reads the sentence that starts "Plan format"."""
    found = {match.groups() for match in _ORIGIN.finditer(text)}
    if not found:
        raise FixInput(
            f"{name} lacks the sentence that starts `Plan format`. Make a plan with `triage backlog`."
        )
    if len(found) > 1:
        raise FixInput(f"{name} joins several plans. Apply them one at a time.")
    version, repository, time, from_file = found.pop()
    if int(version) != FORMAT:
        raise FixInput(f"{name} has plan format {version}, and this release reads {FORMAT}. Make a new plan.")
    try:
        as_of = datetime.fromisoformat(time or "").replace(tzinfo=UTC)
    except ValueError:
        raise FixInput(f"{name} has lost the time after `Plan format`. Put it back, or plan again.") from None
    return PlanOrigin(None if repository == UNNAMED else repository.strip(), as_of, bool(from_file))


def _boxes(text: str, line: int = 1) -> Iterator[tuple[int, bool, str]]:
    """Yields each box's line number, whether it is ticked, and the text up to the next box."""
    counted_to = 0
    boxes = list(_BOX.finditer(text))
    for box, following in zip_longest(boxes, boxes[1:]):
        line += text.count("\n", counted_to, box.end())
        counted_to = box.end()
        end = following.start() if following else len(text)
        yield line, bool(box[1]), text[box.end() : end]


def _steps_without_a_box(text: str) -> dict[int, str]:
    """Returns a problem for each line on which something reads like a step, and no box comes right before."""
    after_a_box = {box.end() for box in _BOX_AND_SPACE.finditer(text)}
    problems = {}
    line, counted_to = 1, 0
    for verb in _VERB.finditer(text):
        if verb.start() not in after_a_box:
            line += text.count("\n", counted_to, verb.start())
            counted_to = verb.start()
            problems[line] = "this step has no box right before it. Start it with `- [x]` or `- [ ]`"
    return problems


def _step(words: str, origin: PlanOrigin) -> Step:
    """Reads the text after a ticked box as a step, or raises _UnclearStep."""
    said = " ".join(_before_notes(words).split())
    said = _LINK.sub(lambda link: _plain_number(link, origin), said).removesuffix(".")
    if found := _CLOSE.fullmatch(said):
        return CloseStep(int(found[1]), original=int(found[3]), fixed=bool(found[2]))
    if found := _ASSIGN.fullmatch(said):
        return AssignStep(int(found[1]), login=found[2])
    if found := _LABEL.fullmatch(said):
        return _label_step(int(found[1]), added=_names(found[2]), removed=_names(found[3] or ""))
    raise _UnclearStep(_NO_STEP)


def _before_notes(words: str) -> str:
    for found in _STEP_END.finditer(words[:_MAX_STEP]):
        if found[1]:
            return words[: found.start()]
    if len(words) > _MAX_STEP:
        raise _UnclearStep(f"this step is longer than {_MAX_STEP:,} characters. Put notes after ` -- `")
    return words


def _plain_number(link: re.Match[str], origin: PlanOrigin) -> str:
    """Returns "#12" for a link to issue 12. An edit to only its text or only its address is refused."""
    number, address = link.groups()
    if not address.casefold().endswith(f"/{origin.repository}/issues/{number}".casefold()):
        raise _UnclearStep(f"the link on #{number} leads to another issue. Write plain `#{number}`")
    return f"#{number}"


def _label_step(number: int, added: list[tuple[str, str]], removed: list[tuple[str, str]]) -> LabelStep:
    fields = {field: name for field, name in added if field}
    labels = tuple(name for field, name in added if not field)
    sets_a_field_twice = len(labels) + len(fields) < len(added)
    if sets_a_field_twice or any(field for field, _ in removed):
        raise _UnclearStep(_NO_STEP)
    return LabelStep(
        number,
        labels,
        native_type=fields.get("issue type"),
        native_priority=fields.get("priority field"),
        in_place_of=tuple(name for _, name in removed),
    )


def _names(listed: str) -> list[tuple[str, str]]:
    """Returns each name in a list, after its field: "issue type", "priority field", or "" for a label."""
    names = []
    at = 0
    while at < len(listed):
        if not (found := _NAME.match(listed, at)):
            raise _UnclearStep("the labels cannot be told apart. Put each in backticks, with commas between")
        field, in_backticks, bare = found.groups("")
        names.append((field.lower(), (in_backticks or bare).strip()))
        at = found.end()
    return names

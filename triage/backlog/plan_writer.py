"""Writes a backlog plan as a Markdown checklist, which `plan_reader` reads back."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC

from triage.backlog.plan import (
    FORMAT,
    AssignStep,
    BacklogPlan,
    CloseStep,
    DuplicateGroup,
    PlanLine,
    PlanOrigin,
    Step,
)
from triage.backlog.plan_reader import UNNAMED
from triage.text.escaping import one_line, plural, without_mentions_or_links

_MAX_TITLE = 160
_MAX_WHY = 300
# An editor may break a line anywhere or drop an escape, so what could make a box, a link, a tag or the
# format's sentence is replaced outright.
_HARMLESS = str.maketrans("[]<`\\~", "()‹'⧵∼")


def _inert(text: str, limit: int) -> str:
    """Returns an issue's or the model's text on one line, in which nothing is markup, a link or a mention."""
    plain = re.sub(r"&(?=#?\w+;)", "& ", one_line(text, limit))
    plain = plain.translate(_HARMLESS).replace("-->", "--›")  # would end a comment around its line
    return re.sub(r"[*$|]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", without_mentions_or_links(plain))


def sections(plan: BacklogPlan) -> dict[str, Sequence[PlanLine]]:
    """Returns the plan's lines by heading, in the order of the file."""
    return {
        "Duplicates": [line for group in plan.duplicates for line in group.lines],
        "Probably resolved by a later fix": [line for group in plan.fixed for line in group.lines],
        "Spam": plan.spam,
        "Missing types and priorities": plan.labels,
        "Owners": plan.owners,
    }


def write_plan(plan: BacklogPlan, origin: PlanOrigin, url: str | None, read: int) -> str:
    """Returns the text of the plan file. `url` is the repository's, and `read` counts its open issues."""
    return "\n\n".join(_PlanWriter(plan, origin, url).blocks(read)) + "\n"


class _PlanWriter:
    """Writes the paragraphs, headings and lists of one plan."""

    def __init__(self, plan: BacklogPlan, origin: PlanOrigin, url: str | None) -> None:
        self._plan = plan
        self._origin = origin
        self._url = url

    def blocks(self, read: int) -> Iterator[str]:
        plan = self._plan
        yield from self._introduction(read)
        bodies = (
            self._groups(plan.duplicates),
            self._groups(plan.fixed),
            [self._list(plan.spam)],
            [self._list(plan.labels)],
            ["These are done only if you also pass `--assign`.", self._list(plan.owners)],
        )
        for (heading, lines), body in zip(sections(plan).items(), bodies, strict=True):
            if lines:
                yield f"## {heading}"
                ticked = [line for line in lines if plan.is_ticked(line)]
                yield f"{plural(len(lines), 'line')}, {len(ticked):,} ticked."
                yield from body
        if plan.unjudged:
            yield "## Not judged"
            yield "\n".join(
                f"- {self._link(number)} — {_inert(why, _MAX_WHY)}" for number, why in plan.unjudged.items()
            )

    def _introduction(self, read: int) -> Iterator[str]:
        origin = self._origin
        name = origin.repository or UNNAMED
        yield "# Backlog plan"
        source = " in a tracker file" if origin.from_file else ""
        time = f"{origin.as_of.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
        header = f"Plan format {FORMAT} for `{name}`, as of {time}{source}. Keep this sentence."
        if not origin.repository:
            header += " Put the repository's name in it before you apply the plan."
        yield header
        ticks = (
            "It is a rough preview, made without Claude, so nothing starts ticked."
            if self._plan.preview
            else "A line starts ticked only if nothing speaks against it."
        )
        yield (
            f"It covers {plural(read, 'open issue')}. {ticks} Put an x in the box of each line that you "
            "want done. You may change a line's numbers, labels or login. Its notes, after the dash, and all "
            "text without a box are only for you to read."
        )
        yield (
            f"`triage apply plan.md --repo {name}` shows what would be done, and `--apply` does it. "
            "Issues that people have changed in the meantime are skipped."
        )

    def _groups(self, groups: Sequence[DuplicateGroup]) -> Iterator[str]:
        for group in groups:
            original = group.original
            state = f"was fixed on {original.closed_at:%Y-%m-%d}" if original.closed_at else "stays open"
            yield f"**{self._link(original.number)} {state}:** “{_inert(original.title, _MAX_TITLE)}”"
            yield self._list(group.lines)

    def _list(self, lines: Sequence[PlanLine]) -> str:
        return "\n".join(map(self._line, lines))

    def _line(self, line: PlanLine) -> str:
        notes = [f"“{_inert(line.title, _MAX_TITLE)}”"]
        if line.confidence is not None:
            notes.append(f"({line.confidence:.0%})")
        if line.why:
            notes.append(_inert(line.why, _MAX_WHY))
        if line.against:
            notes.append(f"**Check:** {'; '.join(line.against)}.")
        box = "x" if self._plan.is_ticked(line) else " "
        return f"- [{box}] {self._step(line.step)} — {' '.join(notes)}"

    def _step(self, step: Step) -> str:
        issue = self._link(step.number)
        if isinstance(step, CloseStep):
            how = "resolved by the fix for" if step.fixed else "a duplicate of"
            return f"Close {issue} as {how} {self._link(step.original)}"
        if isinstance(step, AssignStep):
            return f"Assign {issue} to `{step.login}`"
        names = [f"`{name}`" for name in step.labels]
        if step.native_type:
            names.insert(0, f"issue type `{step.native_type}`")
        if step.native_priority:
            names.append(f"priority field `{step.native_priority}`")
        text = f"Label {issue} {', '.join(names)}"
        if step.in_place_of:
            text += " in place of " + ", ".join(f"`{name}`" for name in step.in_place_of)
        return text

    def _link(self, number: int) -> str:
        return f"[#{number}]({self._url}/issues/{number})" if self._url else f"#{number}"

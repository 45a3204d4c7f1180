"""What `init` wrote, what it left, and what to do next."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from triage.text.document import Block, Details, Heading, Line, Paragraph, with_code
from triage.text.escaping import plural


@dataclass(frozen=True)
class ProposedFile:
    path: str
    text: str
    left_for: str | None = None  # the file that is there already, so that this one is not written


def workflow_text() -> str:
    """The same as examples/workflows/full.yml."""
    return Path(__file__).with_name("workflow.yml").read_text(encoding="utf-8")


def monthly_cost(issues: float, dollars: float | None) -> str:
    rate = f"about {plural(round(issues), 'new issue')}" if issues >= 1 else "under one new issue"
    if dollars is None:
        return f"Expect {rate} a month. The model's price is not known."
    cost = f"about ${dollars:,.2f}" if dollars >= 0.01 else "under a cent"
    return f"Expect {rate} a month, which costs {cost} at Claude's list prices."


def init_report(name: str, files: Sequence[ProposedFile], cost: str, warnings: Sequence[str]) -> list[Block]:
    written = [file for file in files if not file.left_for]
    blocks: list[Block] = [Heading(f"{name}: {plural(len(written), 'file')} written", level=2)]
    blocks += [Paragraph(with_code(f"Wrote `{file.path}`.")) for file in written]
    for file in files:
        if file.left_for:
            title = f"Left {file.left_for} as it is. The proposal, to compare it with:"
            blocks.append(Details(title, [("", [*map(_indented, file.text.splitlines())])]))
    blocks += [Paragraph(with_code(warning), "warning") for warning in warnings]
    advice = (
        "Next: read and commit what was written, and add an `ANTHROPIC_API_KEY` secret. "
        "Then press the workflow's button with `check`."
    )
    return [*blocks, Paragraph(cost), *([Paragraph(with_code(advice))] if written else [])]


def _indented(line: str) -> Line:
    """Within one span, a run of spaces is shown as one."""
    text = line.lstrip(" ")
    return [*line.removesuffix(text), text]

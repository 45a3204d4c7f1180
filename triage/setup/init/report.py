"""Reports what `init` wrote, what it left, and what to do next."""

from collections.abc import Sequence

from triage.setup.init.files import ProposedFile
from triage.text.document import Block, Details, Heading, Line, Paragraph, with_code
from triage.text.escaping import plural

_NEXT_STEPS = (
    "Next: read and commit what was written, and add an `ANTHROPIC_API_KEY` secret. "
    "Then press the workflow's button with `check`."
)


def init_report(name: str, files: Sequence[ProposedFile], cost: str, warnings: Sequence[str]) -> list[Block]:
    """Returns the report, which shows in full each file that was not written."""
    written = [file for file in files if not file.left_for]
    blocks: list[Block] = [Heading(f"{name}: {plural(len(written), 'file')} written", level=2)]
    blocks += [Paragraph(with_code(f"Wrote `{file.path}`.")) for file in written]
    for file in files:
        if file.left_for:
            title = f"Left {file.left_for} as it is. The proposal, to compare it with:"
            lines = [_keep_indent(line) for line in file.text.splitlines()]
            blocks.append(Details(title, [("", lines)]))
    blocks += [Paragraph(with_code(warning), "warning") for warning in warnings]
    blocks.append(Paragraph(cost))
    if written:
        blocks.append(Paragraph(with_code(_NEXT_STEPS)))
    return blocks


def _keep_indent(line: str) -> Line:
    """Returns the line with each leading space as a span, since spaces within a span are shown as one."""
    text = line.lstrip(" ")
    indent = [" "] * (len(line) - len(text))
    return [*indent, text]

"""Reports what `init` wrote, what it left, and what to do next."""

from collections.abc import Sequence

from triage.setup.init.files import ProposedFile
from triage.setup.init.workflow_text import BUTTON_ONLY, WorkflowNeeds
from triage.text.document import Block, Details, Heading, Line, Paragraph, with_code
from triage.text.escaping import plural


def init_report(
    name: str, files: Sequence[ProposedFile], cost: str, warnings: Sequence[str], steps: Sequence[str]
) -> list[Block]:
    """Returns the report, which shows each file in full, since the reasons are in its comments."""
    written = [file for file in files if not file.left_for]
    blocks: list[Block] = [Heading(f"{name}: {plural(len(written), 'file')} written", level=2)]
    for file in files:
        title = f"Wrote {file.path}:"
        if file.left_for:
            title = f"Left {file.left_for} as it is. The proposal, to compare it with:"
        blocks.append(Details(title, [("", [_keep_indent(line) for line in file.text.splitlines()])]))
    blocks += [Paragraph(with_code(warning), "warning") for warning in warnings]
    blocks.append(Paragraph(cost))
    if written:
        blocks.append(Heading("Next"))
        blocks += [Paragraph(with_code(f"{number}. {step}")) for number, step in enumerate(steps, start=1)]
    return blocks


def next_steps(name: str, workflow: ProposedFile, needs: WorkflowNeeds) -> list[str]:
    """Returns what is left to do, from the files on disk to live triage."""
    if workflow.left_for:
        return ["Commit the config, and push it to the default branch."]
    secrets = f"Add your Anthropic key: `gh secret set ANTHROPIC_API_KEY --repo {name}`."
    if needs.is_busy:
        secrets += " For Slack, add `SLACK_WEBHOOK_URL` too."
    return [
        'In the workflow\'s line `uses: org/issue-triage-action@v1`, replace "org" with the GitHub user or '
        'organisation that holds your copy of the action. If that copy has no release, replace "v1" with '
        '"main".',
        secrets,
        "Commit what was written, and push it to the default branch. Nothing runs by itself yet.",
        f"In the Actions tab, choose Triage and Run workflow, with {needs.dry_run_days}d under How far back. "
        "This dry run writes nothing, and its one summary shows what those days' open issues would get.",
        f"To go live, delete this line from the workflow: `{BUTTON_ONLY}`",
    ]


def _keep_indent(line: str) -> Line:
    """Returns the line with each leading space as a span, since spaces within a span are shown as one."""
    text = line.lstrip(" ")
    indent = [" "] * (len(line) - len(text))
    return [*indent, text]

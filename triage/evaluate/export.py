"""`export`: saves a repository's issues, links and fixes as a tracker file."""

from collections.abc import Callable, Iterable
from pathlib import Path

from triage.evaluate.download import download
from triage.model.user_files import require_writable
from triage.replay.format import tracker_lines, write_tracker
from triage.run.context import Context
from triage.run.report import notices
from triage.run.result import Result
from triage.text.document import Paragraph
from triage.text.escaping import plural


def export(context: Context, output: Path | None, show_lines: Callable[[Iterable[str]], None]) -> Result:
    """Writes the tracker file to `output`, or else gives its lines to `show_lines`."""
    require_writable(output)
    github = context.github()
    project = context.project(github.repository)
    file, _ = download(github, project, affordable=lambda: True, show=context.progress)
    if output:
        write_tracker(file, output)
    else:
        show_lines(tracker_lines(file))
    links = len([issue for issue in file.issues if issue.duplicate_of is not None])
    counts = f"{plural(len(file.issues), 'issue')} ({links:,} duplicates, {len(file.fixes):,} with fixes)"
    outcome = context.outcome()
    return Result(outcome, lambda: [*notices(outcome, github.repository), Paragraph(f"Exported {counts}.")])

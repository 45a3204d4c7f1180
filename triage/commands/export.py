"""`export`: saves a repository's issues, links and fixes as a tracker file."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from triage.commands.result import Result
from triage.commands.wiring import Wiring
from triage.core.errors import FixInput
from triage.flow.download import download
from triage.report.document import Paragraph
from triage.report.summary import notices
from triage.report.text import plural
from triage.tracker.file.format import tracker_lines, write_tracker


def export(wiring: Wiring, output: Path | None, show_lines: Callable[[Iterable[str]], None]) -> Result:
    if output and (output.is_dir() or not os.access(output.parent, os.W_OK)):
        raise FixInput(f"Cannot write {output}. Name a file in a folder that exists.")
    github = wiring.github()
    file, _ = download(github, wiring.project(github.repository), lambda: True, wiring.progress)
    if output:
        write_tracker(file, output)
    else:
        show_lines(tracker_lines(file))
    links = sum(issue.duplicate_of is not None for issue in file.issues)
    counts = f"{plural(len(file.issues), 'issue')} ({links:,} duplicates, {len(file.fixes):,} with fixes)"
    outcome = wiring.outcome()
    return Result(outcome, lambda: [*notices(outcome, github.repository), Paragraph(f"Exported {counts}.")])

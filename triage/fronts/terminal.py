"""The front for the command line: options in; a report, or JSON lines, out."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Any

import typer

from triage.commands import result as commands
from triage.commands.local_files import LocalFiles
from triage.commands.wiring import Workbench
from triage.core.clock import Clock, Deadline
from triage.core.errors import FixInput, TriageError
from triage.core.settings import Secrets, Settings
from triage.core.snapshots import Repository
from triage.evidence.issues.embedding import user_cache_folder
from triage.flow.select import Trigger
from triage.report.document import Paragraph, with_code
from triage.report.summary import notices
from triage.report.terminal import ProgressBars, show
from triage.report.text import plural, safe_json

_FILES = ("issues", "checkout", "tree", "codeowners", "config", "model_dir")


def execute(command: str, options: dict[str, Any]) -> int:
    hide = Secrets({}, os.environ).hide
    try:
        settings = _settings(command, options)
        deadline = Deadline(Clock())
        if options.get("time_limit"):
            deadline.seconds = settings.time_limit.total_seconds()
        bench = Workbench(settings, deadline, hide, LocalFiles(*map(options.get, _FILES)), ProgressBars())
        with bench.cleanup:
            if command == "export":
                return _export(bench, options["output"])
            result = _dispatch(command, bench, options)
            if options["json"]:
                sys.stdout.writelines(hide(safe_json(row)) + "\n" for row in result.rows)
                show(notices(bench.outcome, Repository("")), hide, stderr=True)
            else:
                show(result.report(), hide)
        return bench.outcome.exit_status
    except TriageError as error:
        show([Paragraph(with_code(str(error)), "error")], hide, stderr=True)
        return error.exit_status


def _settings(command: str, options: dict[str, Any]) -> Settings:
    if bool(options["repo"]) == bool(options.get("issues")):
        either = " or --issues FILE, but not both" if "issues" in options else ""
        raise FixInput(f"Name the source: --repo OWNER/NAME{either}.")
    given = {
        name: value for name, value in options.items() if name in Settings.model_fields and name != "config"
    }
    given |= {"issue": " ".join(options.get("numbers") or ()), "dry_run": not options.get("apply")}
    if command == "run" and not given["cache_dir"]:
        given["cache_dir"] = user_cache_folder()
    settings = Settings.load(given, os.environ)
    if options.get("apply") and options["issues"]:
        raise FixInput("--apply writes to GitHub, so it needs --repo. A tracker file is only read.")
    if options.get("apply") and settings.provider == "local":
        raise FixInput("The local judge only previews. Leave out --apply, or choose another provider.")
    return settings


def _dispatch(command: str, bench: Workbench, options: dict[str, Any]) -> commands.Result:
    def confirm(estimate: str) -> None:
        print(estimate, file=sys.stderr)
        if sys.stdin.isatty() and not options["yes"]:
            typer.confirm("Go on?", abort=True, err=True)

    if command == "run":
        if options["apply"]:
            bench.deadline.stop_on_signals()
        numbers = tuple(bench.settings.issue)
        return commands.run(bench, Trigger("named", numbers) if numbers else Trigger("sweep"))
    if command == "backtest":
        return commands.backtest(bench, confirm)
    return (commands.check if command == "check" else commands.audit)(bench)


def _export(bench: Workbench, output: Path | None) -> int:
    from triage.flow.download import download
    from triage.tracker.file.format import tracker_lines, write_tracker

    if output and (output.is_dir() or not os.access(output.parent, os.W_OK)):
        raise FixInput(f"Cannot write {output}. Name a file in a folder that exists.")
    github = bench.github()
    file, _ = download(github, bench.rules(github), lambda: True, bench.progress)
    if output:
        write_tracker(file, output)
    else:
        sys.stdout.writelines(tracker_lines(file))
    links = sum(issue.duplicate_of is not None for issue in file.issues)
    counts = f"{plural(len(file.issues), 'issue')} ({links:,} duplicates, {len(file.fixes):,} with fixes)"
    show(
        [*notices(bench.outcome, github.repository), Paragraph(f"Exported {counts}.")],
        bench.hide,
        stderr=True,
    )
    return 0

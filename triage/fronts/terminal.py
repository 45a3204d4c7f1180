"""The front for the command line: options in; a report, or JSON lines, out."""

from __future__ import annotations

import os
import sys
from typing import Any

import typer

from triage.commands.audit import audit
from triage.commands.backtest import backtest
from triage.commands.check import check
from triage.commands.export import export
from triage.commands.local_files import LocalFiles
from triage.commands.result import Result
from triage.commands.run import run
from triage.commands.wiring import Wiring
from triage.core.clock import Clock, Deadline
from triage.core.errors import FixInput, TriageError
from triage.core.settings import Secrets, Settings
from triage.core.snapshots import Repository
from triage.evidence.issues.embedding import user_cache_folder
from triage.flow.select import Trigger
from triage.report.document import Paragraph, with_code
from triage.report.summary import notices
from triage.report.terminal import ProgressBars, show
from triage.report.text import safe_json

_FILES = ("issues", "checkout", "tree", "codeowners", "config", "model_dir")


def execute(command: str, options: dict[str, Any]) -> int:
    hide = Secrets({}, os.environ).hide
    try:
        settings = _settings(command, options)
        deadline = Deadline(Clock())
        if options.get("time_limit"):
            deadline.seconds = settings.time_limit.total_seconds()
        wiring = Wiring(settings, deadline, hide, LocalFiles(*map(options.get, _FILES)), ProgressBars())
        with wiring.cleanup:
            result = _dispatch(command, wiring, options)
            if options.get("json"):
                sys.stdout.writelines(hide(safe_json(row)) + "\n" for row in result.rows)
                show(notices(result.outcome, Repository("")), hide, stderr=True)
            else:
                show(result.report(), hide, stderr=command == "export")
        return result.outcome.exit_status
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


def _dispatch(command: str, wiring: Wiring, options: dict[str, Any]) -> Result:
    def confirm(estimate: str) -> None:
        print(estimate, file=sys.stderr)
        if sys.stdin.isatty() and not options["yes"]:
            typer.confirm("Go on?", abort=True, err=True)

    if command == "run":
        if options["apply"]:
            wiring.deadline.stop_on_signals()
        numbers = tuple(wiring.settings.issue)
        return run(wiring, Trigger("named", numbers) if numbers else Trigger("sweep"))
    if command == "export":
        return export(wiring, options["output"], sys.stdout.writelines)
    if command == "backtest":
        return backtest(wiring, confirm)
    return (check if command == "check" else audit)(wiring)

"""The front for the command line: options in; a report, or JSON lines, out."""

from __future__ import annotations

import os
import sys
from dataclasses import replace
from typing import Any

import typer

from triage.commands.apply import apply
from triage.commands.audit import audit
from triage.commands.backlog import backlog
from triage.commands.backtest import backtest
from triage.commands.check import check
from triage.commands.export import export
from triage.commands.init import init
from triage.commands.local_files import LocalFiles
from triage.commands.result import Result
from triage.commands.run import run
from triage.commands.wiring import Wiring
from triage.core.clock import Clock, Deadline
from triage.core.errors import FixInput, TriageError
from triage.core.inputs import write_whole
from triage.core.outcome import Outcome
from triage.core.settings import Secrets, Settings
from triage.core.snapshots import Repository
from triage.evidence.issues.embedding import user_cache_folder
from triage.flow.select import Trigger
from triage.judges.claude.bulk import Voice
from triage.report.document import Paragraph, with_code
from triage.report.summary import notices
from triage.report.terminal import ProgressBars, show
from triage.report.text import safe_json

_FILES = ("issues", "checkout", "tree", "codeowners", "config", "model_dir")
_GO_ON = "To go on, run the same command again. No answer is paid for twice."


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
                show(result.report(), hide, stderr=command in ("export", "backlog"))
        return result.outcome.exit_status
    except TriageError as error:
        show([Paragraph(with_code(str(error)), "error")], hide, stderr=True)
        return error.exit_status


def _settings(command: str, options: dict[str, Any]) -> Settings:
    sources = bool(options["repo"]) + bool(options.get("issues"))
    if sources != 1 and not (sources and command == "backlog"):  # a plan from a file may name its repository
        either = " or --issues FILE" if "issues" in options else ""
        either += ", but not both" if either and command != "backlog" else ""
        raise FixInput(f"Name the source: --repo OWNER/NAME{either}.")
    given = {
        name: value for name, value in options.items() if name in Settings.model_fields and name != "config"
    }
    given |= {"issue": " ".join(options.get("numbers") or ()), "dry_run": not options.get("apply")}
    if "cache_dir" in given and not given["cache_dir"]:
        given["cache_dir"] = user_cache_folder()
    settings = Settings.load(given, os.environ)
    if options.get("apply") and options.get("issues"):
        raise FixInput("--apply writes to GitHub, so it needs --repo. A tracker file is only read.")
    if options.get("apply") and settings.provider == "local":
        raise FixInput("The local judge only previews. Leave out --apply, or choose another provider.")
    return settings


def _dispatch(command: str, wiring: Wiring, options: dict[str, Any]) -> Result:
    def say(text: str) -> None:
        print(wiring.hide(text), file=sys.stderr)

    def confirm(estimate: str) -> None:
        say(estimate)
        if sys.stdin.isatty() and not options["yes"]:
            typer.confirm("Go on?", abort=True, err=True)
        if command == "backlog":  # from here on, Ctrl-C waits for the calls that are paid for
            wiring.deadline.stop_on_signals()

    voice = Voice(confirm, say, wiring.progress)
    if options.get("apply"):
        wiring.deadline.stop_on_signals()
    if command == "backlog":
        return _backlog(wiring, voice, options)
    if command == "apply":
        return apply(wiring, options["plan"], options["assign"], say)
    if command == "run":
        numbers = tuple(wiring.settings.issue)
        return run(wiring, Trigger("named", numbers) if numbers else Trigger("sweep"))
    if command == "init":
        return init(wiring, options["folder"])
    if command == "export":
        return export(wiring, options["output"], sys.stdout.writelines)
    if command == "backtest":
        return backtest(wiring, voice)
    return (check if command == "check" else audit)(wiring)


def _backlog(wiring: Wiring, voice: Voice, options: dict[str, Any]) -> Result:
    output = options["output"]
    if output and (output.is_dir() or not os.access(output.parent, os.W_OK)):
        raise FixInput(f"Cannot write {output}. Name a file in a folder that exists.")
    result, plan = backlog(wiring, voice, _GO_ON)
    if plan is None:
        more = Outcome(errors=("No plan was written.",))
    elif output:
        write_whole(output, wiring.hide(plan).encode(errors="replace"))
        voice.say(f"Saved the plan as {output}. Edit it, and then run `triage apply` on it.")
        more = Outcome()
    else:
        sys.stdout.write("" if options["json"] else wiring.hide(plan))
        more = Outcome()
    return replace(result, outcome=result.outcome + more)

"""The front for the command line: options in; a report, or JSON lines, out."""

from __future__ import annotations

import os
import sys
from dataclasses import replace
from typing import Any

import typer

from triage.backlog.apply import apply
from triage.backlog.command import backlog
from triage.evaluate.audit import audit
from triage.evaluate.backtest import backtest
from triage.evaluate.export import export
from triage.judge.claude.bulk import Voice
from triage.model.clock import Clock, Deadline
from triage.model.errors import FixInput, TriageError
from triage.model.repository import Repository
from triage.model.settings import Secrets, Settings
from triage.model.user_files import write_whole
from triage.run.command import run
from triage.run.context import Context
from triage.run.local_files import LocalFiles
from triage.run.outcome import Outcome
from triage.run.report import notices
from triage.run.result import Result
from triage.run.select import Trigger
from triage.search.issues.embedding import user_cache_folder
from triage.setup.check import check
from triage.setup.init.command import init
from triage.text.document import Paragraph, with_code
from triage.text.escaping import safe_json
from triage.text.terminal import ProgressBars, show

_FILES = ("issues", "checkout", "tree", "codeowners", "config", "model_dir")
_GO_ON = "To go on, run the same command again. No answer is paid for twice."


def execute(command: str, options: dict[str, Any]) -> int:
    hide = Secrets({}, os.environ).hide
    try:
        settings = _settings(command, options)
        deadline = Deadline(Clock())
        if options.get("time_limit"):
            deadline.seconds = settings.time_limit.total_seconds()
        context = Context(settings, deadline, hide, LocalFiles(*map(options.get, _FILES)), ProgressBars())
        with context.cleanup:
            result = _dispatch(command, context, options)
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


def _dispatch(command: str, context: Context, options: dict[str, Any]) -> Result:
    def say(text: str) -> None:
        print(context.hide(text), file=sys.stderr)

    def confirm(estimate: str) -> None:
        say(estimate)
        if sys.stdin.isatty() and not options["yes"]:
            typer.confirm("Go on?", abort=True, err=True)
        if command == "backlog":  # from here on, Ctrl-C waits for the calls that are paid for
            context.deadline.stop_on_signals()

    voice = Voice(confirm, say, context.progress)
    if options.get("apply"):
        context.deadline.stop_on_signals()
    if command == "backlog":
        return _backlog(context, voice, options)
    if command == "apply":
        return apply(context, options["plan"], options["assign"], say)
    if command == "run":
        numbers = tuple(context.settings.issue)
        return run(context, Trigger("named", numbers) if numbers else Trigger("sweep"))
    if command == "init":
        return init(context, options["folder"])
    if command == "export":
        return export(context, options["output"], sys.stdout.writelines)
    if command == "backtest":
        return backtest(context, voice)
    return (check if command == "check" else audit)(context)


def _backlog(context: Context, voice: Voice, options: dict[str, Any]) -> Result:
    output = options["output"]
    if output and (output.is_dir() or not os.access(output.parent, os.W_OK)):
        raise FixInput(f"Cannot write {output}. Name a file in a folder that exists.")
    result, plan = backlog(context, voice, _GO_ON)
    if plan is None:
        more = Outcome(errors=("No plan was written.",))
    elif output:
        write_whole(output, context.hide(plan).encode(errors="replace"))
        voice.say(f"Saved the plan as {output}. Edit it, and then run `triage apply` on it.")
        more = Outcome()
    else:
        sys.stdout.write("" if options["json"] else context.hide(plan))
        more = Outcome()
    return replace(result, outcome=result.outcome + more)

"""The command line: options in; a report, or JSON lines, out."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import typer

from triage.backlog.apply import apply
from triage.backlog.command import backlog
from triage.entry.clients import build_context
from triage.evaluate.audit import audit
from triage.evaluate.backtest import backtest
from triage.evaluate.export import export
from triage.model.clock import Clock, Deadline
from triage.model.errors import FixInput, TriageError
from triage.model.repository import Repository
from triage.model.settings import Secrets, Settings
from triage.model.user_files import require_writable, write_whole
from triage.run.command import run
from triage.run.context import Console, Context
from triage.run.local_files import LocalFiles
from triage.run.outcome import Outcome
from triage.run.report import notices
from triage.run.result import Result
from triage.run.select import Trigger
from triage.search.issues.embedding import user_cache_folder
from triage.setup.check import check
from triage.setup.init.command import init
from triage.slack.notify import notify
from triage.text.document import Paragraph, with_code
from triage.text.escaping import safe_json
from triage.text.terminal import ProgressBars, show

_GO_ON = "To go on, run the same command again. No answer is paid for twice."


def execute(command: str, options: dict[str, Any]) -> int:
    """Runs a command with the options that `cli` parsed, and returns the exit status."""
    hide = Secrets({}, os.environ).hide
    try:
        context = _context(command, options, hide)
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


def _context(command: str, options: dict[str, Any], hide: Callable[[str], str]) -> Context:
    settings, deadline = _settings(command, options), Deadline(Clock())
    if options.get("time_limit"):
        deadline.seconds = settings.time_limit.total_seconds()
    if options.get("apply"):
        deadline.stop_on_signals()

    def say(text: str) -> None:
        print(hide(text), file=sys.stderr)

    def confirm_cost(estimate: str) -> None:
        say(estimate)
        if sys.stdin.isatty() and not options["yes"]:
            typer.confirm("Go on?", abort=True, err=True)
        deadline.stop_on_signals()  # from here on, Ctrl-C waits for the calls that are paid for

    files = LocalFiles(
        issues=options.get("issues"),
        checkout=options.get("checkout"),
        tree=options.get("tree"),
        codeowners=options.get("codeowners"),
        config=options.get("config"),
        model=options.get("model_dir"),
        clone=options.get("checkout") or _current_clone(),
    )
    console = Console(
        hide=hide, say=say, say_in_terminal=say, confirm_cost=confirm_cost, progress=ProgressBars()
    )
    return build_context(settings, deadline, files, console)


def _current_clone() -> Path | None:
    """Returns the top of the git clone that holds the current folder."""
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / ".git").exists()), None)


def _settings(command: str, options: dict[str, Any]) -> Settings:
    has_repo, has_file = bool(options["repo"]), bool(options.get("issues"))
    if not has_repo and not has_file:
        raise FixInput(
            f"Name the source: --repo OWNER/NAME{' or --issues FILE' if 'issues' in options else ''}."
        )
    if has_repo and has_file and command != "backlog":  # a plan from a file may name its repository
        raise FixInput("Name the source: --repo OWNER/NAME or --issues FILE, but not both.")
    given = {name: value for name, value in options.items() if name in Settings.model_fields}
    del given["config"]  # a file on disk, where the setting means one on GitHub
    given |= {"issue": " ".join(options.get("numbers") or ()), "dry_run": not options.get("apply")}
    if "cache_dir" in given and not given["cache_dir"]:
        given["cache_dir"] = user_cache_folder()
    settings = Settings.load(given, os.environ)
    if options.get("apply") and options.get("issues"):
        raise FixInput("--apply writes to GitHub, so it needs --repo. A tracker file is only read.")
    if options.get("apply") and settings.provider == "local":
        raise FixInput("The local provider only previews. Leave out --apply, or choose another provider.")
    return settings


def _dispatch(command: str, context: Context, options: dict[str, Any]) -> Result:
    numbers = tuple(context.settings.issue)
    commands: dict[str, Callable[[], Result]] = {
        "init": lambda: init(context, options["folder"] or _current_clone() or Path.cwd()),
        "check": lambda: check(context),
        "run": lambda: run(context, Trigger("named", numbers) if numbers else Trigger("sweep"), notify),
        "backtest": lambda: backtest(context),
        "audit": lambda: audit(context),
        "export": lambda: export(context, options["output"], sys.stdout.writelines),
        "backlog": lambda: _backlog(context, options["output"], as_json=options["json"]),
        "apply": lambda: apply(context, options["plan"], options["assign"]),
    }
    return commands[command]()


def _backlog(context: Context, output: Path | None, *, as_json: bool) -> Result:
    """Makes a plan, and saves or prints it."""
    require_writable(output)
    result, plan = backlog(context, _GO_ON)
    if plan is None:
        return replace(result, outcome=result.outcome + Outcome(errors=("No plan was written.",)))
    if output:
        write_whole(output, context.console.hide(plan).encode(errors="replace"))
        context.console.say(f"Saved the plan as {output}. Edit it, and then run `triage apply` on it.")
    elif not as_json:
        sys.stdout.write(context.console.hide(plan))
    return result

"""The action: inputs and the event in; annotations, outputs and the job summary out."""

from __future__ import annotations

import re
import traceback
from collections.abc import Mapping
from pathlib import Path

from triage.backlog.command import backlog
from triage.entry.clients import build_context
from triage.entry.event import BUTTON_INPUTS, WorkflowEvent
from triage.entry.outputs import outputs
from triage.entry.ownership import give_to_runner
from triage.entry.process import resource_advice
from triage.entry.runner import Runner
from triage.evaluate.audit import audit
from triage.evaluate.backtest import backtest
from triage.judge.claude.answer_cache import forget_old_answers
from triage.model.clock import Deadline
from triage.model.errors import FixInput, TriageError
from triage.model.progress import no_progress
from triage.model.settings import Secrets, Settings
from triage.run.command import run
from triage.run.context import Console, Context
from triage.run.local_files import LocalFiles
from triage.run.outcome import Outcome
from triage.setup.check import check
from triage.slack.notify import notify
from triage.text.document import Paragraph, with_code
from triage.text.escaping import safe_json

INPUTS = (
    *("command", "issue", "since", "last", "dry_run", "max_issues", "time_limit", "config", "cache_dir"),
    *("github_token", "slack_webhook_url", "provider", "model", "duplicate_model", "effort", "base_url"),
    *("slack_team_webhooks", "max_issues_a_day"),
    *("anthropic_api_key", "anthropic_federation_rule_id", "anthropic_organization_id"),
    *("anthropic_service_account_id", "anthropic_workspace_id", "aws_region", "bedrock_api_key"),
    *("vertex_region", "vertex_project_id", "vertex_access_token", "foundry_resource", "foundry_api_key"),
)
_GO_ON = (
    "To go on, press Run workflow again later with `command: backlog` and the same inputs. The `cache-dir` "
    "folder holds the answers so far, so if the workflow saves it, nothing is paid for twice. "
    "If it stops again at the same point, raise `time-limit`, or set `last`."
)


def main(environment: Mapping[str, str], deadline: Deadline) -> int:
    given = {name: environment.get(f"INPUT_{name.upper().replace('_', '-')}", "") for name in INPUTS}
    runner = Runner(environment, Secrets(given, environment).hide)
    try:
        event = WorkflowEvent(environment)
        settings = _settings(given, event, environment)
        deadline.seconds = settings.time_limit.total_seconds()
        progress = runner.progress if settings.command == "backlog" else no_progress
        console = Console(hide=runner.hide, say=runner.log, confirm_cost=runner.log, progress=progress)
        return _execute(event, build_context(settings, deadline, _files(environment), console), runner)
    except TriageError as error:
        runner.annotate("error", str(error))
        runner.summarise([Paragraph(with_code(str(error)), "error")])
        return error.exit_status
    except Exception as error:
        if shortage := resource_advice(error):
            runner.annotate("error", shortage)
            return 1
        # Its text may hold a secret or a reporter's words, so it is not left to Python to print.
        for line in traceback.format_exc().splitlines():
            runner.log(line)
        runner.annotate("error", f"Unexpected {type(error).__name__}. Please report it, with this log.")
        return 1


def _settings(given: dict[str, str], event: WorkflowEvent, environment: Mapping[str, str]) -> Settings:
    # The button's own values count, so that a dry-run box that the workflow does not pass on still holds.
    button = event.button
    values: dict[str, object] = {
        **given,
        **{name: given[name].strip() or button.get(name) for name in BUTTON_INPUTS},
    }
    if str(button.get("dry_run") or "").strip().lower() not in ("", "false", "no", "off", "0"):
        values["dry_run"] = True
    values["repo"] = repository = environment.get("GITHUB_REPOSITORY")
    if not repository:
        raise FixInput("GITHUB_REPOSITORY is not set. Outside GitHub Actions, use the `triage` command.")
    if (server := environment.get("GITHUB_SERVER_URL")) and (run_id := environment.get("GITHUB_RUN_ID")):
        values["run_url"] = f"{server}/{repository}/actions/runs/{run_id}"
    if workflow := re.search(r"/(\.github/workflows/[^@]+)@", environment.get("GITHUB_WORKFLOW_REF", "")):
        values["workflow"] = workflow[1]
    settings = Settings.load(values, environment)
    if settings.command == "backtest" and not settings.last:
        return settings.model_copy(update={"provider": "local"})  # free, unless `last` asks for Claude
    return settings


def _files(environment: Mapping[str, str]) -> LocalFiles:
    workspace = environment.get("GITHUB_WORKSPACE")
    checkout = Path(workspace) if workspace and Path(workspace, ".git").exists() else None
    return LocalFiles(checkout=checkout)


def _execute(event: WorkflowEvent, context: Context, runner: Runner) -> int:
    settings = context.settings
    trigger = event.trigger(settings.issue)
    if trigger is None:
        runner.log("The comment is not a person's on an issue, so there is nothing to do.")
        return 0
    if settings.cache_dir:
        context.cleanup.callback(_give_cache_to_runner, settings.cache_dir)  # the first in runs last
        forget_old_answers(settings.cache_dir, settings.repo or "", context.deadline.clock)
    plan = None
    with context.cleanup:
        if settings.command == "run":
            if settings.provider == "local":
                context.warn("The local provider only previews, so nothing is written.")
            result = run(context, trigger, notify)
        elif settings.command == "backtest":
            result = backtest(context)
        elif settings.command == "backlog":
            result, plan = backlog(context, _GO_ON)
        elif settings.command == "check":
            result = check(context)
        else:
            result = audit(context)
        outcome = result.outcome
        if settings.command == "run":
            _log_decisions(outcome, runner)
            saved = runner.leave_file("records.json", safe_json(list(result.rows)) + "\n")
            runner.output(outputs(outcome, saved, single=len(trigger.numbers) == 1))
        runner.output({"plan-file": plan and runner.leave_file("plan.md", plan)})
        for error in outcome.errors:
            runner.annotate("error", error)
        for number, fault in outcome.failures.items():
            runner.annotate("error", f"#{number}: {fault}")
        for warning in outcome.warnings:
            runner.annotate("warning", warning)
        for advice in outcome.advice:
            runner.log(advice)
        runner.summarise(result.report())
        if plan:
            runner.summarise_plan(plan)
    return outcome.exit_status


def _give_cache_to_runner(directory: Path) -> None:
    if ours := sorted([*directory.glob("issues-*"), *directory.glob("answers-*")]):
        give_to_runner([*ours, *(path for folder in ours for path in folder.rglob("*"))])


def _log_decisions(outcome: Outcome, runner: Runner) -> None:
    for record in outcome.records:
        said = [
            record.type,
            record.priority,
            record.assignee and f"assigned to {record.assignee}",
            record.duplicate_of
            and f"{'closed as a duplicate of' if record.closed else 'may duplicate'} #{record.duplicate_of}",
            record.reopened and "reopened",
        ]
        runner.log(f"#{record.number} {record.title}: {', '.join(str(part) for part in said if part)}")
    for number, reason in outcome.skipped.items():
        runner.log(f"#{number} was skipped: {reason}.")
    counts = f"{len(outcome.records)} triaged, {len(outcome.failures)} failed, {len(outcome.left)} left"
    runner.log(counts + (" (dry run: nothing was written)." if outcome.dry_run else "."))

"""Writes the workflow, with only the parts that the project needs, each with its reason.

Until `BUTTON_ONLY` is deleted, only the button starts the job, and that is a dry run over the last
days. A dry run marks nothing, so one on each event would pay for an issue many times.
"""

from collections.abc import Iterator
from dataclasses import dataclass

BUTTON_ONLY = "github.event_name == 'workflow_dispatch' &&"
BUSY_FROM = 30  # new issues a month


@dataclass(frozen=True, kw_only=True)
class WorkflowNeeds:
    """What the workflow depends on."""

    is_busy: bool
    has_many_issues: bool  # more than a run reads without a cache
    has_one_owner: bool

    @property
    def dry_run_days(self) -> int:
        """How far back the dry run looks. A quiet project's week may hold no issue."""
        return 7 if self.is_busy else 30


_BUSY_TRIGGERS = """\
  # Issues come daily, so edits and labels are handled at once, with a catch-up run each weekday.
  schedule: [{ cron: "3 8 * * 1-5" }]
  issues: { types: [opened, edited, reopened, labeled] }
"""
_QUIET_TRIGGERS = """\
  # Issues are few, so two catch-up runs a week are enough for edits and failed runs.
  schedule: [{ cron: "3 8 * * 1,4" }]
  issues: { types: [opened, reopened] }
"""
_COMMENTS_AND_BUTTON = """\
  # Comments start a run, so that `/reopen` works at once.
  issue_comment: { types: [created] } # zizmor: ignore[dangerous-triggers] runs no one else's code
  workflow_dispatch:
    inputs:
      command: { description: What to do, type: choice, options: [run, check, audit] }
      issue: { description: Issue numbers (empty to catch up) }
      since: { description: "How far back, such as 30d" }
      dry-run: { description: Write nothing, type: boolean, default: true }
"""
_JOB = f"""\
permissions: {{ contents: read, issues: write, pull-requests: read }}
jobs:
  triage:
    # A `workflow_dispatch` line here lets only the button start a run. Delete that line to go live.
    if: >-
      {BUTTON_ONLY}
      !github.event.issue.pull_request
"""
_BUSY_JOB = """\
      && (github.event.sender.type != 'Bot' || !github.event.issue || github.event.action == 'opened')
    # Runs for one issue take turns. A group keeps one waiting run, so each new label has its own.
    concurrency: triage-${{ github.event.issue.number || 'sweep' }}-${{ github.event.label.id }}
"""
_RUNNER = """\
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
"""
_CHECKOUT = """\
      # An issue's owner depends on its code, and a checkout adds search in the files' contents.
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
"""
_RESTORE_CACHE = """\
      # There are more issues than one run reads, so a cache keeps them for finding duplicates.
      - uses: actions/cache/restore@v5
        with: { path: .triage-cache, key: "triage-${{ github.run_id }}", restore-keys: triage- }
"""
_ACTION = """\
      - uses: org/issue-triage-action@v1
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
"""
_SLACK = """\
          # With this many issues, alerts and a daily digest help. Without the secret, nothing is posted.
          slack-webhook-url: ${{ secrets.SLACK_WEBHOOK_URL }}
"""
_SAVE_CACHE = """\
          cache-dir: .triage-cache
      - uses: actions/cache/save@v5
        if: always() && !github.event.issue # GitHub lets no run for an issue save a cache
        with: { path: .triage-cache, key: "triage-${{ github.run_id }}" }
"""


def workflow_text(needs: WorkflowNeeds) -> str:
    return "".join(_parts(needs))


def _parts(needs: WorkflowNeeds) -> Iterator[str]:
    yield "name: Triage\non:\n"
    yield _BUSY_TRIGGERS if needs.is_busy else _QUIET_TRIGGERS
    yield _COMMENTS_AND_BUTTON
    yield _JOB
    if needs.is_busy:
        yield _BUSY_JOB
    yield _RUNNER
    if not needs.has_one_owner:
        yield _CHECKOUT
    if needs.has_many_issues:
        yield _RESTORE_CACHE
    yield _ACTION
    if needs.is_busy:
        yield _SLACK
    if needs.has_many_issues:
        yield _SAVE_CACHE

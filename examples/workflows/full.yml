name: Triage
on:
  schedule: [{ cron: "3 8 * * 1-5" }]
  issues: { types: [opened, edited, reopened, labeled] }
  issue_comment: { types: [created] } # zizmor: ignore[dangerous-triggers] runs no one else's code
  workflow_dispatch:
    inputs:
      command: { description: What to do, type: choice, options: [run, check, audit, backtest, backlog] }
      issue: { description: Issue numbers (empty to catch up) }
      since: { description: "How far back, such as 7d" }
      last: { description: Backtest this many issues with Claude (empty is free) }
      dry-run: { description: Write nothing, type: boolean }
permissions: { contents: read, issues: write, pull-requests: read }
jobs:
  triage:
    # Pull requests, and what apps do on an issue that they did not just open, start no runner.
    if: >-
      !github.event.issue.pull_request && (github.event.sender.type != 'Bot' ||
      !github.event.issue || github.event.action == 'opened')
    runs-on: ubuntu-latest
    timeout-minutes: 10
    # A group keeps one waiting run, so one shared group would drop events. A new p0 label must not be dropped.
    concurrency: triage-${{ github.event.issue.number || inputs.issue || 'sweep' }}-${{ github.event.label.id }}
    steps:
      - uses: actions/checkout@v6 # optional: adds search in file contents
        with: { persist-credentials: false }
      - uses: actions/cache/restore@v5
        with:
          path: .triage-cache
          key: triage-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: triage-
      - id: triage
        uses: org/issue-triage-action@v1 # reads the button's inputs by itself
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          slack-webhook-url: ${{ secrets.SLACK_WEBHOOK_URL }}
          cache-dir: .triage-cache
      - uses: actions/cache/save@v5
        # A failed run saves too. GitHub lets only these two events save.
        if: always() && (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch')
        with:
          path: .triage-cache
          key: triage-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && steps.triage.outputs.plan-file }}
        with:
          name: backlog-plan
          path: ${{ steps.triage.outputs.plan-file }}
          include-hidden-files: true # it is in .triage

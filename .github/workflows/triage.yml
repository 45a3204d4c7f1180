name: Triage
on:
  schedule: [{ cron: "3 8 * * 1-5" }]
  issues: { types: [opened, edited, reopened, labeled] }
  issue_comment: { types: [created] } # zizmor: ignore[dangerous-triggers] runs no one else's code
  workflow_dispatch:
permissions: {}

jobs:
  triage:
    name: Triage with the action on main
    # Pull requests, and what apps do on an issue that they did not just open, start no runner.
    if: >-
      !github.event.issue.pull_request && (github.event.sender.type != 'Bot' ||
      !github.event.issue || github.event.action == 'opened')
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      issues: write # to label, assign and close
      pull-requests: read # to see what past fixes changed
    concurrency: triage-${{ github.event.issue.number || 'sweep' }}-${{ github.event.label.id }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/cache/restore@v5
        with:
          path: .triage-cache
          key: triage-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: triage-
      - uses: ./ # zizmor: ignore[self-repository] the checkout is the default branch
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          slack-webhook-url: ${{ secrets.SLACK_WEBHOOK_URL }}
          cache-dir: .triage-cache
      - uses: actions/cache/save@v5
        # A red sweep saves too. GitHub lets only these two events save.
        if: always() && (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch')
        with:
          path: .triage-cache
          key: triage-${{ github.run_id }}-${{ github.run_attempt }}

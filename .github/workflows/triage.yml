name: Triage
on:
  schedule: [{ cron: "3 8 * * 1-5" }]
  issues: { types: [opened, edited] }
  issue_comment: { types: [created] } # zizmor: ignore[dangerous-triggers] runs no one else's code
  workflow_dispatch:
permissions: {}

jobs:
  triage:
    name: Triage with the action on main
    # After an issue is opened, only its reporter or a /reopen starts a runner.
    if: >-
      !github.event.issue || github.event.action == 'opened' ||
      (!github.event.issue.pull_request && github.event.sender.type != 'Bot' &&
      (github.event.sender.id == github.event.issue.user.id || contains(github.event.comment.body, '/reopen')))
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
      issues: write # to label, assign and close
      pull-requests: read # to see what past fixes changed
    concurrency: triage-${{ github.event.issue.number || 'sweep' }}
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

name: Triage
on:
  schedule: [{ cron: "3 8 * * 1-5" }]
  issues: { types: [opened, reopened] }
  issue_comment: { types: [created] } # zizmor: ignore[dangerous-triggers] runs no one else's code
  workflow_dispatch:
permissions: { contents: read, issues: write, pull-requests: read }
jobs:
  triage:
    if: ${{ !github.event.issue.pull_request }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/cache@v5 # keeps the index of past issues
        with: { path: .triage-cache, key: "triage-${{ github.run_id }}", restore-keys: triage- }
      - uses: org/issue-triage-action@v1
        with:
          cache-dir: .triage-cache
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          slack-webhook-url: ${{ secrets.SLACK_WEBHOOK_URL }} # optional

name: Triage
on:
  schedule: [{ cron: "3 8 * * 1-5" }]
  issues: { types: [opened] }
  issue_comment: { types: [created] } # zizmor: ignore[dangerous-triggers] runs no one else's code
  workflow_dispatch:
permissions: {}

jobs:
  triage:
    name: Triage with the action on main
    if: github.event_name != 'issue_comment' || contains(github.event.comment.body, '/reopen')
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
      - uses: ./ # zizmor: ignore[self-repository] the checkout is the default branch
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          slack-webhook-url: ${{ secrets.SLACK_WEBHOOK_URL }}

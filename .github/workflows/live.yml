# Runs tests/live against a real scratch repository. CONTRIBUTING.md says how to set one up.
name: Live check
on:
  workflow_dispatch:
    inputs:
      repository:
        description: The scratch repository, as OWNER/NAME. Empty means this one.
permissions: {}
concurrency: live-check

jobs:
  live:
    name: Check the action against GitHub
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      issues: write # to open, label and close issues, if this is the scratch repository
      pull-requests: read # as the action has it
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install, before any secret is in the environment
        run: make .venv/dev.installed
      - run: make test-live
        env:
          TRIAGE_LIVE_REPO: ${{ inputs.repository || github.repository }}
          TRIAGE_LIVE_API_URL: ${{ github.api_url }}
          TRIAGE_LIVE_GITHUB_TOKEN: ${{ secrets.TRIAGE_LIVE_GITHUB_TOKEN || github.token }}
          TRIAGE_LIVE_REPORTER_TOKEN: ${{ secrets.TRIAGE_LIVE_REPORTER_TOKEN }}
          TRIAGE_LIVE_ANTHROPIC_API_KEY: ${{ secrets.TRIAGE_LIVE_ANTHROPIC_API_KEY }}
          TRIAGE_LIVE_SLACK_WEBHOOK_URL: ${{ secrets.TRIAGE_LIVE_SLACK_WEBHOOK_URL }}

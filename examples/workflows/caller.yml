# Save in each repository, as .github/workflows/triage.yml. It calls organisation.yml.
# Beside it, .github/triage.yml needs one line: `extends: my-org/.github`.
name: Triage
on: # the action reads its schedule and its events from this file
  schedule: [{ cron: "3 8 * * 1-5" }]
  issues: { types: [opened, reopened] }
  issue_comment: { types: [created] } # zizmor: ignore[dangerous-triggers] runs no one else's code
  workflow_dispatch:
permissions: { contents: read, issues: write, pull-requests: read }
jobs:
  triage:
    uses: my-org/.github/.github/workflows/shared-triage.yml@main
    secrets:
      ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
      SLACK_WEBHOOK_URL: ${{ secrets.SLACK_WEBHOOK_URL }} # optional
      TRIAGE_TOKEN: ${{ secrets.TRIAGE_TOKEN }} # optional

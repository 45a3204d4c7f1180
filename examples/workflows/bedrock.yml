# The role needs bedrock:InvokeModel on both inference profiles and on their foundation models.
name: Triage
on:
  schedule: [{ cron: "3 8 * * 1-5" }]
  issues: { types: [opened, reopened] }
  issue_comment: { types: [created] } # zizmor: ignore[dangerous-triggers] runs no one else's code
  workflow_dispatch:
permissions: {}
jobs:
  triage:
    if: ${{ !github.event.issue.pull_request }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions: { contents: read, issues: write, pull-requests: read, id-token: write }
    steps:
      - uses: actions/cache@v5 # keeps the index of past issues
        with: { path: .triage-cache, key: "triage-${{ github.run_id }}", restore-keys: triage- }
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ vars.TRIAGE_ROLE_ARN }}
          aws-region: us-east-1
      - uses: org/issue-triage-action@v1
        with:
          cache-dir: .triage-cache
          provider: bedrock
          # The defaults use the global profiles. To stay in one geography:
          # model: us.anthropic.claude-sonnet-5-6
          # duplicate-model: us.anthropic.claude-opus-5-6

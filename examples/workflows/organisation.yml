# Save once, as .github/workflows/shared-triage.yml in my-org/.github. Each repository calls it as in caller.yml.
name: Shared triage
on:
  workflow_call:
    secrets:
      ANTHROPIC_API_KEY: { required: true }
      SLACK_WEBHOOK_URL: { required: false }
      TRIAGE_TOKEN: { required: false } # for a shared config in a private repository
permissions: { contents: read, issues: write, pull-requests: read }
jobs:
  triage:
    if: ${{ !github.event.issue.pull_request }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/cache@v5 # each calling repository has its own
        with: { path: .triage-cache, key: "triage-${{ github.run_id }}", restore-keys: triage- }
      - uses: org/issue-triage-action@v1
        with:
          github-token: ${{ secrets.TRIAGE_TOKEN || github.token }}
          cache-dir: .triage-cache
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          slack-webhook-url: ${{ secrets.SLACK_WEBHOOK_URL }}

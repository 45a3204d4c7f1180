# Save once, as .github/workflows/shared-triage.yml in my-org/.github. Each repository calls it as in caller.yml.
name: Shared triage
on:
  workflow_call:
    secrets:
      ANTHROPIC_API_KEY: { required: true }
      SLACK_WEBHOOK_URL: { required: false }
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
          # The shared config, in a public repository. A caller's own .github/triage.yml goes over it.
          config: my-org/.github:.github/triage.yml
          cache-dir: .triage-cache
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          slack-webhook-url: ${{ secrets.SLACK_WEBHOOK_URL }}

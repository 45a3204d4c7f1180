# Labels that GITHUB_TOKEN adds start no other workflow, so follow-up steps use the outputs.
name: Triage
on:
  schedule: [{ cron: "3 8 * * 1-5" }]
  issues: { types: [opened, reopened] }
  issue_comment: { types: [created] } # zizmor: ignore[dangerous-triggers] runs no one else's code
permissions: { contents: read, issues: write, pull-requests: read }
jobs:
  triage:
    if: ${{ !github.event.issue.pull_request }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/cache@v5 # keeps the index of past issues
        with: { path: .triage-cache, key: "triage-${{ github.run_id }}", restore-keys: triage- }
      - id: triage
        uses: org/issue-triage-action@v1
        with:
          cache-dir: .triage-cache
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
      - name: Put each p0 in the hotfix milestone
        if: ${{ !cancelled() && steps.triage.outputs.records-file }}
        env:
          GH_TOKEN: ${{ github.token }}
          RECORDS_FILE: ${{ steps.triage.outputs.records-file }} # a path from the workspace
        run: |
          jq '.[] | select(.priority == "p0") | .number' "$RECORDS_FILE" | while read -r number; do
            gh issue edit "$number" --repo "$GITHUB_REPOSITORY" --milestone hotfix
          done

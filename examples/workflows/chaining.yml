# Labels that GITHUB_TOKEN adds start no other workflow, so follow-up steps use the outputs.
name: Triage
on:
  schedule: [{ cron: "3 8 * * 1-5" }]
  issues: { types: [opened] }
permissions: { contents: read, issues: write, pull-requests: read }
jobs:
  triage:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - id: triage
        uses: org/issue-triage-action@v1
        with:
          anthropic-api-key: ${{ secrets.ANTHROPIC_API_KEY }}
      - name: Put each p0 in the hotfix milestone
        if: ${{ !cancelled() && steps.triage.outputs.records }}
        env:
          GH_TOKEN: ${{ github.token }}
          RECORDS: ${{ steps.triage.outputs.records }} # holds reporters' text: never put it in `run` itself
        run: |
          jq '.[] | select(.priority == "p0") | .number' <<< "$RECORDS" | while read -r number; do
            gh issue edit "$number" --repo "$GITHUB_REPOSITORY" --milestone hotfix
          done

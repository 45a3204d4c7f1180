# The service account needs the Vertex AI User role, and both models must be enabled in the project.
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
      - id: google
        uses: google-github-actions/auth@v3
        with:
          workload_identity_provider: ${{ vars.GCP_IDENTITY_PROVIDER }}
          service_account: ${{ vars.GCP_SERVICE_ACCOUNT }}
          token_format: access_token
          create_credentials_file: false
      - uses: org/issue-triage-action@v1
        with:
          cache-dir: .triage-cache
          provider: vertex
          vertex-project-id: ${{ vars.GCP_PROJECT }}
          vertex-access-token: ${{ steps.google.outputs.access_token }}

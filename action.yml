name: Issue triage with Claude
description: Gives each issue a type, a priority and an owner, closes clear duplicates, and posts a Slack digest.
branding:
  icon: inbox
  color: orange

inputs:
  github-token:
    description: Token with contents read, issues write and pull-requests read.
    default: ${{ github.token }}
  anthropic-api-key:
    description: Anthropic API key.
  slack-webhook-url:
    description: Slack incoming webhook. Without it, nothing is posted.
  slack-team-webhooks:
    description: "A line for each team with a channel of its own, such as `my-org/my-team: URL`."
  provider:
    description: anthropic, bedrock, vertex, foundry, or local (no key, and only previews).
    default: anthropic
  model:
    description: Model that triages each issue. On Foundry, the deployment's name.
    default: claude-sonnet-5-6
  duplicate-model:
    description: Model for the second opinion on a possible duplicate. If it cannot be used, the first model gives it.
    default: claude-opus-5-6
  effort:
    description: How hard the models think. low, medium, high, or default to leave it to the model.
    default: low
  command:
    description: run (the default), check, audit, backtest or backlog.
  issue:
    description: Issue numbers, such as 12, 15. Without them, a scheduled or manual run catches up on all new issues.
  since:
    description: Catch up or audit from this time, such as 48h, 7d or 2027-01-31.
  last:
    description: Backtest the newest N issues with Claude. Without it, a backtest uses the free local provider. For backlog, plan only for the newest N open issues.
  dry-run:
    description: Decide and report, but write nothing, Slack included.
    default: "false"
  max-issues:
    description: The most issues that one catch-up run takes.
    default: "100"
  max-issues-a-day:
    description: The most times that the model reads an issue in 24 hours, over all runs. The rest wait.
    default: "500"
  time-limit:
    description: Minutes after which the run takes no new issue. Keep it under the job's timeout.
    default: "8"
  config:
    description: Path of the config on the default branch.
    default: .github/triage.yml
  cache-dir:
    description: Folder for past issues and Claude's answers for backlog and backtest. Keep it with actions/cache.
  base-url:
    description: A gateway in front of the provider.
  anthropic-federation-rule-id:
    description: Keyless sign-in, the federation rule.
  anthropic-organization-id:
    description: Keyless sign-in, the organisation.
  anthropic-service-account-id:
    description: Keyless sign-in, the service account. Required with the rule.
  anthropic-workspace-id:
    description: Keyless sign-in, the workspace, if the rule spans several.
  aws-region:
    description: Bedrock region. Defaults to AWS_REGION.
  bedrock-api-key:
    description: Bedrock API key, in place of AWS credentials.
  vertex-region:
    description: Vertex region. Defaults to CLOUD_ML_REGION, or global.
  vertex-project-id:
    description: Google Cloud project. Defaults to GOOGLE_CLOUD_PROJECT, or that of the credentials file. An access token names none.
  vertex-access-token:
    description: Google access token, in place of a credentials file.
  foundry-resource:
    description: Name of the Foundry resource.
  foundry-api-key:
    description: Foundry API key.

outputs:
  records:
    description: JSON array with one record for each triaged issue. Long fields are left out to keep it under 120 KB.
  records-file:
    description: Path, from the workspace, of a file that holds the records in full.
  triaged:
    description: How many issues were triaged.
  closed:
    description: How many were closed as duplicates.
  failed:
    description: How many failed, wholly or in part.
  left:
    description: How many were left to the next catch-up run.
  type:
    description: For a single issue, its type.
  priority:
    description: For a single issue, its priority.
  owners:
    description: For a single issue, its owners in CODEOWNERS, separated by spaces.
  assignee:
    description: For a single issue, the login that was assigned.
  duplicate-of:
    description: For a single issue, the earlier issue that its close or comment names.
  plan-file:
    description: For backlog, the plan's path from the workspace. Empty until Claude has answered.

runs:
  using: docker
  image: Dockerfile

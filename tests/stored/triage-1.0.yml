# yaml-language-server: $schema=https://raw.githubusercontent.com/org/issue-triage-action/v1/triage.schema.json
# Save as .github/triage.yml. Every key is optional, and so is the file.

type: true
priority: true
assignment: true
duplicates: close # or suggest, or off
close-maintainers-duplicates: false

labels:
  feature: enhancement
  support: question # two types may share a label
  spam: null # or a type may have none
  p0: "priority: critical"

native-types: false # true sets GitHub's Bug and Feature types; or map them: {docs: Task}

extra-labels:
  windows: Happens only on Windows
  needs-reproducer: A bug report without the steps to see it

guidance: |
  Trouble with a third-party plugin is support, not a bug.
  Anything that can lose data is at least p1.

thresholds:
  low-confidence: 0.7
  suggest: 0.7
  close: 0.9

teams:
  my-org/storage: [login-one, login-two]
  my-org/docs: { label: team/docs }
fallback-owner: login-one
away: [login-two]

ignore:
  authors: ["renovate[bot]"]
  labels: [internal]

comments:
  closed: Thank you! We are following this in {original}, so I am closing this one.

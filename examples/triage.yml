# yaml-language-server: $schema=https://raw.githubusercontent.com/org/issue-triage-action/v1/triage.schema.json
# Save as .github/triage.yml. Every key is optional, and so is the file.

extends: # a shared config, such as my-org/.github, whose keys apply unless this file sets them

type: true
priority: true # or false, or only for some types: [bug]
assignment: true # or false, or only some: [bug, p0, p1]
assign-suggested: false # true assigns a recent author where CODEOWNERS names nobody
duplicates: close # or suggest, or off
close-maintainers-duplicates: false
related-issues: false # true names up to three related issues in a comment
second-look: true # the model reads what people add to a triaged issue

labels:
  feature: [enhancement, proposal] # the first is written, and all are recognised
  support: question # two types may share a label
  spam: null # or a type may have none
  p0: "priority: critical"
  possible-p0: possible-p0 # these four ask for a maintainer, and come off when one responds
  possible-data-loss: possible-data-loss
  needs-urgent-review: needs-urgent-review # for a possible vulnerability
  possibly-withdrawn: possibly-withdrawn

# Unset, GitHub's issue types are set if you have no label for bugs or features.
native-types: false # always labels; true sets the Bug and Feature types; or map them: {docs: Task}
native-priority: false # true sets the Priority field; or map its options: {p0: Now, p1: Next}

extra-labels:
  windows: Happens only on Windows
  area/*: # each label that matches, with its description on GitHub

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
robots: [our-ci-account]

ignore:
  authors: ["renovate[bot]"]
  labels: [internal]

comments:
  closed: Thank you! We are following this in {original}, so I am closing this one.

replies:
  reproducer:
    when: A bug without steps to reproduce it
    say: Could you add a minimal example?
    label: needs-reproducer
    waits: true # the label comes off when someone answers

slack-ids: # mentioned in alerts
  login-one: U012AB3CD
  my-org/storage: S012AB3CD
  "*": S045EF6GH # when neither the assignee nor the team has an id

# A scheduled run of release 1.1 reopened #2 on appeal, triaged #3, and sent a digest of both.
now: 2027-01-06T08:03:30Z
files: {}
labels:
- {name: auto-triaged, description: 'Handled by issue-triage-action. Keep this label (digest 2027-01-06T08:03Z+30s)', at: 2027-01-05T08:03:30Z}
- {name: bug, description: Something does not work as it should, at: 2027-01-05T08:03:30Z}
- {name: p2, description: 'Has a workaround, or is a wanted feature', at: 2027-01-05T08:03:30Z}
- {name: needs-triage, description: Waits for a maintainer to take a look, at: 2027-01-06T08:03:30Z}
issues:
- number: 1
  title: The lexer crashes on a tab inside a heredoc
  body: It raises IndexError in src/parser/lexer.py whenever a heredoc holds a tab.
  author: first-reporter
  created_at: 2027-01-05T05:53:00Z
  updated_at: 2027-01-05T08:03:30Z
  labels: [bug, p2, auto-triaged]
  assignees: [ada]
  timeline:
  - {kind: AssignedEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:30Z, assignee: ada}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:30Z, label: bug}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:30Z, label: p2}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:30Z, label: auto-triaged}
  - {kind: MarkedAsDuplicateEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:32Z, canonical: 1, duplicate: 2}
- number: 2
  title: The lexer crashes on a tab inside a heredoc
  body: It raises IndexError in src/parser/lexer.py whenever a heredoc holds a tab.
  author: reporter
  created_at: 2027-01-05T07:53:00Z
  updated_at: 2027-01-06T08:03:30Z
  state_reason: REOPENED
  labels: [bug, p2, auto-triaged, needs-triage]
  assignees: [ada]
  timeline:
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:30Z, label: bug}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:30Z, label: p2}
  - kind: IssueComment
    actor: github-actions[bot]
    at: 2027-01-05T08:03:31Z
    body: "<!-- issue-triage-action v1 closed 1 -->\nThanks for the report! It describes the same thing as #1, so I'm closing it to keep the discussion in one place. Please follow along there.\n\nIf yours is a different problem, reply with `/reopen` and it will be reopened for a maintainer."
  - {kind: ClosedEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:32Z, by_pull: false}
  - {kind: MarkedAsDuplicateEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:32Z, canonical: 1, duplicate: 2}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:33Z, label: auto-triaged}
  - {kind: IssueComment, actor: reporter, at: 2027-01-05T09:03:34Z, body: /reopen}
  - {kind: AssignedEvent, actor: 'github-actions[bot]', at: 2027-01-06T08:03:30Z, assignee: ada}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-06T08:03:30Z, label: needs-triage}
  - {kind: ReopenedEvent, actor: 'github-actions[bot]', at: 2027-01-06T08:03:30Z}
- number: 3
  title: Downloads hang after the second retry
  body: The loop in src/network/retry.py never gives up.
  author: reporter
  created_at: 2027-01-05T08:53:34Z
  updated_at: 2027-01-06T08:03:30Z
  labels: [bug, p2, auto-triaged]
  assignees: [bo]
  timeline:
  - {kind: AssignedEvent, actor: 'github-actions[bot]', at: 2027-01-06T08:03:30Z, assignee: bo}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-06T08:03:30Z, label: bug}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-06T08:03:30Z, label: p2}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-06T08:03:30Z, label: auto-triaged}

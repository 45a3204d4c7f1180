# Something deleted `auto-triaged`. Release 1.1 made it again, with the start in its description.
now: 2027-01-15T08:03:30Z
files: {}
labels:
- {name: bug, description: Something does not work as it should, at: 2027-01-05T08:03:00Z}
- {name: p2, description: 'Has a workaround, or is a wanted feature', at: 2027-01-05T08:03:00Z}
- {name: auto-triaged, description: 'Handled by issue-triage-action. Keep this label (since 2027-01-04, digest 2027-01-15T08:03Z+30s)', at: 2027-01-15T08:03:30Z}
issues:
- number: 1
  title: The lexer crashes on a tab inside a heredoc
  body: It raises IndexError in src/parser/lexer.py whenever a heredoc holds a tab.
  author: reporter
  created_at: 2027-01-05T07:53:00Z
  updated_at: 2027-01-05T08:03:00Z
  labels: [bug, p2]
  assignees: [ada]
  timeline:
  - {kind: AssignedEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:00Z, assignee: ada}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:00Z, label: bug}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:00Z, label: p2}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:00Z, label: auto-triaged}
- number: 2
  title: Downloads hang after the second retry
  body: The loop in src/network/retry.py never gives up.
  author: reporter
  created_at: 2027-01-14T07:53:00Z
  updated_at: 2027-01-15T08:03:30Z
  labels: [bug, p2, auto-triaged]
  assignees: [bo]
  timeline:
  - {kind: AssignedEvent, actor: 'github-actions[bot]', at: 2027-01-15T08:03:30Z, assignee: bo}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-15T08:03:30Z, label: bug}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-15T08:03:30Z, label: p2}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-15T08:03:30Z, label: auto-triaged}

# Release 1.1 triaged #1, and revised its type and priority when the reporter added to it.
now: 2027-01-05T08:23:00Z
files: {}
labels:
- {name: auto-triaged, description: null, at: 2026-12-26T08:03:00Z}
- {name: support, description: Trouble with the reporter's own setup, at: 2027-01-05T08:03:00Z}
- {name: p3, description: Minor, at: 2027-01-05T08:03:00Z}
- {name: low-confidence, description: 'The automatic triage is unsure: please check it', at: 2027-01-05T08:03:00Z}
- {name: needs-triage, description: Waits for a maintainer to take a look, at: 2027-01-05T08:03:00Z}
- {name: bug, description: Something does not work as it should, at: 2027-01-05T08:23:00Z}
- {name: p2, description: 'Has a workaround, or is a wanted feature', at: 2027-01-05T08:23:00Z}
issues:
- number: 1
  title: It does not work
  body: Help
  author: reporter
  created_at: 2027-01-05T08:03:00Z
  updated_at: 2027-01-05T08:23:00Z
  labels: [bug, p2, auto-triaged]
  assignees: [ada]
  timeline:
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:00Z, label: support}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:00Z, label: p3}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:00Z, label: low-confidence}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:00Z, label: needs-triage}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:00Z, label: auto-triaged}
  - {kind: IssueComment, actor: reporter, at: 2027-01-05T08:23:00Z, body: It raises IndexError in src/parser/lexer.py whenever a heredoc holds a tab.}
  - {kind: AssignedEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:23:00Z, assignee: ada}
  - {kind: UnlabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:23:00Z, label: support}
  - {kind: UnlabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:23:00Z, label: p3}
  - {kind: UnlabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:23:00Z, label: needs-triage}
  - {kind: UnlabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:23:00Z, label: low-confidence}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:23:00Z, label: bug}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:23:00Z, label: p2}
  - {kind: UnlabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:23:00Z, label: auto-triaged}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:23:00Z, label: auto-triaged}

# Release 1.1 triaged #2 and left a comment of the kind `closed`.
now: 2027-01-05T08:03:00Z
files:
  .github/triage.yml: "related-issues: true\nreplies:\n  reproducer: {when: No steps, say: Could you add a minimal example?, label: needs-mre, waits: true}\n  version: {when: No version, say: Which version is it?}\n"
labels:
- {name: auto-triaged, description: null, at: 2026-12-26T08:03:00Z}
- {name: bug, description: null, at: 2027-01-02T07:53:00Z}
- {name: p2, description: null, at: 2027-01-02T07:53:00Z}
issues:
- number: 1
  title: The lexer crashes on a tab inside a heredoc
  body: It raises IndexError in src/parser/lexer.py whenever a heredoc holds a tab.
  author: first-reporter
  created_at: 2027-01-02T07:53:00Z
  updated_at: 2027-01-02T07:53:00Z
  labels: [bug, p2, auto-triaged]
  timeline:
  - {kind: LabeledEvent, actor: maintainer, at: 2027-01-02T07:53:00Z, label: bug}
  - {kind: LabeledEvent, actor: maintainer, at: 2027-01-02T07:53:00Z, label: p2}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-02T07:53:00Z, label: auto-triaged}
  - {kind: MarkedAsDuplicateEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:00Z, canonical: 1, duplicate: 2}
- number: 2
  title: The lexer crashes on a tab inside a heredoc
  body: It raises IndexError in src/parser/lexer.py whenever a heredoc holds a tab.
  author: reporter
  created_at: 2027-01-05T07:53:00Z
  updated_at: 2027-01-05T08:03:00Z
  closed_at: 2027-01-05T08:03:00Z
  state_reason: DUPLICATE
  duplicate_of: 1
  labels: [bug, p2, auto-triaged]
  timeline:
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:00Z, label: bug}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:00Z, label: p2}
  - kind: IssueComment
    actor: github-actions[bot]
    at: 2027-01-05T08:03:00Z
    body: "<!-- issue-triage-action v1 closed 1 -->\nThanks for the report! It describes the same thing as #1, so I'm closing it to keep the discussion in one place. Please follow along there.\n\nIf yours is a different problem, reply with `/reopen` and it will be reopened for a maintainer."
  - {kind: ClosedEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:00Z, by_pull: false}
  - {kind: MarkedAsDuplicateEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:00Z, canonical: 1, duplicate: 2}
  - {kind: LabeledEvent, actor: 'github-actions[bot]', at: 2027-01-05T08:03:00Z, label: auto-triaged}
- number: 3
  title: The lexer crashes on long lines
  body: ''
  author: reporter
  created_at: 2026-12-16T08:03:00Z
  updated_at: 2026-12-16T08:03:00Z
  timeline: []
- number: 4
  title: The lexer crashes on a form feed
  body: ''
  author: reporter
  created_at: 2026-12-16T08:03:00Z
  updated_at: 2026-12-16T08:03:00Z
  timeline: []

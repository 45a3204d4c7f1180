# The backlog for which release 1.1 made plan.md.
now: 2027-01-05T08:03:00Z
files:
  .github/triage.yml: "native-types: {feature: Feature}\nnative-priority: {p1: High}\n"
  .github/ISSUE_TEMPLATE/bug.yml: 'labels: [bug]'
labels:
- {name: bug, description: null, at: 2026-10-17T08:03:00Z}
- {name: p3, description: null, at: 2026-10-17T08:03:00Z}
issues:
- number: 1
  title: The lexer crashes on a tab inside a heredoc
  body: It raises IndexError in src/parser/lexer.py whenever a heredoc holds a tab.
  author: first
  created_at: 2025-12-01T08:03:00Z
  updated_at: 2025-12-01T08:03:00Z
  timeline: []
- number: 2
  title: The lexer crashes on a tab inside a heredoc
  body: It raises IndexError in src/parser/lexer.py whenever a heredoc holds a tab.
  author: second
  created_at: 2026-03-11T08:03:00Z
  updated_at: 2026-03-11T08:03:00Z
  timeline: []
- number: 3
  title: Downloads hang after the second retry
  body: The loop in src/network/retry.py never gives up.
  author: third
  created_at: 2026-06-19T08:03:00Z
  updated_at: 2026-06-19T08:03:00Z
  timeline: []
- number: 4
  title: Downloads hang after the second retry
  body: The loop in src/network/retry.py never gives up.
  author: fourth
  created_at: 2026-09-27T08:03:00Z
  updated_at: 2026-09-27T08:03:00Z
  closed_at: 2026-09-27T08:03:00Z
  state_reason: COMPLETED
  fixed_files: [src/network/retry.py]
  timeline:
  - {kind: ClosedEvent, actor: maintainer, at: 2026-09-27T08:03:00Z, by_pull: true}
- number: 5
  title: Best casino bonus
  body: Play now.
  author: spammer
  created_at: 2026-10-07T08:03:00Z
  updated_at: 2026-10-07T08:03:00Z
  labels: [bug]
  timeline:
  - {kind: LabeledEvent, actor: spammer, at: 2026-10-07T08:03:00Z, label: bug}
- number: 6
  title: Colours are wrong
  body: They are.
  author: sixth
  created_at: 2026-10-17T08:03:00Z
  updated_at: 2026-10-17T08:03:00Z
  labels: [bug, p3]
  assignees: [maintainer]
  timeline:
  - {kind: LabeledEvent, actor: maintainer, at: 2026-10-17T08:03:00Z, label: bug}
  - {kind: LabeledEvent, actor: maintainer, at: 2026-10-17T08:03:00Z, label: p3}
  - {kind: AssignedEvent, actor: maintainer, at: 2026-10-17T08:03:00Z, assignee: maintainer}
- number: 7
  title: How do I set a proxy?
  body: I cannot find the option.
  author: seventh
  created_at: 2026-10-27T08:03:00Z
  updated_at: 2026-10-27T08:03:00Z
  labels: [bug]
  timeline:
  - {kind: LabeledEvent, actor: seventh, at: 2026-10-27T08:03:00Z, label: bug}
- number: 8
  title: Please add `--json` [output] to <list> — soon
  body: Scripts need it.
  author: eighth
  created_at: 2026-11-06T08:03:00Z
  updated_at: 2026-11-06T08:03:00Z
  timeline: []
- number: 9
  title: The cache grows without limit
  body: It filled my disk.
  author: ninth
  created_at: 2026-11-16T08:03:00Z
  updated_at: 2026-11-16T08:03:00Z
  timeline: []
- number: 10
  title: The cache grows without limit
  body: It is at 40 GB here.
  author: tenth
  created_at: 2026-11-26T08:03:00Z
  updated_at: 2026-11-26T08:03:00Z
  timeline: []
- number: 11
  title: Something that the model declines
  body: No.
  author: eleventh
  created_at: 2026-12-06T08:03:00Z
  updated_at: 2026-12-06T08:03:00Z
  timeline: []

"""Writes a proposal as a commented config. Names and descriptions are users' text, and stay text."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from triage.project.safe_yaml import plain_key
from triage.setup.init.proposal import ProposedConfig
from triage.text.escaping import one_line, plural

SCHEMA = "https://raw.githubusercontent.com/org/issue-triage-action/v1/triage.schema.json"
EMPTY_TEAMS_SHOWN = 5
LONGEST_HANDLE = 100  # that the config takes, for an organisation or a team

# A word that YAML reads as text without quotes.
_PLAIN = re.compile(r"(?!(?:y|n|yes|no|on|off|true|false|null)$)[a-z][\w/-]*", re.IGNORECASE | re.ASCII)
# For each kind of reply, its `when` and its `say`.
_REPLIES = {
    "reproducer": (
        "A bug report without the steps or an example to reproduce it",
        "Thanks for the report! Could you add a minimal example that shows the problem?",
    ),
    "details": (
        "A report that does not say what happened, or on which version",
        "Thanks for the report! Could you add your version, what you expected, and what happened?",
    ),
    "forum": (
        "A question about how to use the project",
        "Thanks for asking! Questions get a quicker answer at LINK-TO-YOUR-FORUM.",
    ),
}


def config_text(proposal: ProposedConfig, cost_sentence: str) -> str:
    """Returns the config's YAML, with a blank line between its sections."""
    issues = plural(proposal.issues_read, "issue")
    header = [
        f"# yaml-language-server: $schema={SCHEMA}",
        f"# Proposed by `triage init`, which read {issues}. Every key is optional.",
        f"# {cost_sentence}",
    ]
    sections = [
        header,
        _labels(proposal),
        _mapping("The issue types that are in use here.", "native-types", proposal.native_types),
        _mapping("The Priority field is in use here.", "native-priority", proposal.native_priority),
        _extra_labels(proposal),
        _owners(proposal),
        _robots(proposal),
        _replies(proposal),
    ]
    texts = ["\n".join(lines) for lines in sections]
    return "\n\n".join(text for text in texts if text) + "\n"


def _labels(proposal: ProposedConfig) -> Iterator[str]:
    yield "# The label that is written for each role."
    yield "labels:"
    for role in proposal.roles:
        if role.label is None:
            candidates = _yaml_list(role.candidates[:4])
            yield f"  # {role.name}: LABEL # none is written until you choose; see {candidates}"
        elif role.exists:
            yield f"  {role.name}: {_yaml_text(role.label)}"
        else:
            yield f"  # {role.name}: {_yaml_text(role.label)} # created on first use; or name your own"


def _mapping(comment: str, key: str, names: Mapping[str, str]) -> Iterator[str]:
    if names:
        yield f"# {comment}"
        yield f"{key}:"
    for role, name in names.items():
        yield f"  {role}: {_yaml_text(name)}"


def _extra_labels(proposal: ProposedConfig) -> Iterator[str]:
    if proposal.extra_labels:
        yield "# Labels that maintainers add by hand. The model may add up to three, going by their"
        yield "# descriptions on GitHub. Remove any that only a person should decide."
        yield "extra-labels:"
    for label in proposal.extra_labels:
        comment = plural(label.uses, "use")
        if label.description.strip():
            comment += ": " + _printable(one_line(label.description, 60).strip())
        yield f"  - {_yaml_text(label.name)} # {comment}"


def _owners(proposal: ProposedConfig) -> Iterator[str]:
    if not proposal.has_owners:
        yield "# There is no CODEOWNERS rule, so issues get `needs-triage` until you set one of these."
        yield "# assign-suggested: true # a maintainer who has lately worked on the likely files"
        yield "# fallback-owner: YOUR-LOGIN"
    if proposal.teams:
        yield "# GitHub cannot assign a team, so one of its members is assigned. For a team that is"
        yield "# not listed, it is a maintainer who has lately worked on the likely files."
        yield "teams:"
    without_members = []
    for team in _valid_team_keys(proposal.teams):
        if members := proposal.teams[team]:
            yield f"  {_yaml_text(team)}: {_yaml_list(members)}"
        else:
            without_members.append(team)
    for team in without_members[:EMPTY_TEAMS_SHOWN]:
        yield f"  # {_yaml_text(team)}: [LOGIN]"
    if not_shown := without_members[EMPTY_TEAMS_SHOWN:]:
        yield f"  # and {len(not_shown):,} more, for which no members were found"


def _valid_team_keys(teams: Iterable[str]) -> list[str]:
    """Returns the teams that the config can hold: none too long, and only one of `a_b` and `a-b`."""
    by_key = {}
    for team in teams:
        if all(len(part) <= LONGEST_HANDLE for part in team.split("/")):
            by_key[plain_key(team)] = team
    return list(by_key.values())


def _robots(proposal: ProposedConfig) -> Iterator[str]:
    if proposal.robots:
        yield "# Accounts that are automation, so that their comments do not keep a duplicate open."
        yield "robots:"
    for login in proposal.robots:
        yield f"  - {_yaml_text(login)}"


def _replies(proposal: ProposedConfig) -> Iterator[str]:
    if proposal.replies:
        yield "# Your labels suggest these. They post in public, so put them in your own words first."
        yield "# replies:"
    for name, label in proposal.replies.items():
        when, say = _REPLIES[name]
        yield f"#   {name}:"
        yield f"#     when: {when}"
        yield f"#     say: {say}"
        if label:
            yield f"#     label: {_yaml_text(label)}"
            yield "#     waits: true # the label comes off when the reporter answers"


def _yaml_text(text: str) -> str:
    """Returns a YAML value that reads back as this text, in quotes if it needs them."""
    if _PLAIN.fullmatch(text):
        return text
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{_printable(escaped)}"'


def _yaml_list(texts: Sequence[str]) -> str:
    return f"[{', '.join(map(_yaml_text, texts))}]"


def _printable(text: str) -> str:
    """Returns the text with YAML's escape in place of each character that is not printable."""
    return "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in text)

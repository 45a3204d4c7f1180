"""Writes a proposal as a commented config. Names and descriptions are users' text, and stay text."""

import re
from collections.abc import Iterator, Mapping, Sequence

from triage.project.safe_yaml import plain_key
from triage.setup.init.proposal import ProposedConfig, Role
from triage.text.escaping import one_line, plural

SCHEMA = "https://raw.githubusercontent.com/org/issue-triage-action/v1/triage.schema.json"
EMPTY_TEAMS_SHOWN = 5

_PLAIN = re.compile(r"(?!(?:y|n|yes|no|on|off|true|false|null)$)[a-z][\w/-]*", re.IGNORECASE | re.ASCII)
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


def config_text(proposal: ProposedConfig, cost: str) -> str:
    """`cost` is a sentence."""
    read = plural(proposal.issues_read, "issue")
    sections = (
        [
            f"# yaml-language-server: $schema={SCHEMA}",
            f"# Proposed by `triage init`, which read {read}. Every key is optional.",
            f"# {_remark(cost, 200)}",
        ],
        ["# The label that is written for each role.", "labels:", *map(_role, proposal.roles)],
        _mapping("The issue types that are in use here.", "native-types", proposal.native_types),
        _mapping("The Priority field is in use here.", "native-priority", proposal.native_priority),
        *(_topics(proposal), _owners(proposal), _robots(proposal), _replies(proposal)),
    )
    return "\n\n".join(filter(None, map("\n".join, sections))) + "\n"


def _escaped(text: str) -> str:
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in text)


def _value(text: str) -> str:
    return text if _PLAIN.fullmatch(text) else '"' + _escaped(re.sub(r'["\\]', r"\\\g<0>", text)) + '"'


def _values(texts: Sequence[str]) -> str:
    return f"[{', '.join(map(_value, texts))}]"


def _remark(text: str, limit: int = 60) -> str:
    return _escaped(one_line(text, limit).strip())


def _role(role: Role) -> str:
    if role.label is None:
        return f"  # {role.name}: LABEL # none is written until you choose; see {_values(role.suspects[:4])}"
    line = f"{role.name}: {_value(role.label)}"
    return f"  {line}" if role.exists else f"  # {line} # created on first use; or name your own"


def _mapping(comment: str, key: str, names: Mapping[str, str]) -> list[str]:
    lines = [f"  {role}: {_value(name)}" for role, name in names.items()]
    return [f"# {comment}", f"{key}:", *lines] if lines else []


def _topics(proposal: ProposedConfig) -> Iterator[str]:
    if proposal.topics:
        yield "# Labels that maintainers add by hand. The model may add up to three, going by their"
        yield "# descriptions on GitHub. Remove any that only a person should decide."
        yield "extra-labels:"
    for topic in proposal.topics:
        about = f": {_remark(topic.description)}" if topic.description.strip() else ""
        yield f"  - {_value(topic.name)} # {plural(topic.uses, 'use')}{about}"


def _owners(proposal: ProposedConfig) -> Iterator[str]:
    if not proposal.has_owners:
        yield "# There is no CODEOWNERS rule, so issues get `needs-triage` until you set one of these."
        yield "# assign-suggested: true # a maintainer who has lately worked on the likely files"
        yield "# fallback-owner: YOUR-LOGIN"
    if proposal.teams:
        yield "# GitHub cannot assign a team, so one of its members is assigned. For a team that is"
        yield "# not listed, it is a maintainer who has lately worked on the likely files."
        yield "teams:"
    # The config reads `a_b` and `a-b` as one key.
    names = {plain_key(name): name for name in proposal.teams if max(map(len, name.split("/"))) <= 100}
    for name in names.values():
        if proposal.teams[name]:
            yield f"  {_value(name)}: {_values(proposal.teams[name])}"
    empty = [name for name in names.values() if not proposal.teams[name]]
    yield from (f"  # {_value(name)}: [LOGIN]" for name in empty[:EMPTY_TEAMS_SHOWN])
    if more := len(empty[EMPTY_TEAMS_SHOWN:]):
        yield f"  # and {more:,} more, for which no members were found"


def _robots(proposal: ProposedConfig) -> Iterator[str]:
    if proposal.robots:
        yield "# Accounts that are automation, so that their comments do not keep a duplicate open."
        yield "robots:"
    yield from (f"  - {_value(login)}" for login in proposal.robots)


def _replies(proposal: ProposedConfig) -> Iterator[str]:
    if proposal.replies:
        yield "# Your labels suggest these. They post in public, so put them in your own words first."
        yield "# replies:"
    for name, label in proposal.replies.items():
        when, say = _REPLIES[name]
        yield from (f"#   {name}:", f"#     when: {when}", f"#     say: {say}")
        if label:
            yield f"#     label: {_value(label)}"
            yield "#     waits: true # the label comes off when the reporter answers"

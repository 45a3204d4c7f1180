"""The config lines that end an audit and a backtest."""

from collections.abc import Sequence

import yaml

from triage.evaluate.findings import Ground, Reason, Suggestion
from triage.text.document import Block, Code, Heading, Paragraph
from triage.text.escaping import one_line

_EVIDENCE: dict[Ground, str] = {
    "types": "People chose another type for {wrong:,} of {total:,}.",
    "priorities": "People chose another priority for {wrong:,} of {total:,}.",
    "support": "People called {wrong:,} of {total:,} support requests questions.",
    "only questions": "Maintainers labelled {total:,} issues as questions, and none as support.",
    "sure types": "Above {subject}, people chose another type for {wrong:,} of {total:,}.",
    "wrong closes": "At {subject}, people did not agree with {wrong:,} of {total:,} closes.",
    "right closes": "At {subject}, people agreed with {right:,} of {total:,} closes.",
    "wrong pointers": "{wrong:,} of the {total:,} pointers that people ruled on were wrong.",
    "right pointers": "{right:,} of the {total:,} pointers that people ruled on were right.",
    "extra label": "Drop {subject}: wrong on {wrong:,} of {total:,}.",
    "assignee": "{subject} was unassigned from {wrong:,} of {total:,}.",
}
_NOTHING = (
    "No change is suggested: the evidence is too thin, or it supports the config as it is. "
    "A suggestion takes at least five cases, and a rate that chance would not explain."
)


def config_advice(suggestions: Sequence[Suggestion], caveat: str = "") -> list[Block]:
    lead = "Each line replaces the key of that name in your config." if suggestions else _NOTHING
    blocks: list[Block] = [Heading("Suggested config"), Paragraph(f"{lead} {caveat}".strip())]
    for suggestion in suggestions:
        lines = [*map(_comment, suggestion.reasons), _setting(suggestion)]
        blocks += [Paragraph([Code(line)]) for line in lines]
    return blocks


def _comment(reason: Reason) -> str:
    tally = reason.tally
    return "# " + _EVIDENCE[reason.ground].format(
        subject=reason.subject, right=tally.right, **tally._asdict()
    )


def _setting(suggestion: Suggestion) -> str:
    """One line, since a report keeps no indentation. It is shown only if it survives being shown."""
    for readable in (True, False):
        listed = yaml.safe_dump(
            [suggestion.value], default_flow_style=True, allow_unicode=readable, sort_keys=False, width=10**6
        )
        line = f"{suggestion.key}: {listed.strip()[1:-1]}"
        if one_line(line) == line:
            return line
    return f"# Change `{suggestion.key}` by hand: it does not fit on a line here."

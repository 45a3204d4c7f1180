"""Writes the choices as a config, each under its reason. Names are users' text, and stay text."""

import re
from collections.abc import Iterator, Mapping, Sequence

from triage.setup.init.choices import ConfigChoice, Value

LONGEST_LINE = 80  # a longer list gets a line for each item

# A word that YAML reads as text without quotes.
_PLAIN = re.compile(r"(?!(?:y|n|yes|no|on|off|true|false|null)$)[a-z][\w/-]*", re.IGNORECASE | re.ASCII)


def config_text(choices: Sequence[ConfigChoice]) -> str:
    """Returns the config's YAML, with a blank line between the choices."""
    sections = [[f"# {choice.reason}", *_entry(choice.key, choice.value)] for choice in choices]
    return "\n".join("\n".join(lines) + "\n" for lines in sections)


def _entry(key: str, value: Value) -> Iterator[str]:
    """Yields the lines for one key and its value."""
    key = _yaml_text(key)
    if isinstance(value, bool):
        yield f"{key}: {str(value).lower()}"
    elif isinstance(value, str):
        yield f"{key}: {_yaml_text(value)}"
    elif isinstance(value, Mapping):
        yield f"{key}:"
        for name, inner in value.items():
            yield from (f"  {line}" for line in _entry(name, inner))
    else:
        items = [_yaml_text(item) for item in value]
        on_one_line = f"{key}: [{', '.join(items)}]"
        if len(on_one_line) <= LONGEST_LINE:
            yield on_one_line
        else:
            yield f"{key}:"
            yield from (f"  - {item}" for item in items)


def _yaml_text(text: str) -> str:
    """Returns a YAML value that reads back as this text, in quotes if it needs them."""
    if _PLAIN.fullmatch(text):
        return text
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    printable = "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in escaped)
    return f'"{printable}"'

"""Loads YAML that may be hostile, and remembers the line of each key."""

from typing import Any

import yaml
from yaml.composer import Composer

from triage.model.errors import FixInput

MAX_VALUES = 20_000  # with aliases expanded, which is what stops an alias bomb
MAX_DEPTH = 20

KeyPath = tuple[str | int, ...]  # the keys and list positions that lead to a value

_HINTS = {"@": " Put quotes around names that start with @.", "\t": " Indent with spaces, not tabs."}


class _Loader(yaml.SafeLoader):
    """Allows the `?` in `{say: Why?}`, as YAML does. PyYAML would stop there, so it is shown a letter."""

    _in_plain_text = False

    def scan_plain(self) -> Any:
        self._in_plain_text = True
        token = super().scan_plain()
        self._in_plain_text = False
        return token

    def peek(self, index: int = 0) -> str:
        character: str = super().peek(index)
        return "x" if character == "?" and self._in_plain_text else character


class _TextLoader(Composer, yaml.CBaseLoader):
    """Reads every value as text, with libyaml's quick parser.

    The composer is Python's, because the one in C overflows the stack on deep nesting.
    """

    def __init__(self, text: str) -> None:
        yaml.CBaseLoader.__init__(self, text)
        Composer.__init__(self)


def load_yaml(text: str, name: str, *, as_text: bool = False) -> tuple[Any, dict[KeyPath, int]]:
    """Returns the document and the line of each key. `name` is the file to name in errors.

    With `as_text`, values such as `Yes` and `3.10` stay as they are written.
    """
    try:
        loader = _TextLoader(text) if as_text else _Loader(text)
        root = loader.get_single_node()
        if root is None:
            return None, {}
        lines = _check_and_find_lines(root, name)
        return loader.construct_document(root), lines
    except RecursionError:
        raise FixInput(f"{name} is nested more than {MAX_DEPTH} levels deep.") from None
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        character = mark.buffer[mark.pointer :][:1] if mark and mark.buffer else ""
        where = f"{name}, line {mark.line + 1 if mark else 1}"
        raise FixInput(f"{where}: not valid YAML: {error.problem}.{_HINTS.get(character, '')}") from None
    except (yaml.YAMLError, ValueError, LookupError, AttributeError, TypeError) as error:
        # PyYAML's constructors raise plain errors for values such as 2027-13-45 or `!!bool maybe`.
        first_line = str(error).partition("\n")[0]
        raise FixInput(f"{name} is not valid YAML: {first_line:.200}.") from None


def _check_and_find_lines(root: yaml.Node, name: str) -> dict[KeyPath, int]:
    """Returns the line of each key. Refuses a repeated key, and a document that is too deep or too large."""
    lines: dict[KeyPath, int] = {}
    todo: list[tuple[KeyPath, yaml.Node]] = [((), root)]
    values = 0
    while todo:
        path, node = todo.pop()
        if len(path) > MAX_DEPTH:
            raise RecursionError
        if isinstance(node, yaml.ScalarNode):
            continue
        values += len(node.value)
        if values > MAX_VALUES:
            raise FixInput(f"{name} holds more than the limit of {MAX_VALUES:,} values, counting aliases.")
        for place, child in enumerate(node.value):
            key, value = child if isinstance(node, yaml.MappingNode) else (child, child)
            line = key.start_mark.line + 1
            if key is not value and not isinstance(key, yaml.ScalarNode):
                raise FixInput(
                    f"{name}, line {line}: a key must be a plain word. Put quotes around the text."
                )
            part = place if isinstance(node, yaml.SequenceNode) else plain_key(str(key.value))
            if (*path, part) in lines and part != "<<":
                raise FixInput(f"{name}, line {line}: `{key.value:.60}` is set twice. Keep one.")
            lines[(*path, part)] = line
            todo.append(((*path, part), value))
    return lines


def plain_key(key: str) -> str:
    """Returns a key's usual spelling: `fallback-owner` for `Fallback_Owner` or `fallback owner`."""
    return "-".join(key.casefold().replace("_", " ").split())

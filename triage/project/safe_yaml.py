"""Loads YAML that may be hostile, and remembers the line of each key."""

from typing import Any

import yaml
from yaml.composer import Composer

from triage.model.errors import FixInput

MAX_VALUES = 20_000  # with aliases expanded, which is what stops an alias bomb
MAX_DEPTH = 20

KeyPath = tuple[str | int, ...]


class _Loader(yaml.SafeLoader):
    """YAML allows the `?` in `{say: Why?}`. PyYAML ends the text there, so its scanner is shown a letter."""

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
    """libyaml's quick parser under Python's composer: the one in C overflows the stack on deep nesting."""

    def __init__(self, text: str) -> None:
        yaml.CBaseLoader.__init__(self, text)
        Composer.__init__(self)


def load_yaml(text: str, name: str, *, as_text: bool = False) -> tuple[Any, dict[KeyPath, int]]:
    """With `as_text`, values such as `Yes` and `3.10` stay as they are written."""
    lines: dict[KeyPath, int] = {}
    try:
        loader = _TextLoader(text) if as_text else _Loader(text)
        root = loader.get_single_node()
        if root is None:
            return None, lines
        _walk(root, name, lines)
        return loader.construct_document(root), lines
    except RecursionError:
        raise FixInput(f"{name} is nested more than {MAX_DEPTH} levels deep.") from None
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        found = mark.buffer[mark.pointer :][:1] if mark and mark.buffer else ""
        hint = {"@": " Put quotes around names that start with @.", "\t": " Indent with spaces, not tabs."}
        where = f"{name}, line {mark.line + 1 if mark else 1}"
        raise FixInput(f"{where}: not valid YAML: {error.problem}.{hint.get(found, '')}") from None
    except (yaml.YAMLError, ValueError, LookupError, AttributeError, TypeError) as error:
        # PyYAML's constructors raise plain errors for values such as 2027-13-45 or `!!bool maybe`.
        raise FixInput(f"{name} is not valid YAML: {str(error).partition(chr(10))[0]:.200}.") from None


def _walk(root: yaml.Node, name: str, lines: dict[KeyPath, int]) -> None:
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
            step = place if isinstance(node, yaml.SequenceNode) else plain_key(str(key.value))
            if (*path, step) in lines and step != "<<":
                raise FixInput(f"{name}, line {line}: `{key.value:.60}` is set twice. Keep one.")
            lines[(*path, step)] = line
            todo.append(((*path, step), value))


def plain_key(key: str) -> str:
    """`Fallback_Owner` and `fallback owner` both mean `fallback-owner`."""
    return "-".join(key.casefold().replace("_", " ").split())

"""Reads issue forms and Markdown templates: what each stamps on an issue, and what it puts in the body."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from triage.model.errors import FixInput
from triage.model.repository import Form
from triage.project.safe_yaml import load_yaml

_FENCE = re.compile(r"^---[ \t\r]*$", re.MULTILINE)
_YAML_NULLS = ("", "~", "null")


def read_forms(files: Iterable[tuple[str, str]]) -> tuple[Form, ...]:
    """Returns the forms among the files of a template folder, given each file's name and text."""
    forms = []
    for name, text in files:
        with suppress(FixInput):  # GitHub does not offer a broken template either
            forms.append(_read(name, text.removeprefix("\ufeff")))
    return tuple(filter(None, forms))


def _read(file: str, text: str) -> Form | None:
    """Returns the file as a form, or None if it is something else."""
    path = PurePosixPath(file.lower())
    if path.suffix in (".yml", ".yaml") and path.stem != "config":
        header, _ = load_yaml(text, file, as_text=True)
        body = None
    elif path.suffix in (".md", ".markdown"):
        front_matter, body = _split_front_matter(text)
        header = load_yaml(front_matter, file, as_text=True)[0] or {}
    else:
        return None
    if not isinstance(header, dict):
        return None
    texts = dict.fromkeys(_field_texts(header.get("body"))) if body is None else [body]
    return Form(
        file=file,
        name=_text(header.get("name")),
        description=_text(header.get("description") or header.get("about")),
        labels=_names(header.get("labels")),
        native_type=_text(header.get("type")) or None,
        assignees=tuple(login.removeprefix("@") for login in _names(header.get("assignees"))),
        text=_distinct(line.strip() for text in texts for line in text.splitlines()),
    )


def _split_front_matter(text: str) -> tuple[str, str]:
    """Returns a Markdown template's YAML header, which may be empty, and its body."""
    parts = _FENCE.split(text, maxsplit=2)
    if len(parts) == 3 and not parts[0].strip():
        return parts[1], parts[2]
    return "", text


def _field_texts(fields: Any) -> Iterator[str]:
    """Yields the headings, default values and options that a form's fields put in an issue."""
    for field in _items(fields):
        # A `markdown` element is shown on the form, and is not submitted.
        if not isinstance(field, dict) or field.get("type") == "markdown":
            continue
        if isinstance(attributes := field.get("attributes"), dict):
            options = [
                o.get("label") if isinstance(o, dict) else o for o in _items(attributes.get("options"))
            ]
            given = (attributes.get("label"), attributes.get("value"), *options)
            yield from (text for text in given if isinstance(text, str))


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _text(value: Any) -> str:
    return value.strip() if isinstance(value, str) and value not in _YAML_NULLS else ""


def _names(value: Any) -> tuple[str, ...]:
    """Returns the names in a list, or in a text with commas between them."""
    return _distinct(map(_text, _items(value) or _text(value).split(",")))


def _distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, texts)))

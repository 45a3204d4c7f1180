"""Turns the config's text into a `Config`, or into an error that names the line."""

from collections.abc import Callable
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from triage.model.errors import FixInput
from triage.model.user_files import KB, too_large
from triage.project.config.keys import Config
from triage.project.config.shared import DEFAULT_PATH, SharedFile, merge
from triage.project.safe_yaml import KeyPath, load_yaml, plain_key

MAX_BYTES = 128 * KB

# In place of pydantic's own, by its type of error.
_PLAIN_MESSAGES = {
    "model_type": "expected `key: value` lines here",
    "dict_type": "expected `key: value` lines here",
    "missing": "this key is required",
}


def parse_config(
    text: str | None,
    name: str = DEFAULT_PATH,
    read_shared: Callable[[SharedFile], str] | None = None,
) -> Config:
    """Returns the config, or the defaults if there is no text. `name` is the file to name in errors.

    `read_shared` reads the file that the config extends.
    """
    own, lines = _load(text or "", name)
    named = {key: value for key, value in own.items() if plain_key(str(key)) == "extends"}
    extends = _validate(named, name, lines).extends
    if not extends:
        return _validate(own, name, lines)
    file = SharedFile.parse(extends)
    if not read_shared:
        raise FixInput(
            f"The config extends {file}, and a tracker file is read without GitHub. "
            "Use --repo, or pass --config with a file that holds all the keys and no `extends`."
        )
    merged = merge(_shared_keys(read_shared(file), str(file)), own) | {"extends": str(file)}
    try:
        return _validate(merged, name, lines)
    except FixInput as error:
        raise FixInput(f"{error} This file extends {file}.") from None


def _shared_keys(text: str, name: str) -> dict[Any, Any]:
    """Returns a shared file's keys. It must be valid alone, so that any later error is the other file's."""
    given, lines = _load(text, name)
    if _validate(given, name, lines).extends:
        where = f"{name}, line {lines.get(('extends',), 1)}"
        raise FixInput(f"{where}: a shared config cannot extend another. Put the other's keys in it.")
    return given


def _load(text: str, name: str) -> tuple[dict[Any, Any], dict[KeyPath, int]]:
    """Returns a file's keys as they are written, and the line of each."""
    if len(text.encode()) > MAX_BYTES:
        raise too_large(name, MAX_BYTES)
    # Text that is copied from a web page brings no-break spaces along.
    given, lines = load_yaml(text.replace("\xa0", " "), name)
    if not isinstance(given, dict | None):
        raise FixInput(f"{name}, line 1: {_PLAIN_MESSAGES['dict_type']}.")
    return given or {}, lines


def _validate(given: dict[Any, Any], name: str, lines: dict[KeyPath, int]) -> Config:
    try:
        return Config.model_validate(given)
    except ValidationError as error:
        raise FixInput(f"{name}, {_explain(error.errors()[0], lines)}") from None


def _explain(error: ErrorDetails, lines: dict[KeyPath, int]) -> str:
    """Returns the line, the key and the problem, as a sentence."""
    keys = [key for key in error["loc"] if key != "[key]"]
    if error["type"] in ("unknown_key", "empty_key"):
        keys.append(error["ctx"]["key"])
    path = tuple(key if isinstance(key, int) else plain_key(key) for key in keys)
    while path and path not in lines:  # a missing key has no line, so its section's is given
        path = path[:-1]
    where = f"line {lines.get(path, 1)}"
    if dotted := ".".join(key for key in keys if isinstance(key, str)):
        where += f": `{dotted:.100}`"

    problem = _PLAIN_MESSAGES.get(error["type"]) or error["msg"].removeprefix("Value error, ")
    if not problem.endswith("?"):
        problem += "."
    return f"{where}: {problem}"

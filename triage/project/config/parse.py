"""Turns the config's text into a `Config`, or into an error that names the line."""

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from triage.model.errors import FixInput
from triage.model.user_files import KB, too_large
from triage.project.config.keys import Config
from triage.project.safe_yaml import KeyPath, load_yaml, plain_key

DEFAULT_PATH = ".github/triage.yml"
MAX_BYTES = 128 * KB

# In place of pydantic's own, by its type of error.
_PLAIN_MESSAGES = {
    "model_type": "expected `key: value` lines here",
    "dict_type": "expected `key: value` lines here",
    "missing": "this key is required",
}


def parse_config(text: str | None, name: str = DEFAULT_PATH) -> Config:
    """Returns the config, or the defaults if there is no text. `name` is the file to name in errors."""
    text = text or ""
    if len(text.encode()) > MAX_BYTES:
        raise too_large(name, MAX_BYTES)
    # Text that is copied from a web page brings no-break spaces along.
    given, lines = load_yaml(text.replace("\xa0", " "), name)
    try:
        return Config.model_validate({} if given is None else given)
    except ValidationError as error:
        raise FixInput(f"{name}, {_explain(error.errors()[0], lines)}") from None


def _explain(error: ErrorDetails, lines: dict[KeyPath, int]) -> str:
    """Returns the line, the key and the problem, as a sentence."""
    keys = [key for key in error["loc"] if key != "[key]"]
    if error["type"] == "unknown_key":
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

"""Turns the config's text into a `Config`, or into an error that names the line."""

from pydantic import ValidationError

from triage.model.errors import FixInput
from triage.model.user_files import KB, too_large
from triage.project.config.model import Config
from triage.project.safe_yaml import KeyPath, load_yaml, plain_key

DEFAULT_PATH = ".github/triage.yml"
MAX_BYTES = 128 * KB


def parse_config(text: str | None, name: str = DEFAULT_PATH) -> Config:
    text = text or ""
    if len(text.encode()) > MAX_BYTES:
        raise too_large(name, MAX_BYTES)
    # Text that is copied from a web page brings no-break spaces along.
    given, lines = load_yaml(text.replace("\xa0", " "), name)
    try:
        return Config.model_validate({} if given is None else given)
    except ValidationError as error:
        first = error.errors()[0]
        steps = [step for step in first["loc"] if step != "[key]"]
        if first["type"] == "unknown_key":
            steps.append(first["ctx"]["key"])
        path: KeyPath = tuple(step if isinstance(step, int) else plain_key(step) for step in steps)
        line = next((lines[path[:size]] for size in range(len(path), 0, -1) if path[:size] in lines), 1)
        problem = first["msg"].removeprefix("Value error, ")
        if first["type"] in ("model_type", "dict_type"):
            problem = "expected `key: value` lines here"
        if first["type"] == "missing":
            problem = "this key is required"
        key = ".".join(step for step in steps if isinstance(step, str))
        where = f"{name}, line {line}: " + (f"`{key:.100}`: " if key else "")
        raise FixInput(where + problem + ("" if problem.endswith("?") else ".")) from None

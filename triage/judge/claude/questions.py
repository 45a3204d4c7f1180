"""A question for Claude, and the request that asks it. Nothing here sends."""

import json
from collections.abc import Container
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic

from pydantic import BaseModel

from triage.judge.claude.answers import Answer

MAX_TOKENS = 4096  # thinking counts against it


@dataclass(frozen=True, kw_only=True)
class Question(Generic[Answer]):
    issue: int  # whose cost it is
    model: str
    rules: str
    message: str
    shape: type[Answer]
    cached: bool = False  # the rules, for later questions

    def request(self, effort: str, without: Container[str], max_tokens: int) -> dict[str, Any]:
        """Returns the request, less the model's id and the parts of `output_config` in `without`."""
        output: dict[str, Any] = {}
        rules = self.rules
        if effort != "default" and "effort" not in without:
            output["effort"] = effort
        if "format" in without:
            rules += "\n\nReply with one JSON object that fits this schema, and nothing else:\n"
            rules += json.dumps(_schema(self.shape))
        else:
            output["format"] = {"type": "json_schema", "schema": _schema(self.shape)}
        system: dict[str, Any] = {"type": "text", "text": rules}
        if self.cached:
            system["cache_control"] = {"type": "ephemeral"}
        request: dict[str, Any] = {
            "system": [system],
            "messages": [{"role": "user", "content": self.message}],
        }
        if output:
            request["output_config"] = output
        return request | {"max_tokens": max_tokens}


@cache
def _schema(shape: type[BaseModel]) -> dict[str, Any]:
    import anthropic

    schema = shape.model_json_schema()
    # Every field is asked for. A default only spares a retry where a provider enforces no schema.
    schema["required"] = list(schema["properties"])
    for part in (schema, *schema["properties"].values()):
        part.pop("title", None)
        part.pop("default", None)
    return anthropic.transform_schema(schema)

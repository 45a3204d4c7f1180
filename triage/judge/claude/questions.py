"""A question for Claude, and the request that asks it. Nothing here sends."""

import json
from collections.abc import Container
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic

from pydantic import BaseModel

from triage.judge.claude.answers import Answer

MAX_TOKENS = 4096  # thinking counts against it
BYTES_A_TOKEN = 3.2


@dataclass(frozen=True)
class Question(Generic[Answer]):
    issue: int  # whose cost it is
    model: str
    rules: str
    message: str
    shape: type[Answer]
    cached: bool = False  # the rules, for later questions

    def request(
        self, effort: str, without: Container[str] = (), max_tokens: int = MAX_TOKENS
    ) -> dict[str, Any]:
        """All but the model's id. `without` holds the parts of `output_config` that the model rejects."""
        output: dict[str, Any] = {}
        rules = self.rules
        if effort != "default" and "effort" not in without:
            output["effort"] = effort
        if "format" in without:
            rules += "\n\nReply with one JSON object that fits this schema, and nothing else:\n"
            rules += json.dumps(_schema(self.shape))
        else:
            output["format"] = {"type": "json_schema", "schema": _schema(self.shape)}
        system = {"type": "text", "text": rules} | (
            {"cache_control": {"type": "ephemeral"}} if self.cached else {}
        )
        request = {"system": [system], "messages": [{"role": "user", "content": self.message}]}
        return request | ({"output_config": output} if output else {}) | {"max_tokens": max_tokens}

    def tokens(self) -> tuple[int, int]:
        """An estimate, of the part that every issue shares and of this issue's own."""
        fixed, own = self.rules + json.dumps(_schema(self.shape)), self.message
        return round(len(fixed.encode()) / BYTES_A_TOKEN), round(len(own.encode()) / BYTES_A_TOKEN)


@cache
def _schema(shape: type[BaseModel]) -> dict[str, Any]:
    import anthropic

    schema = anthropic.transform_schema(shape)
    for part in (schema, *schema["properties"].values()):
        part.pop("title", None)
    return schema

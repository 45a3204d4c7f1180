"""Keeps users' text inert wherever it is shown."""

import json
import re
from typing import Any

from triage.text.cleaning import visible

_JOINER = "\u2060"  # invisible, and enough to stop a mention or a link from being recognised
_LIVE = re.compile(r"@|#(?=\w)|:(?=//|\w+:)|\bwww(?=\.)|\bgh(?=-\d)", re.IGNORECASE)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def one_line(text: str, limit: int = 1500) -> str:
    """Returns the text on one line of at most `limit` characters, without invisible ones."""
    shown = visible(text.replace("<!--", "<!\u2010-"))  # people should see a comment that the model did not
    flat = re.sub(r"\s+", " ", shown)
    return flat if len(flat) <= limit else flat[: limit - 1] + "…"


def without_mentions_or_links(text: str) -> str:
    """Returns the text so that it looks the same, but makes no mention, link, reference or emoji."""
    return _LIVE.sub(lambda found: found[0] + _JOINER, text)


def no_commands(output: str) -> str:
    """Breaks up workflow commands: the runner obeys `::name` at a line's start, and `##[name]` anywhere."""
    return re.sub(r"^([^\S\n]*):(?=:)", r"\1: ", output.replace("##[", "## ["), flags=re.MULTILINE)


def safe_json(value: Any) -> str:
    """Returns JSON as one line of ASCII that is inert in a log, and inside single quotes in a shell."""
    return re.sub(r"['`$]|#(?=#\[)", lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value))

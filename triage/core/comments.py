"""The action's one comment, and the `/reopen` that answers it. No model or issue text goes in."""

import re

from triage.core.config import Comments
from triage.core.models import BotComment, CommentKind

# Stored on users' issues, so every later release must read it. It counts only at the very start of a
# comment, where a quote or a paste into another bot's comment does not put it.
_MARKER = "<!-- issue-triage-action v1 {kind} {original} -->"
_MARKER_PATTERN = re.compile(r"<!-- issue-triage-action v1 ([a-z]+) ([0-9]{1,10}) -->")
_KINDS: tuple[CommentKind, ...] = ("closed", "duplicate", "regression", "discussed")

_APPEAL = re.compile(r"^[ \t`*]{0,10}/reopen(?![\w/-])", re.IGNORECASE | re.MULTILINE)
_OFFER = "If yours is a different problem, reply with `/reopen` and it will be reopened for a maintainer."


def write_comment(note: BotComment, wording: Comments) -> str:
    text: str = getattr(wording, note.kind).replace("{original}", f"#{note.original}")
    if note.kind == "closed" and "/reopen" not in text:
        text += f"\n\n{_OFFER}"
    return _MARKER.format(kind=note.kind, original=note.original) + "\n" + text


def read_marker(comment: str) -> BotComment | None:
    found = _MARKER_PATTERN.match(comment)
    return next((BotComment(kind, int(found[2])) for kind in _KINDS if found and kind == found[1]), None)


def is_appeal(comment: str) -> bool:
    return bool(_APPEAL.search(comment)) and not read_marker(comment)

"""The action's comments and their hidden markers. No text from a model or an issue goes in."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from triage.project.config import Config

# All but the last point to another issue.
CommentKind = Literal[
    "closed", "duplicate", "covered", "regression", "fixed", "released", "discussed", "reply"
]
# Only the hourly limit keeps it open; or it brings what the original waits for.
CommentNote = Literal["deferred", "awaited"]


@dataclass(frozen=True, slots=True)
class BotComment:
    """A comment of the action's, as its hidden marker describes it."""

    kind: CommentKind
    original: int = 0
    replies: tuple[str, ...] = ()  # by their names in the config
    related: tuple[int, ...] = ()
    note: CommentNote | None = None


# Stored on users' issues, so every later release must read it. It counts only at the very start of a
# comment, where a quote or a paste into another bot's comment does not put it.
_MARKER = re.compile(
    r"<!-- issue-triage-action v1 ([a-z]+) ([0-9]{1,10}) -->"
    r"(?:\r?\n<!-- replies ([a-z0-9 -]{1,700}) -->)?(?:\r?\n<!-- related ([0-9 ]{1,40}) -->)?"
    r"(?:\r?\n<!-- note ([a-z]{1,20}) -->)?"
)
_KINDS: tuple[CommentKind, ...] = get_args(CommentKind)
_NOTES: tuple[CommentNote, ...] = get_args(CommentNote)
_OFFER = "If yours is a different problem, reply with `/reopen` and it will be reopened for a maintainer."


def write_comment(comment: BotComment, config: Config) -> str:
    """Returns the comment's text: its markers, and then the config's words."""
    markers = [f"issue-triage-action v1 {comment.kind} {comment.original}"]
    parts = []
    if comment.original:
        parts.append(getattr(config.comments, comment.kind).replace("{original}", f"#{comment.original}"))
    if comment.kind == "closed" and "/reopen" not in parts[0]:
        parts.append(_OFFER)
    if comment.replies:
        markers.append(f"replies {' '.join(comment.replies)}")
        parts += [config.replies[name].say for name in comment.replies]
    if comment.related:
        markers.append(f"related {' '.join(map(str, comment.related))}")
        parts.append(config.comments.related.replace("{issues}", ", ".join(f"#{n}" for n in comment.related)))
    if comment.note:
        markers.append(f"note {comment.note}")
    return "".join(f"<!-- {marker} -->\n" for marker in markers) + "\n\n".join(parts)


def read_marker(text: str) -> BotComment | None:
    found = _MARKER.match(text)
    for kind in _KINDS:
        if found and kind == found[1]:
            replies, related = ((found[place] or "").split() for place in (3, 4))
            note = next((note for note in _NOTES if note == found[5]), None)
            return BotComment(kind, int(found[2]), tuple(replies), tuple(map(int, related)), note)
    return None


def shown_text(text: str) -> str:
    """Returns a comment of ours without its markers."""
    return _MARKER.sub("", text, count=1).strip()

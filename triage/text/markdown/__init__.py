"""Reads issues, comments and plans as Markdown. Search needs only bare words, and uses `text.cleaning`."""

from triage.text.markdown.model_text import for_the_model
from triage.text.markdown.own_lines import own_text
from triage.text.markdown.reopen_command import asks_to_reopen

__all__ = ["asks_to_reopen", "for_the_model", "own_text"]

"""Reads issues, comments and plans as Markdown. Search needs only bare words, and uses `text.cleaning`."""

from triage.text.markdown.model_text import for_the_model
from triage.text.markdown.new_content import adds_content
from triage.text.markdown.objections import asks_to_reopen, denies_duplicate

__all__ = ["adds_content", "asks_to_reopen", "denies_duplicate", "for_the_model"]

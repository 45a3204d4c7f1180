"""Reports and comments read as Markdown. Search needs only the bare words, which `core.text` gives faster."""

from triage.text.markdown.novelty import adds_content
from triage.text.markdown.report import for_the_model
from triage.text.markdown.speech import asks_to_reopen, denies_duplicate, spoken

__all__ = ["adds_content", "asks_to_reopen", "denies_duplicate", "for_the_model", "spoken"]

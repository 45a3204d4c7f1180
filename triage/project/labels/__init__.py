"""Finds the repository's own spelling of each label. Where two could be meant, it does not guess."""

from triage.project.labels.roles import LOW_CONFIDENCE, MARK, NEEDS_TRIAGE, ROLES
from triage.project.labels.vocabulary import Vocabulary

__all__ = ["LOW_CONFIDENCE", "MARK", "NEEDS_TRIAGE", "ROLES", "Vocabulary"]

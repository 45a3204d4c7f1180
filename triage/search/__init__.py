"""Finds the evidence that a judge is shown: similar issues and likely files."""

from triage.search.memory import reserve_less_memory

reserve_less_memory()

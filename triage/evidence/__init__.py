"""What a judge is shown: similar issues and likely files."""

from triage.evidence.native import reserve_less_memory

reserve_less_memory()

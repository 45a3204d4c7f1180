"""What a judge is shown: similar issues and likely files."""

from triage.search.native import reserve_less_memory

reserve_less_memory()

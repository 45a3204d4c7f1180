"""What every command returns to the action or the command line."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from triage.run.outcome import Outcome
from triage.text.document import Block


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    report: Callable[[], list[Block]]  # built only if it is shown
    rows: Iterable[dict[str, Any]] = ()  # the same facts, for JSON

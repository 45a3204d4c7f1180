"""What every command gives its front."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from triage.core.outcome import Outcome
from triage.report.document import Block


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    report: Callable[[], list[Block]]  # built only if it is shown
    rows: Iterable[dict[str, Any]] = ()  # the same facts, for JSON

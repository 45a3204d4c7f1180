"""How long work reports its progress. The command line draws bars; the action shows none."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Advance = Callable[[int, int], None]  # done, of total
ShowProgress = Callable[[str], AbstractContextManager[Advance]]


def no_progress(what: str) -> AbstractContextManager[Advance]:
    return nullcontext(lambda done, total: None)

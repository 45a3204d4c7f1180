"""Starts and ends the process, for both the action and the command line."""

import gc
import io
import os
import re
import sys
from collections.abc import Callable
from typing import NoReturn

_DISK_FULL = r"No space left|Disk quota|File too large|disk is full"
_OUT_OF_MEMORY = (
    r"MemoryError|allocate|bad_alloc|failed to map segment|start new thread|spawn thread|os error 11"
)


def resource_advice(error: BaseException) -> str | None:
    """Returns advice if the error means a full disk or a memory limit, and otherwise None.

    Libraries report these in many ways, so it goes by the error's text.
    """
    text = f"{type(error).__name__}: {error}"
    if re.search(_DISK_FULL, text):
        return "The disk is full, or a file has reached its size limit. Free some space, and run it again."
    if re.search(_OUT_OF_MEMORY, text):
        return (
            "There is not enough memory. Raise the limit (`ulimit -v`, or the container's), and run it again."
        )
    return None


def run_and_exit(main: Callable[[], int]) -> NoReturn:
    """Prepares the process, calls `main`, and exits at once with the status that it returns."""
    # The SDKs take an empty variable for a value, and the runner passes a missing secret as one.
    for name in [name for name, value in os.environ.items() if not value]:
        del os.environ[name]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    gc.set_threshold(200_000, 50, 100)  # imports make many objects and almost no garbage
    try:
        status = main()
        sys.stdout.flush()
    except BrokenPipeError:  # as in `triage backtest --json | head`
        status = 1
    except BaseException as error:  # a panic in a Rust library is no Exception
        if not (shortage := resource_advice(error)):
            raise
        print(f"Error: {shortage}", file=sys.stderr)
        status = 1
    sys.stderr.flush()
    os._exit(status)  # waits neither for abandoned model calls nor for the interpreter's teardown

"""Start-up and exit, as both fronts want them."""

import gc
import io
import os
import sys
from collections.abc import Callable
from typing import NoReturn


def run_and_exit(main: Callable[[], int]) -> NoReturn:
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
    sys.stderr.flush()
    os._exit(status)  # waits neither for abandoned model calls nor for the interpreter's teardown

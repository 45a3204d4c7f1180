"""Keeps native libraries from reserving address space that they never use, which `ulimit -v` counts."""

import ctypes
import os
import sys

_M_ARENA_MAX = -8


def reserve_less_memory() -> None:
    """Limits OpenBLAS and glibc. It must run before numpy loads, and before any thread starts."""
    # Our matrices are tiny, and OpenBLAS takes a thread and a 32 MB buffer for each core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # glibc reserves 64 MB for each thread that allocates, and tantivy alone starts seven.
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)

"""Work that waits for the model is a generator: it yields what it waits for, and a scheduler resumes it."""

from collections.abc import Generator
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")

MY_TURN = None  # yielded to wait until all earlier issues are finished
Waiting = Generator[Future[Any] | None, None, T]


def awaited(future: Future[T]) -> Waiting[T]:
    yield future
    return future.result()

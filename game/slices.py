"""Long work is a generator that yields every few milliseconds and returns its result, so the window keeps drawing."""

import time
from collections.abc import Generator
from typing import Any, Generic, TypeVar

T = TypeVar("T")
Sliced = Generator[None, None, T]


def finished(work: Generator[Any, None, T]) -> T:
    """Do it all at once."""
    try:
        while True:
            next(work)
    except StopIteration as done:
        result: T = done.value
        return result


class Job(Generic[T]):
    """Work that is done a little in each frame. `result` is None until it is `done`."""

    def __init__(self, work: Generator[Any, None, T]) -> None:
        self._work = work
        self.done = False
        self.result: T | None = None

    def work(self, seconds: float) -> None:
        """At least one slice, and more until this long has passed."""
        deadline = time.perf_counter() + seconds
        try:
            while not self.done:
                next(self._work)
                if time.perf_counter() >= deadline:
                    return
        except StopIteration as done:
            self.done, self.result = True, done.value
        except Exception:
            self.done = True
            raise

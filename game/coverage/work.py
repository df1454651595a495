"""Slow answers come in slices, so that a window can draw between them."""

from collections.abc import Iterator
from typing import TypeVar

T = TypeVar("T")

# Yields None every few milliseconds, and ever better results; the last is final. If its world changes, start again.
Work = Iterator[T | None]


def finish(work: Work[T]) -> T:
    """The final result, however long it takes."""
    last = None
    for result in work:
        last = last if result is None else result
    assert last is not None
    return last

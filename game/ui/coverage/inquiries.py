"""Slow answers, worked out a slice at a time so that the window never stalls."""

import time
from collections.abc import Callable, Hashable, Iterator
from typing import Generic, TypeVar

from game.engine.world import World

T = TypeVar("T")
Work = Iterator[T | None]  # None every few milliseconds, and ever better results


class Inquiry(Generic[T]):
    """The latest answer to one question about a world that keeps changing.

    A new question drops the old answer. A changed world keeps it until a newer is ready: work in hand goes on, in a
    copy of the world, as far as its first result, or else a drag would never show one.
    """

    def __init__(self) -> None:
        self.result: T | None = None
        self.results = 0  # how many it has had
        self._question: Hashable = None
        self._state: Hashable = None
        self._work: Work[T] | None = None
        self._waiting: Callable[[], Work[T]] | None = None
        self._answered = False

    @property
    def busy(self) -> bool:
        return self._work is not None or self._waiting is not None

    def ask(self, question: Hashable, world: World, work: Callable[[World], Work[T]], where: Hashable = None) -> None:
        """A change of `where`, such as the pointer's place, counts as a change of the world."""
        state = world, world.version, where
        if question != self._question:
            self.drop()
        if state != self._state:
            self._question, self._state, self._waiting = question, state, lambda: work(frozen(world))

    def drop(self) -> None:
        self.result = self._question = self._state = self._work = self._waiting = None

    def run(self, deadline: float) -> None:
        """At least one slice."""
        while self.busy:
            if self._waiting and (self._work is None or self._answered):
                start, self._waiting, self._answered = self._waiting, None, False
                self._work = start()
            assert self._work is not None
            try:
                if (result := next(self._work)) is not None:
                    self.result, self._answered, self.results = result, True, self.results + 1
            except StopIteration:
                self._work = None
            if time.perf_counter() >= deadline:
                return


_latest: list[tuple[World, int, World]] = []


def frozen(world: World) -> World:
    """A copy that will not change. Inquiries share it, and so what the rules remember about it."""
    if not _latest or _latest[0][:2] != (world, world.version):
        _latest[:] = [(world, world.version, world.copy())]
    return _latest[0][2]

"""Answers that know what they were worked out from, so that a change ends only those that it touches."""

from collections.abc import Callable, Iterable
from typing import Any

# DOUBTED: an answer that it used may have changed. STALE: something that it read has.
FRESH, DOUBTED, STALE = range(3)


class Memo:
    """One query's answer for one set of arguments."""

    __slots__ = ("answer", "args", "query", "readers", "sources", "state")

    def __init__(self, query: Callable[..., Any], args: tuple[Any, ...]) -> None:
        self.query, self.args = query, args
        self.answer: Any = None
        self.state = STALE
        self.sources: dict[Memo, None] = {}  # in the order asked: a later question may make sense only after an earlier
        self.readers: set[Memo] = set()

    def forget_sources(self) -> None:
        for source in self.sources:
            source.readers.discard(self)
        self.sources = {}

    def settle(self, answer: Any) -> None:
        """If the answer is what it was, those that used it still stand."""
        if self.readers and answer != self.answer:
            unsettle(self.readers, STALE)
        self.answer, self.state = answer, FRESH


def unsettle(memos: Iterable[Memo], state: int) -> None:
    for memo in memos:
        if (was := memo.state) < state:
            memo.state = state
            if was == FRESH and memo.readers:
                unsettle(memo.readers, DOUBTED)

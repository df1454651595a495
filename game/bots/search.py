"""Search that is counted in work and done in slices."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from game.engine.answers import Answer
from game.engine.decisions import Decision
from game.slices import Sliced

T = TypeVar("T")
CROWD = 16  # units a side. With more, a bot that weighed them all for each of its own would keep its opponent waiting


def shortlist(things: Sequence[T], remoteness: Callable[[T], float], keep: int) -> Sequence[T]:
    """All of them, or of a crowd the nearest few."""
    return things if len(things) <= CROWD else sorted(things, key=remoteness)[:keep]


def ranked(ideas: Iterable[T], worth: Callable[[T], float]) -> Sliced[list[T]]:
    """The ideas, best first. Equal ones keep their order."""
    scored = []
    for idea in ideas:
        scored.append((worth(idea), idea))
        yield
    return [idea for _, idea in sorted(scored, key=lambda pair: -pair[0])]


def first_legal(decision: Decision[Any], answers: Iterable[Answer]) -> Sliced[Answer]:
    """The first answer that the referee allows, or else the decision's own first candidate."""
    for answer in answers:
        if decision.check(answer) is None:
            return answer
        yield
    return decision.candidates()[0]

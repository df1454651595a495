"""Search that is counted in work and done in slices."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from game.engine.answers import Answer
from game.engine.decisions import Decision
from game.slices import Sliced

T = TypeVar("T")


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

"""Slow answers come in slices, so that a window can draw between them."""

from collections.abc import Iterator
from typing import TypeVar

from game.engine.ruleset import RuleSet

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


def length_text(ruleset: RuleSet, length: float) -> str:
    number = f"{round(length, 1):g}"
    return f'{number}"' if ruleset.length_unit == "in" else f"{number} {ruleset.length_unit}"


def inch(ruleset: RuleSet) -> float:
    """An inch in the rule set's unit."""
    return 1 if ruleset.length_unit == "in" else 2.54


def percent(chance: float, exact: bool = True) -> str:
    """What can happen never reads 0%, nor what can fail 100%."""
    if 1e-9 < chance < 0.005:
        return "under 1%"
    if 0.995 <= chance < 1 - 1e-9:
        return "over 99%"
    return f"{chance:.0%}" if exact else f"about {chance:.0%}"

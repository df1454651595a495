"""A set position with a plainly best play, and an attempt at it."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from game.engine.answers import Answer
from game.engine.decisions import Decision
from game.engine.world import World


class Step(Struct, frozen=True):
    """One of the solver's answers. `after` is the world at the next decision, or at the battle's end.

    The decision has been answered, so only its type and its attributes, such as `subject`, are still good.
    """

    before: World
    decision: Decision[Any]
    answer: Answer
    after: World


Verdict = Callable[[Sequence[Step]], bool | None]


class Puzzle(Struct, frozen=True, kw_only=True):
    """Its table and forces are the scenario assets/puzzles/ID.toml, whose title it takes and whose blurb sets the task.

    The solver is Blue, and `normal` answers for Orange. `arrange` turns the opening world into the position: it sets
    the `Clock`, and any damage or orders. After each of the solver's answers `verdict` is given all of them so far,
    and returns True for solved, False for missed, or None to go on. It must not depend on how dice fell. A puzzle
    that is still open when its round ends is missed.
    """

    id: str
    solution: str  # the best play, and why
    arrange: Callable[[World], None]
    verdict: Verdict

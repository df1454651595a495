"""How kind the dice were: every action is rolled again several times, and the harm that it did is compared."""

import math
from collections.abc import Iterator, Sequence
from statistics import NormalDist, fmean, variance

from msgspec import Struct

from game.debrief.retracing import Checkpoint, checkpoints
from game.debrief.strength import Strengths, strengths
from game.engine.answers import Answer
from game.engine.battle import Battle
from game.engine.history import Answered, Rewound, Rolled
from game.engine.setup import SIDES
from game.slices import Sliced

NORMAL_SHARE = 0.9  # of battles fall inside the normal range
_REACH = NormalDist().inv_cdf((1 + NORMAL_SHARE) / 2)
_ROUNDING = 0.5  # army points
# A large battle has more actions to average over, and each takes longer to roll again.
_COMPONENTS_TO_REROLL, _FEWEST_REROLLS, _MOST_REROLLS = 3000, 4, 24


class Luck(Struct, frozen=True):
    """`gain` is how many more army points the other side lost than average dice would have cost it."""

    gain: float = 0
    variance: float = 0

    @property
    def normal_reach(self) -> float:
        """The normal range is this far either way."""
        return _REACH * math.sqrt(self.variance)

    @property
    def normal(self) -> bool:
        return abs(self.gain) <= self.normal_reach + _ROUNDING

    @property
    def verdict(self) -> str:
        if self.normal:
            return "Within the normal range"
        return "Lucky" if self.gain > 0 else "Unlucky"

    def plus(self, harm: float, rerolled: Sequence[float]) -> "Luck":
        # The mean of a few rerolls is itself a little off, which widens the range.
        spread = variance(rerolled) * (1 + 1 / len(rerolled))
        return Luck(self.gain + harm - fmean(rerolled), self.variance + spread)


class LuckMeter:
    """`sides` and `progress` grow as `measure` runs."""

    def __init__(self, battle: Battle) -> None:
        self.battle = battle
        self.sides = [Luck(), Luck()]
        self.progress = 0.0

    def measure(self) -> Sliced[None]:
        battle, tape = self.battle, self.battle.history.tape
        for start, end in _actions(battle):
            entries = tape[start.mark.tape : end.mark.tape]
            rolled = any(isinstance(entry, Rolled) for entry in entries)
            if rolled and all(isinstance(entry, Answered | Rolled | Rewound) for entry in entries):
                answers = [entry.answer for entry in entries if isinstance(entry, Answered)]
                before, after = (strengths(battle.ruleset, point.world()) for point in (start, end))
                rerolls = min(max(_FEWEST_REROLLS, _COMPONENTS_TO_REROLL // len(start.state)), _MOST_REROLLS)
                others = []
                for number in range(rerolls):
                    yield
                    others.append(_rerolled(start.replayed(0, f"{start.mark.tape} {number}"), answers))
                for side in SIDES:
                    had = before[1 - side]
                    rerolled = [had - other[1 - side] for other in others]
                    self.sides[side] = self.sides[side].plus(had - after[1 - side], rerolled)
            self.progress = end.mark.tape / len(tape)
            yield
        self.progress = 1


def _actions(battle: Battle) -> Iterator[tuple[Checkpoint, Checkpoint]]:
    """Each runs from a player's choice until all that came of it is settled, or the referee steps in."""
    start = None
    for point in checkpoints(battle):
        if point.opens_with_answer or point.is_ruling or point.mark is battle.history.marks[-1]:
            if start:
                yield start, point
            start = point


def _rerolled(battle: Battle, answers: Sequence[Answer]) -> Strengths:
    """The same answers where the new dice allow them, and otherwise the usual ones."""
    waiting = iter(answers)
    while decision := battle.decision:
        if battle.answers and battle.history.marks[-1].tape == len(battle.history.tape):
            break
        answer = next(waiting, None)
        battle.answer(decision.candidates()[0] if answer is None or decision.check(answer) else answer)
    return strengths(battle.ruleset, battle.world)

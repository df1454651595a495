"""Handfuls of dice in which each die belongs to one model, so that the lascannon's bearer takes his own chances."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from msgspec.structs import astuple

from game.dice.rolls import Check, Faces, Rolls

T = TypeVar("T")


class _EachDie(Check, frozen=True):
    """Reads as a bit for each die that passes, the first die lowest."""

    def read(self, faces: Faces) -> int:
        return sum(1 << place for place, face in enumerate(faces) if face >= self.need)

    def outcomes(self) -> Mapping[int, float]:
        chance, ways = min(1.0, max(0.0, (7 - self.need) / 6)), {0: 1.0}
        for place in range(self.count):
            sides = ((0, 1 - chance), (1 << place, chance))
            ways = {bits | bit: way * share for bits, way in ways.items() for bit, share in sides if share}
        return ways


def sift(check: Check, items: Sequence[T], alike: bool = False) -> Rolls[tuple[list[T], list[T]]]:
    """Those whose die passes, and the rest. If they are `alike` only the numbers matter, which keeps the odds cheap."""
    bits = (1 << (yield from check)) - 1 if alike else (yield from _EachDie(*astuple(check)))
    passed = [item for place, item in enumerate(items) if bits >> place & 1]
    return passed, [item for place, item in enumerate(items) if not bits >> place & 1]

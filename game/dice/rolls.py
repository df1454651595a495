"""What a rule may ask of the dice.

A rule is a generator: `damage = yield from Total("Damage", rule, dice)`. Whoever drives it supplies the value, from
thrown dice (`sides`, then `read`) or by following every branch (`outcomes`).
"""

import math
from collections.abc import Generator, Mapping
from itertools import product
from typing import Any, Generic, TypeVar

from msgspec import Struct

from game.dice.expressions import Expression, totals

T = TypeVar("T")
V = TypeVar("V")
Faces = tuple[int, ...]


class Request(Struct, Generic[V], frozen=True):
    """Anything that a rule yields to its driver, which sends back a `V`."""

    def __iter__(self) -> Generator["Request[Any]", Any, V]:
        value: V = yield self
        return value


Rolls = Generator[Request[Any], Any, T]


class Modifier(Struct, frozen=True, array_like=True):
    label: str
    value: int
    rule: str


class Roll(Request[V], frozen=True):
    label: str
    rule: str

    def sides(self) -> Faces:
        """The dice to throw."""
        raise NotImplementedError

    def read(self, faces: Faces) -> V:
        raise NotImplementedError

    def outcomes(self) -> Mapping[V, float] | None:
        """The chance of each value; None if there are too many to follow."""
        sides = self.sides()
        throws = math.prod(sides)
        if throws > 6**4:
            return None
        chances: dict[V, float] = {}
        for faces in product(*(range(1, count + 1) for count in sides)):
            value = self.read(faces)
            chances[value] = chances.get(value, 0) + 1 / throws
        return chances


class Check(Roll[int], frozen=True):
    """How many of `count` D6 show `need` or more. The modifiers are already in `need`; they are here for the log."""

    need: int
    count: int = 1
    modifiers: tuple[Modifier, ...] = ()

    def sides(self) -> Faces:
        return (6,) * self.count

    def read(self, faces: Faces) -> int:
        return sum(face >= self.need for face in faces)

    def outcomes(self) -> Mapping[int, float]:
        chance = min(1.0, max(0.0, (7 - self.need) / 6))
        odds = (
            (passes, math.comb(self.count, passes) * chance**passes * (1 - chance) ** (self.count - passes))
            for passes in range(self.count + 1)
        )
        return {passes: weight for passes, weight in odds if weight}


class Total(Roll[int], frozen=True):
    dice: Expression
    modifiers: tuple[Modifier, ...] = ()

    def sides(self) -> Faces:
        return self.dice.dice

    def read(self, faces: Faces) -> int:
        return self.dice.constant + sum(faces)

    def outcomes(self) -> Mapping[int, float]:
        return totals(self.dice)


class Against(Roll[bool], frozen=True):
    """Whether a total reaches `need`, or with `at_most` stays within it."""

    dice: Expression
    need: int
    at_most: bool = False
    modifiers: tuple[Modifier, ...] = ()

    def sides(self) -> Faces:
        return self.dice.dice

    def read(self, faces: Faces) -> bool:
        return self._passes(self.dice.constant + sum(faces))

    def outcomes(self) -> Mapping[bool, float]:
        chances: dict[bool, float] = {}
        for total, chance in totals(self.dice).items():
            chances[self._passes(total)] = chances.get(self._passes(total), 0) + chance
        return chances

    def _passes(self, total: int) -> bool:
        return total <= self.need if self.at_most else total >= self.need


class Lookup(Roll[V], frozen=True):
    """One die with a side for each entry: a table, or a special die. `names` are what a special die's faces show."""

    entries: tuple[V, ...]
    modifiers: tuple[Modifier, ...] = ()
    names: tuple[str, ...] = ()

    def sides(self) -> Faces:
        return (len(self.entries),)

    def read(self, faces: Faces) -> V:
        return self.entries[faces[0] - 1]


class Rerolling(Lookup[V | None], frozen=True):
    """A table whose None entries mean "roll again". Use `settled`; odds leave those entries out rather than loop."""

    def outcomes(self) -> Mapping[V | None, float]:
        kept = [entry for entry in self.entries if entry is not None]
        return {entry: kept.count(entry) / len(kept) for entry in kept}

    def settled(self) -> Rolls[V]:
        while (entry := (yield from self)) is None:
            pass
        return entry


class Pool(Roll[tuple[int, ...]], frozen=True):
    """Several special dice, read as for Lookup and sorted."""

    entries: tuple[int, ...]
    names: tuple[str, ...]
    count: int

    def sides(self) -> Faces:
        return (len(self.entries),) * self.count

    def read(self, faces: Faces) -> tuple[int, ...]:
        return tuple(sorted(self.entries[face - 1] for face in faces))


class Handful(Roll[Faces], frozen=True):
    """The faces of `count` D6, highest first."""

    count: int
    modifiers: tuple[Modifier, ...] = ()

    def sides(self) -> Faces:
        return (6,) * self.count

    def read(self, faces: Faces) -> Faces:
        return tuple(sorted(faces, reverse=True))


class Direction(Roll[float], frozen=True):
    """A bearing in whole degrees, 1 to 360: where a scatter die's arrow points."""

    def sides(self) -> Faces:
        return (360,)

    def read(self, faces: Faces) -> float:
        return float(faces[0])

    def outcomes(self) -> None:
        return None

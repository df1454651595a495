"""Where a battle's dice come from."""

import random
from hashlib import blake2b, shake_128
from typing import Any, Protocol

from game.dice.rolls import Faces, Roll


class Dice(Protocol):
    def throw(self, roll: Roll[Any], number: int, rewinds: int) -> Faces:
        """The faces of a battle's `number`th roll, after it has been rewound past dice `rewinds` times."""


class SeededDice:
    """Dice that depend on the seed and the roll's number alone, so they are the same on every Python version."""

    def __init__(self, seed: int | str) -> None:
        self.seed = seed

    def throw(self, roll: Roll[Any], number: int, rewinds: int) -> Faces:
        dice = roll.sides()
        noise = shake_128(f"dice {self.seed} {rewinds} {number}".encode()).digest(6 * len(dice))
        return tuple(int.from_bytes(noise[6 * die : 6 * die + 6]) % sides + 1 for die, sides in enumerate(dice))


def side_stream(*key: object) -> random.Random:
    """Randomness for a bot or an animation, which says nothing about the dice."""
    return random.Random(int.from_bytes(blake2b(repr(key).encode(), digest_size=8).digest()))

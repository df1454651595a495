"""Dice expressions such as `D6`, `2D12` and `30+5D6`."""

import re
from collections import Counter
from functools import cache

from msgspec import Struct

from game.limits import MOST_DICE, MOST_SIDES

_TERM = re.compile(r"([+-]?)(?:(\d{0,6})D(\d{1,6})|(\d{1,6}))(?=[+-]|$)")


class Expression(Struct, frozen=True):
    """A constant plus dice, each given by its number of sides."""

    constant: int = 0
    dice: tuple[int, ...] = ()

    def __add__(self, other: "Expression") -> "Expression":
        return Expression(self.constant + other.constant, self.dice + other.dice)

    def __str__(self) -> str:
        terms = [f"{count if count > 1 else ''}D{sides}" for sides, count in Counter(self.dice).items()]
        if self.constant < 0:
            return "+".join(terms) + str(self.constant)
        return "+".join([str(self.constant), *terms] if self.constant or not terms else terms)

    @property
    def mean(self) -> float:
        return self.constant + sum(sides + 1 for sides in self.dice) / 2

    @property
    def highest(self) -> int:
        return self.constant + sum(self.dice)


@cache
def parse(text: str) -> Expression:
    """Raises ValueError, with a message for the player, if the text is no expression."""
    rest = re.sub(r"\s*([+-])\s*", r"\1", text.strip().upper())
    constant, dice, position = 0, list[int](), 0
    while position < len(rest) or not rest:
        term = _TERM.match(rest, position)
        if term is None or (term[1] == "-" and term[3]):
            raise ValueError(f"'{text}' is not a dice expression such as 3, D6 or 30+5D6")
        if term[4]:
            constant += int(term[1] + term[4])
        else:
            count, sides = int(term[2] or 1), int(term[3])
            if not (0 < count <= MOST_DICE - len(dice) and 1 < sides <= MOST_SIDES):
                raise ValueError(f"'{text}' must have 1 to {MOST_DICE} dice of 2 to {MOST_SIDES} sides")
            dice += [sides] * count
        position = term.end()
    return Expression(constant, tuple(dice))


@cache
def totals(expression: Expression) -> dict[int, float]:
    """The chance of each total."""
    chances = {expression.constant: 1.0}
    for sides in expression.dice:
        after: dict[int, float] = {}
        for total, chance in chances.items():
            for face in range(1, sides + 1):
                after[total + face] = after.get(total + face, 0) + chance / sides
        chances = after
    return chances

"""Mixing colours."""

from game.ui.theme import Colour, mix

WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)


def shade(colour: Colour, amount: float) -> Colour:
    """From -1, black, to 1, white."""
    return mix(colour, WHITE if amount > 0 else BLACK, min(abs(amount), 1))


def code(colour: Colour) -> str:
    return "#" + bytes(colour).hex()

"""Mixing colours."""

from game.ui.theme import Colour

WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)


def mix(start: Colour, end: Colour, share: float) -> Colour:
    return (
        round(start[0] + (end[0] - start[0]) * share),
        round(start[1] + (end[1] - start[1]) * share),
        round(start[2] + (end[2] - start[2]) * share),
    )


def shade(colour: Colour, amount: float) -> Colour:
    """From -1, black, to 1, white."""
    return mix(colour, WHITE if amount > 0 else BLACK, min(abs(amount), 1))


def code(colour: Colour) -> str:
    return "#" + bytes(colour).hex()

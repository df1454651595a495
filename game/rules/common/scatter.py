"""The scatter die and the artillery die, which are thrown together."""

from game.dice.rolls import Lookup, Rolls

MISFIRE = 0
ARTILLERY_DIE = (2, 4, 6, 8, 10, MISFIRE)
SCATTER_DIE = (True, True, False, False, False, False)  # whether it shows Hit
_SCATTER_FACES = tuple("Hit" if face else "Arrow" for face in SCATTER_DIE)
_ARTILLERY_FACES = tuple("Misfire" if face == MISFIRE else str(face) for face in ARTILLERY_DIE)


def scatter_dice(rule: str) -> Rolls[tuple[bool, int]]:
    """Whether the scatter die shows Hit, and the artillery die's number or MISFIRE."""
    shows_hit = yield from Lookup("Scatter", rule, SCATTER_DIE, names=_SCATTER_FACES)
    return shows_hit, (yield from Lookup("Artillery", rule, ARTILLERY_DIE, names=_ARTILLERY_FACES))

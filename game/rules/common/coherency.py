"""Keeping a squad together, in the rule sets that measure it in inches."""

from collections.abc import Mapping

from game.geometry.formations import Walk, clumps
from game.geometry.shapes import Shape

COHERENCY = 2


def ends_of(bases: Mapping[str, Shape], walks: Mapping[str, Walk]) -> list[Shape]:
    return [Shape(walks[piece][-1], base.radius) for piece, base in bases.items()]


def stragglers(bases: Mapping[str, Shape], walks: Mapping[str, Walk]) -> list[Shape]:
    """Those out of coherency after a move. A squad that casualties have split must at least not spread further."""
    after = clumps(ends_of(bases, walks), COHERENCY)
    if len(after) == 1 or len(after) <= len(clumps(list(bases.values()), COHERENCY)):
        return []
    return [base for clump in after[1:] for base in clump]

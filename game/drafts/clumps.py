"""Terrain that belongs together, such as a hamlet or a wood. Each is drawn about the origin, a house being 6 long."""

import math
from collections.abc import Callable
from random import Random

from game.engine.setup import Feature
from game.geometry.plane import Point, step

Clump = Callable[[Random], list[Feature]]


def _blob(kind: str, chance: Random, at: Point, radius: float, stretch: float = 1.25) -> Feature:
    """A smooth, uneven oval."""
    waves = [(order, chance.uniform(0.04, 0.2) / order * 1.6, chance.uniform(0, math.tau)) for order in (2, 3, 4)]
    corners = []
    for part in range(12):
        reach = radius * (1 + sum(size * math.sin(order * part * math.tau / 12 + lag) for order, size, lag in waves))
        x, y = step((0, 0), part * 30, reach)
        corners.append((at[0] + x * stretch, at[1] + y / stretch))
    return Feature(kind=kind, outline=tuple(corners))


def _block(kind: str, at: Point, size: Point, facing: float = 0, height: float | None = None) -> Feature:
    return Feature(kind=kind, at=at, size=size, facing=facing, height=height)


def tower(chance: Random) -> list[Feature]:
    """Tall enough to hide a Titan."""
    length, width = chance.uniform(7, 9.5), chance.uniform(5.5, 7)
    block = _block("building", (0, 0), (length, width), height=chance.choice((12, 15, 18)))
    annex = _block("building", (length / 2 + 1.9, chance.uniform(-1, 1)), (3.4, 3.8), height=chance.choice((3, 6)))
    return [block, annex] if chance.random() < 0.55 else [block]


def hamlet(chance: Random) -> list[Feature]:
    plots = chance.sample([(-3.4, -2.9), (3.4, -2.9), (-3.4, 2.9), (3.4, 2.9)], 4)
    houses = [
        _block(kind, at, (chance.uniform(4, 5.4), chance.uniform(3.2, 4.2)), chance.uniform(-4, 4))
        for kind, at in zip(("building", "building", chance.choice(("building", "ruin"))), plots, strict=False)
    ]
    x, y = plots[3]
    return [*houses, _block("wall", (x, y * 1.6), (5, 0.6)), _blob("scrub", chance, (x, y), 2)]


def ruins(chance: Random) -> list[Feature]:
    length, width = chance.uniform(6, 8.5), chance.uniform(4.5, 6)
    spill = _blob("rubble", chance, (length / 2 + 1.4, chance.uniform(-2, 2)), chance.uniform(1.8, 2.6), 0.85)
    return [_block("ruin", (0, 0), (length, width)), spill]


def strongpoint(chance: Random) -> list[Feature]:
    sweep = chance.uniform(12, 28)
    walls = [_block("wall", step((0, 0), 90 + way * (90 + sweep), 5), (5, 0.6), way * sweep) for way in (-1, 1)]
    return [_block("bunker", (0, 0), (4, 4)), *walls]


def wood(chance: Random) -> list[Feature]:
    radius = chance.uniform(3.4, 5)
    copse = _blob("woods", chance, step((0, 0), chance.uniform(50, 130), radius + 2), chance.uniform(1.8, 2.6))
    return [_blob("woods", chance, (0, 0), radius), *[copse] * (chance.random() < 0.5)]


def jungle(chance: Random) -> list[Feature]:
    return [_blob("jungle", chance, (0, 0), chance.uniform(3.5, 5))]


def marsh(chance: Random) -> list[Feature]:
    return [_blob("marsh", chance, (0, 0), chance.uniform(3, 4.6), 1.35)]


def crag(chance: Random) -> list[Feature]:
    return [_blob("cliff", chance, (0, 0), chance.uniform(2.6, 3.6), 1.6)]


def hill(chance: Random) -> list[Feature]:
    return [_blob("hill", chance, (0, 0), chance.uniform(4.5, 6.5), 1.15)]


def barricade(chance: Random) -> list[Feature]:
    return [_block("wall", (way * 3.6, 0), (6, 0.6), way * chance.uniform(4, 14)) for way in (-1, 1)]


def craters(chance: Random) -> list[Feature]:
    first, heading = chance.uniform(1.9, 2.9), chance.uniform(0, 360)
    found = [Feature(kind="crater", at=(0, 0), radius=first)]
    for number in range(chance.randint(0, 2)):
        radius = chance.uniform(1, 1.7)
        at = step((0, 0), heading + 130 * number, first + radius + chance.uniform(0.4, 1.6))
        found.append(Feature(kind="crater", at=at, radius=radius))
    return found


def rough(chance: Random) -> list[Feature]:
    """No rule set knows both kinds."""
    patch = _blob("scrub", chance, (0, 0), chance.uniform(2.6, 4), 1.3)
    return [patch, Feature(kind="broken-ground", outline=patch.outline)]


# For each theme: what gives cover, and what lies between. One that is listed twice is twice as likely.
COVER: dict[str, tuple[Clump, ...]] = {
    "ash": (ruins, ruins, ruins, hamlet, tower, strongpoint, crag, barricade),
    "desert": (hamlet, hamlet, ruins, crag, crag, strongpoint, barricade, wood),
    "tundra": (wood, wood, crag, strongpoint, ruins, marsh, hamlet, barricade),
    "verdant": (wood, wood, wood, jungle, hamlet, hamlet, marsh, ruins, barricade),
}
GROUND: dict[str, tuple[Clump, ...]] = {
    "ash": (craters, craters, craters, rough, hill),
    "desert": (hill, hill, rough, rough, craters),
    "tundra": (hill, rough, craters),
    "verdant": (hill, hill, rough, craters),
}

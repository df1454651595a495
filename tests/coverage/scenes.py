"""Free tables for the Titan rules."""

from functools import cache

from game import catalog
from game.coverage import FreeTable
from game.geometry.plane import step

TITANS = catalog.rulesets()["titans"]


@cache
def duel():
    return catalog.load_setup("titans-duel")


def bare():
    """96 by 72, with nothing on it."""
    return FreeTable.from_setup(TITANS, duel(), empty=True)


def arm(table, piece, mount, weapon):
    table.adjust(piece, f"mount:{mount}", weapon)
    return gun_on(table, piece, mount)


def gun_on(table, piece, mount):
    return next(gun for gun in TITANS.coverage.guns(table.world, piece) if gun.mount == mount)


def block(table, at, size, height, kind="building"):
    terrain = table.place_terrain(kind, at, size)
    table.set_height(terrain, height)
    return terrain


def clutter(table, stream, around, count, nearest, farthest):
    for _ in range(count):
        spot = step(around, stream.uniform(0, 360), stream.uniform(nearest, farthest))
        size = stream.uniform(0.8, 5), stream.uniform(0.8, 5)
        table.place_terrain(stream.choice(table.terrain_kinds()), spot, size, stream.uniform(0, 360))

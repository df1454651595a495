"""Speed bands and turns, for Titans, vehicles and walkers."""

import math
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from game.engine.world import World
from game.geometry.plane import TOLERANCE, Point, bearing, distance, turn
from game.rules.titans.components import Band, Motion, Titan, Waist
from game.rules.titans.impairments import effects, top_speed
from game.rules.titans.models import profile_of
from game.rules.titans.profiles import CardProfile

NOMINAL_SLOW = 4.0
TURN = 45
LEG_ARC = 45  # the body may be this far off the legs, either way, and the Titan still walk
UNLIMITED = 99
_CRAWL = 0.1  # the least that counts as moving
_ANGLE_SLACK = 0.05


class Gear(Struct, frozen=True):
    """A band: moves longer than `above` and no longer than `cap`."""

    band: Band
    above: float
    cap: float
    turns: int

    @property
    def name(self) -> str:
        return "Halted" if self.band == Band.HALTED else f"{self.band.name.title()} speed"

    @property
    def least(self) -> float:
        return min(self.cap, self.above + _CRAWL)


def gears(world: World, piece: str) -> list[Gear]:
    """All the bands on the data sheet, from Halted up."""
    speeds = profile_of(world, piece).speeds
    assert speeds is not None
    slow, lost = speeds.slow or NOMINAL_SLOW, turns_lost(world, piece)
    # Not even a limp takes away the two turns that a Titan with no Fast speed "always" has.
    steady = 2 if world.has(piece, Titan) and not speeds.fast else max(1, 2 - lost)
    nimble = steady if not speeds.slow else 2 if lost else UNLIMITED
    listed = [Gear(Band.HALTED, 0, 0, nimble), Gear(Band.SLOW, 0, slow, nimble)]
    listed.append(Gear(Band.COMBAT, slow, speeds.combat, steady))
    return listed + ([Gear(Band.FAST, speeds.combat, speeds.fast, 1)] if speeds.fast else [])


def turns_lost(world: World, piece: str) -> int:
    return max((effect.turns_lost for effect in effects(world, piece)), default=0)


def open_gears(world: World, piece: str, charging: bool = False) -> list[Gear]:
    """The bands that it may use in this move: one up or down, or any in a charge, and none above its damage."""
    listed, now = gears(world, piece), world.get(piece, Motion).band
    top = min(listed[-1].band, top_speed(world, piece))
    if charging:
        return listed[: top + 1]
    return listed[min(top, max(0, now - 1)) : min(top, now + 1) + 1]


def gear_for(listed: Sequence[Gear], length: float) -> Gear | None:
    return next((gear for gear in listed if length <= gear.cap + TOLERANCE), None)


def turns_for(angle: float) -> int:
    """Each turn is of up to 45 degrees."""
    return math.ceil((abs(angle) - _ANGLE_SLACK) / TURN)


def headings(path: Sequence[Point]) -> list[float]:
    return [bearing(start, end) for start, end in pairwise(path) if distance(start, end) > TOLERANCE]


def turns_used(start: float, path: Sequence[Point], end: float | None) -> int:
    course = [start, *headings(path), *([] if end is None else [end])]
    return sum(turns_for(turn(before, after)) for before, after in pairwise(course))


def beyond_legs(twist: float) -> bool:
    return abs(twist) > LEG_ARC + _ANGLE_SLACK


def is_locked(world: World, piece: str) -> bool:
    """Whether the body points outside the legs' front arc."""
    waist = world.find(piece, Waist)
    return waist is not None and beyond_legs(waist.twist)


def speed_rule(world: World, piece: str) -> str:
    if world.has(piece, Titan):
        return "titans.move.speeds"
    return "dreadnoughts.walkers" if isinstance(profile_of(world, piece), CardProfile) else "titans.base.vehicles"

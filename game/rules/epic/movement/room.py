"""Where a unit may stand."""

import math
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import chain

from game.engine.components import Footprint, name_of, solid_bases, table_size
from game.engine.world import World, derived
from game.geometry.formations import nearest_room
from game.geometry.plane import TOLERANCE, Point, bearing, step
from game.geometry.routes import Barrier
from game.geometry.shapes import Shape
from game.rules.epic.terrain import features
from game.rules.epic.units import enemy_units, formation_of, gap, nearest, profile_of

UNLOADING, _TOGETHER = 5, 4
SCOUTS_CONTROL = 10  # the deepest zone of all


@derived(Footprint)
def radius_of(world: World, unit: str) -> float:
    return world.get(unit, Footprint).width / 2


def control_of(world: World, unit: str) -> float:
    """The depth of its zone of control."""
    return SCOUTS_CONTROL if "scout" in profile_of(world, unit).abilities else 5


def zones(world: World, unit: str) -> dict[str, Shape]:
    """The enemy's zones of control."""
    return zones_of(world, enemy_units(world, unit))


def zones_of(world: World, units: Mapping[str, Shape]) -> dict[str, Shape]:
    return {unit: Shape(at.at, at.radius + control_of(world, unit)) for unit, at in units.items()}


def in_the_way(world: World, unit: str, shape: Shape, moving: Collection[str] = ()) -> Barrier | None:
    if not shape.inside(table_size(world)):
        return Barrier("", "the table's edge", shape)
    for name, terrain in features(world, profile_of(world, unit).kind, "impassable").items():
        if terrain.shape.overlaps(shape):
            return Barrier(name, terrain.name, terrain.shape)
    for other, taken in solid_bases(world).items():
        if gap(shape, taken) < -TOLERANCE / 2 and other not in moving:
            return Barrier(other, name_of(world, other), taken)
    return None


@cache
def _berths(radius: float, rings: tuple[float, ...]) -> list[tuple[float, float]]:
    """Bearings and distances, front first, half a base apart so that bases pack closely."""
    strides = {ring: math.degrees(math.asin(min(1, (radius + 0.05) / ring))) for ring in rings}
    turns = ((n * stride, ring) for ring, stride in strides.items() for n in range(int(180 / stride) + 1))
    return [(side * angle, ring) for angle, ring in sorted(turns) for side in (1, -1)]


def landing_spots(
    world: World,
    units: Sequence[str],
    carrier: Shape,
    towards: Point | None = None,
    avoid: Sequence[Shape] = (),
    moving: Collection[str] = (),
) -> dict[str, Point]:
    """Room within 5cm of a carrier for as many of them as will fit, each formation keeping together."""
    ahead, taken, spots = bearing(carrier.at, towards) if towards else 0, list(avoid), {}
    placed: dict[str, list[Shape]] = {}
    for unit in units:
        radius = radius_of(world, unit)
        rings = (carrier.radius + radius + 0.05, carrier.radius + radius + min(UNLOADING, 2 * radius + 0.3))
        mates = placed.setdefault(formation_of(world, unit), [])
        berths = [Shape(step(carrier.at, ahead + angle, ring), radius) for angle, ring in _berths(radius, rings)]
        beside = (shape for shape in berths if nearest(shape, mates) <= _TOGETHER)
        for shape in chain(beside, berths):
            if nearest(shape, taken) >= 0 and not in_the_way(world, unit, shape, moving):
                spots[unit] = shape.at
                taken.append(shape)
                mates.append(shape)
                break
    return spots


def room_near(world: World, unit: str, at: Point, reach: float) -> Point | None:
    radius = radius_of(world, unit)
    return nearest_room(at, 1, lambda spot: not in_the_way(world, unit, Shape(spot, radius), [unit]), reach)

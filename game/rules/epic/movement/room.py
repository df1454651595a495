"""Where a unit may stand."""

from collections.abc import Collection, Sequence

from game.engine.components import Footprint, name_of, solid_bases
from game.engine.world import World, derived
from game.geometry.formations import nearest_room
from game.geometry.plane import TOLERANCE, Point, bearing, step
from game.geometry.routes import Barrier
from game.geometry.shapes import Shape
from game.rules.epic.terrain import features
from game.rules.epic.units import enemy_units, gap, profile_of, table_size

UNLOADING = 5
_AROUND = tuple(sorted(range(-165, 181, 15), key=abs))


@derived(Footprint)
def radius_of(world: World, unit: str) -> float:
    return world.get(unit, Footprint).width / 2


def control_of(world: World, unit: str) -> float:
    """The depth of its zone of control."""
    return 10 if "scout" in profile_of(world, unit).abilities else 5


def zones(world: World, unit: str) -> dict[str, Shape]:
    """The enemy's zones of control."""
    return {foe: Shape(at.at, at.radius + control_of(world, foe)) for foe, at in enemy_units(world, unit).items()}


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


def landing_spots(
    world: World,
    units: Sequence[str],
    carrier: Shape,
    towards: Point | None = None,
    avoid: Sequence[Shape] = (),
    moving: Collection[str] = (),
) -> dict[str, Point]:
    """Room within 5cm of a carrier for as many of them as will fit, keeping together on one side of it."""
    ahead, taken, spots = bearing(carrier.at, towards) if towards else 0, list(avoid), {}
    for unit in units:
        radius = radius_of(world, unit)
        rings = (carrier.radius + radius + 0.05, carrier.radius + radius + min(UNLOADING, 2 * radius + 0.3))
        for shape in (Shape(step(carrier.at, ahead + angle, ring), radius) for angle in _AROUND for ring in rings):
            if all(gap(shape, other) >= 0 for other in taken) and not in_the_way(world, unit, shape, moving):
                spots[unit] = shape.at
                taken.append(shape)
                break
    return spots


def room_near(world: World, unit: str, at: Point, reach: float) -> Point | None:
    radius = radius_of(world, unit)
    return nearest_room(at, 1, lambda spot: not in_the_way(world, unit, Shape(spot, radius), [unit]), reach)

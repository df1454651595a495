"""What blocks sight, and what gives cover."""

from game.engine.components import Footprint, Placement, Solid, Terrain, base_of, name_of
from game.engine.world import World, derived, traced
from game.geometry.plane import Point
from game.geometry.shapes import Shape, regular
from game.geometry.sight import Obstacle, first_blocker
from game.rules.titans.components import Trooper, Wreck
from game.rules.titans.terrain import HARD_COVER, SOFT_COVER, of_kind

OPEN, SOFT, HARD = 0, 1, 2
_BULK = 0.55  # the share of a round base's radius that the machine on it fills
_BEHIND_WALL = 1.5


@derived(Terrain)
def terrain_obstacles(world: World) -> tuple[Obstacle, ...]:
    return tuple(Obstacle(name, t.name, t.shape, t.height) for name, t in world.each(Terrain) if t.height)


@traced
def _machines(world: World) -> tuple[str, ...]:
    return tuple(piece for piece in world.having(Footprint) if not world.has(piece, Trooper))


@traced
def _bulk(world: World, machine: str) -> Obstacle | None:
    if not (world.has(machine, Solid) and world.has(machine, Placement)):
        return None
    base = base_of(world, machine)
    shape = base if base.corners else regular(base.at, base.radius * _BULK, 8)
    return Obstacle(machine, name_of(world, machine), shape, world.get(machine, Footprint).height)


@traced
def _all_obstacles(world: World) -> tuple[Obstacle, ...]:
    return *terrain_obstacles(world), *filter(None, (_bulk(world, machine) for machine in _machines(world)))


@traced
def obstacles(world: World, viewer: str) -> tuple[Obstacle, ...]:
    """Terrain and other machines. Infantry block nothing."""
    return tuple(obstacle for obstacle in _all_obstacles(world) if obstacle.id != viewer)


@traced
def _hard_cover(world: World) -> tuple[Shape, ...]:
    wrecks = (base_of(world, wreck) for wreck in world.having(Wreck, Placement))
    return *(terrain.shape for terrain in of_kind(world, *HARD_COVER)), *wrecks


def cover_at(world: World, point: Point) -> int:
    if any(shape.contains(point) for shape in _hard_cover(world)):
        return HARD
    return SOFT if any(terrain.shape.contains(point) for terrain in of_kind(world, *SOFT_COVER)) else OPEN


def cover_from(world: World, target: str, eye: Point, eye_height: float) -> int:
    return cover_there(world, target, world.get(target, Placement).at, eye, eye_height)


def cover_there(world: World, target: str, at: Point, eye: Point, eye_height: float) -> int:
    """Infantry have the cover that they stand in or close behind. A machine has it when half hidden, or in woods."""
    if world.has(target, Trooper):
        walls = (wall.shape for wall in of_kind(world, "wall"))
        if any(wall.obstructs(eye, at, 0) and wall.distance_to(at) <= _BEHIND_WALL for wall in walls):
            return HARD
        return cover_at(world, at)
    half = world.get(target, Footprint).height / 2
    if blocker := first_blocker(terrain_obstacles(world), eye, eye_height, at, half):
        return SOFT if world.get(blocker.id, Terrain).kind in SOFT_COVER else HARD
    return SOFT if any(woods.height > half and woods.shape.contains(at) for woods in of_kind(world, "woods")) else OPEN

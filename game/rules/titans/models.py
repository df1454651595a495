"""Everyday questions about the models on the table."""

from collections.abc import Sequence

from game.engine.components import (
    Group,
    Member,
    Placement,
    base_of,
    group_of,
    groups_of,
    name_of,
    side_of,
)
from game.engine.decisions import Option, Refusal
from game.engine.world import World, derived, traced
from game.geometry.plane import TOLERANCE, Point, distance, middle
from game.geometry.shapes import Shape
from game.rules.titans.components import Aboard, Model, Morale, Moved, Titan, Waist
from game.rules.titans.profiles import Codex, Profile, SquadProfile, TitanProfile


def codex(world: World) -> Codex:
    profiles: Codex = world.setup.profiles
    return profiles


@derived(Model)
def profile_of(world: World, entity: str) -> Profile:
    return codex(world).model(world.get(entity, Model).profile)


def titan_profile(world: World, titan: str) -> TitanProfile:
    return codex(world).titans[world.get(titan, Model).profile]


def squad_profile(world: World, entity: str) -> SquadProfile:
    return codex(world).squads[world.get(entity, Model).profile]


@traced
def standing(world: World, group: str) -> tuple[str, ...]:
    """A group's living pieces on the table. A wreck is no longer a member."""
    pieces = world.get(group, Group).pieces
    return tuple(piece for piece in pieces if world.has(piece, Member) and world.has(piece, Placement))


def survivors(world: World, group: str) -> int:
    return sum(world.has(piece, Member) for piece in world.get(group, Group).pieces)


@traced
def on_table(world: World, side: int) -> tuple[str, ...]:
    return tuple(group for group in groups_of(world, side) if standing(world, group))


@traced
def bases(world: World, side: int) -> dict[str, Shape]:
    """The base of each of a side's living pieces."""
    found: dict[str, Shape] = {}
    for group in on_table(world, side):
        found |= group_bases(world, group)
    return found


@traced
def group_bases(world: World, group: str) -> dict[str, Shape]:
    return {piece: base_of(world, piece) for piece in standing(world, group)}


def enemy_bases(world: World, entity: str) -> dict[str, Shape]:
    return bases(world, 1 - side_of(world, entity))


@traced
def extent(world: World, group: str) -> Shape:
    """A disc that holds all of a group's bases, by which a far group is passed over whole."""
    shapes = list(group_bases(world, group).values())
    return Shape(shapes[0].at, max(distance(shapes[0].at, base.at) + base.radius for base in shapes))


@traced
def extents(world: World, side: int) -> tuple[tuple[str, Point, float], ...]:
    return tuple((group, disc.at, disc.radius) for group in on_table(world, side) for disc in [extent(world, group)])


def bases_near(world: World, side: int, shape: Shape, reach: float) -> dict[str, Shape]:
    """Those of a side that are within reach of a shape, and perhaps some of their comrades."""
    found: dict[str, Shape] = {}
    here, reach = shape.at, reach + shape.radius + 2 * TOLERANCE
    for group in [group for group, at, radius in extents(world, side) if distance(at, here) <= reach + radius]:
        found |= group_bases(world, group)
    return found


def enemies_near(world: World, group: str, reach: float) -> dict[str, Shape]:
    return bases_near(world, 1 - side_of(world, group), extent(world, group), reach)


@traced
def centre_of(world: World, group: str) -> Point:
    return middle([world.get(piece, Placement).at for piece in standing(world, group)])


def nearest_enemy(world: World, entity: str, point: Point) -> Shape | None:
    side = 1 - side_of(world, entity)
    within = min((distance(at, point) + radius for _, at, radius in extents(world, side)), default=0)
    enemies = bases_near(world, side, Shape(point, 0), within).values()
    return min(enemies, key=lambda base: distance(base.at, point) - base.radius, default=None)


def any_within(world: World, pieces: Sequence[str], others: Sequence[Shape], reach: float) -> bool:
    return any(base.within(other, reach) for piece in pieces for base in [base_of(world, piece)] for other in others)


def body_facing(world: World, piece: str) -> float:
    return world.get(piece, Placement).facing + twist_of(world, piece)


def twist_of(world: World, piece: str) -> float:
    waist = world.find(piece, Waist)
    return waist.twist if waist else 0


def rank_of(world: World, piece: str) -> int:
    """A Titan's class as a number, and 0 for anything else."""
    titan = world.find(piece, Titan)
    return titan.rank if titan else 0


def how_moved(world: World, group: str) -> str:
    moved = world.find(group, Moved)
    return moved.how if moved else ""


def has_charged(world: World, piece: str) -> bool:
    return how_moved(world, group_of(world, piece)) == "charge"


def is_broken(world: World, group: str) -> bool:
    morale = world.find(group, Morale)
    return morale is not None and morale.broken


def passengers(world: World, transport: str) -> list[str]:
    return [group for group, aboard in world.each(Aboard) if aboard.transport == transport]


def unit_option(world: World, group: str, detail: str = "", refusal: Refusal | None = None) -> Option:
    return Option(group, name_of(world, group), detail, standing(world, group), refusal)


def words(identifier: str) -> str:
    return identifier.replace("-", " ")

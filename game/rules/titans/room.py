"""Where a model may stand, and the ground that it finds when it moves."""

from collections.abc import Callable, Collection, Mapping, Sequence

from game.engine.components import Footprint, Placement, Solid, base_of, name_of, side_of, solid_bases, table_size
from game.engine.events import Cue
from game.engine.world import World, derived
from game.geometry.formations import Going, Walk, nearest_room
from game.geometry.plane import Point, bearing, distance
from game.geometry.routes import Barrier, Ground
from game.geometry.shapes import Shape
from game.rules.titans.components import Trooper
from game.rules.titans.models import bases_near, nearest_enemy, profile_of
from game.rules.titans.terrain import drags, terrain_for

KEEP_OFF = 0.25  # only a charge ends closer than this to an enemy
_SQUARE = 6


def solids_near(world: World, at: Point, reach: float) -> dict[str, Shape]:
    """The bases that may come within reach of a point."""
    square = round(at[0] / _SQUARE), round(at[1] / _SQUARE)
    return _within(_solids_about(world, square) if reach <= _SQUARE else solid_bases(world), at, reach)


@derived(Placement, Footprint, Solid)
def _solids_about(world: World, square: tuple[int, int]) -> dict[str, Shape]:
    """A search for room asks about many points close together."""
    return _within(solid_bases(world), (square[0] * _SQUARE, square[1] * _SQUARE), 2 * _SQUARE)


def _within(bases: Mapping[str, Shape], at: Point, reach: float) -> dict[str, Shape]:
    return {piece: base for piece, base in bases.items() if distance(base.at, at) <= reach + base.radius}


def in_the_way(
    world: World, piece: str, base: Shape, ignoring: Collection[str] = (), among: Mapping[str, Shape] | None = None
) -> Barrier | None:
    """What stops a piece from standing here, the table's edge aside. `among` are the bases nearby, if known."""
    for barrier in terrain_for(world, piece, "impassable", "overfly"):
        if base.overlaps(barrier.shape):
            return barrier
    near = solids_near(world, base.at, base.radius) if among is None else _within(among, base.at, base.radius)
    for other, shape in near.items():
        if other != piece and other not in ignoring and base.overlaps(shape):
            return Barrier(other, name_of(world, other), shape)
    return None


def may_stand(world: World, piece: str, base: Shape, ignoring: Collection[str] = ()) -> bool:
    return base.inside(table_size(world)) and in_the_way(world, piece, base, ignoring) is None


def too_near(shapes: Sequence[Shape]) -> Callable[[Shape], bool]:
    return lambda base: any(base.within(shape, KEEP_OFF) for shape in shapes)


def step_aside(world: World, piece: str, avoid: Callable[[Shape], bool]) -> tuple[Cue, ...]:
    """Move a piece to the nearest free place that it need not avoid, if there is one. It never lands in a combat."""
    footprint, old = world.get(piece, Footprint), world.get(piece, Placement)
    enemy = 1 - side_of(world, piece)

    def by_an_enemy(base: Shape) -> bool:
        return too_near(list(bases_near(world, enemy, base, KEEP_OFF).values()))(base)

    def fits(spot: Point) -> bool:
        base = footprint.placed(spot, old.facing)
        return not avoid(base) and may_stand(world, piece, base) and not by_an_enemy(base)

    spot = nearest_room(old.at, 0.6, fits, max(table_size(world)))
    if spot is None:
        return ()
    world.set(piece, Placement(spot, old.facing))
    return (Cue("glide", (old.at, spot), piece=piece),)


def going(world: World, pieces: Sequence[str], reach: float, charging: bool = False) -> Going:
    """The ground within `reach` of models on foot. They pass through friendly infantry, and through nothing else."""
    first, side = base_of(world, pieces[0]), side_of(world, pieces[0])
    reach += first.radius + max(distance(first.at, world.get(piece, Placement).at) for piece in pieces)

    def near(shape: Shape) -> bool:
        return distance(shape.at, first.at) <= reach + shape.radius

    barriers = [barrier for barrier in terrain_for(world, pieces[0], "impassable") if near(barrier.shape)]
    taken = []
    for other, shape in solids_near(world, first.at, reach).items():
        if other not in pieces:
            if world.has(other, Trooper) and side_of(world, other) == side:
                taken.append(shape)
            else:
                barriers.append(Barrier(other, name_of(world, other), shape))
            if side_of(world, other) != side and not charging:
                taken.append(_with_berth(world, other))
    slowing = [drag for drag in drags(world, profile_of(world, pieces[0]).move) if near(drag.shape)]
    return Going(Ground(table_size(world), barriers, first.radius), slowing, taken)


def _with_berth(world: World, piece: str) -> Shape:
    old, place = world.get(piece, Footprint), world.get(piece, Placement)
    wider = Footprint(old.width + 2 * KEEP_OFF, old.height, old.length and old.length + 2 * KEEP_OFF)
    return wider.placed(place.at, place.facing)


def walk_to(world: World, walks: Mapping[str, Walk], facing: float | None = None) -> tuple[Cue, ...]:
    """Put models at the ends of their walks. With no facing given, each faces the nearest enemy."""
    facings = {piece: facing_after(world, piece, walk[-1], facing) for piece, walk in walks.items()}
    for piece, walk in walks.items():
        world.set(piece, Placement(walk[-1], facings[piece]))
    return glides(walks)


def facing_after(world: World, piece: str, at: Point, facing: float | None) -> float:
    if facing is not None:
        return facing
    enemy = nearest_enemy(world, piece, at)
    return bearing(at, enemy.at) if enemy else (world.find(piece, Placement) or Placement(at)).facing


def glides(walks: Mapping[str, Walk]) -> tuple[Cue, ...]:
    return tuple(Cue("glide", walk, piece=piece) for piece, walk in walks.items())

"""The table as one unit finds it: what bars its way, where it may stop, and putting it there."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import shapely
from shapely.geometry.base import BaseGeometry

from game.engine.components import Footprint, Group, Placement, name_of, side_of
from game.engine.events import Cue
from game.engine.world import World
from game.geometry.formations import Going, Walk, clumps, huddle, nearest_room
from game.geometry.plane import Point, bearing, distance
from game.geometry.routes import Barrier, Ground
from game.geometry.shapes import Shape, polygon
from game.rules.common.coherency import COHERENCY
from game.rules.siege.components import Generator, Post, Zooming
from game.rules.siege.fortress.layout import first_wall, walls
from game.rules.siege.models import Body, bodies, everyone, lead_model, living
from game.rules.siege.terrain import solids

KEEP_OFF = 1  # from enemies
Places = dict[str, Placement]


@lru_cache(maxsize=512)
def _fence(bases: tuple[Shape, ...], margin: float) -> Shape:
    """The outline of a unit, with a margin. Nothing can pass between the models of a squad."""
    if len(bases) == 1 and not bases[0].corners:
        return Shape(bases[0].at, bases[0].radius + margin)
    points = [point for base in bases for point in base.corners or (base.at,)]
    grown = shapely.MultiPoint(points).convex_hull.buffer(margin + (0 if bases[0].corners else bases[0].radius), 2)
    return polygon([(x, y) for x, y in shapely.get_coordinates(grown.simplify(0.12))[:-1].tolist()])


def fixtures(world: World) -> list[Barrier]:
    """What nothing may stand in."""
    found = [Barrier(it.id, it.name, it.shape) for it in (*walls(world), *solids(world))]
    return found + [Barrier(key, "the generator", it.shape) for key, it in world.each(Generator)]


def going(
    world: World, group: str, around: Point, reach: float, *, flying: bool = False, touching: Sequence[str] = ()
) -> Going:
    """Within `reach` of a point. Friendly troops make way for a mover, and it may touch the enemies in `touching`."""
    side, own, model = side_of(world, group), bodies(world).get(group), lead_model(world, group)
    starts = list(own.bases.values()) if own else []
    radius = max(world.get(piece, Footprint).width for piece in living(world, group)) / 2
    reach += 2 * radius + model.length + KEEP_OFF
    barriers = [it for it in fixtures(world) if distance(it.shape.at, around) <= it.shape.radius + reach]
    taken = [it.shape for it in barriers] if flying or model.length else []
    for body in everyone(world):
        if body.group == group or world.has(body.group, Post) or not body.near(around, reach):
            continue
        aloft = world.has(body.group, Zooming)
        shunned = body.side != side and body.group not in touching and not aloft
        taken += [_fence((base,), KEEP_OFF) for base in body.bases.values()] if shunned else body.bases.values()
        if not aloft and (shunned or body.kind != "infantry") and (fence := _barrier(body, starts, radius, shunned)):
            barriers.append(Barrier(body.group, name_of(world, body.group), fence))
    return Going(Ground(world.setup.scenario.table.size, () if flying else barriers, radius), (), taken)


def _barrier(body: Body, starts: Sequence[Shape], radius: float, shunned: bool) -> Shape | None:
    """A mover that starts too close already is only kept from going through."""
    bases = tuple(body.bases.values())
    shapes = [_fence(bases, KEEP_OFF)] if shunned else []
    shapes += bases if body.kind != "infantry" else ()
    return next((it for it in shapes if not any(Shape(base.at, radius).overlaps(it) for base in starts)), None)


def fits(room: Going, base: Shape) -> bool:
    if not base.corners:
        return room.is_free(base)
    return base.inside(room.ground.size) and not any(base.overlaps(other) for other in room.taken)


def lay_out(
    world: World, group: str, at: Point, facing: float, room: Going, area: BaseGeometry | None = None
) -> Places:
    """The unit in a huddle round a point, with every centre in `area`. Empty if it does not fit."""
    pieces = living(world, group)
    size = max((world.get(piece, Footprint) for piece in pieces), key=lambda footprint: footprint.width)
    near = [wall.shape for wall in (*walls(world), *solids(world)) if wall.shape.distance_to(at) <= 8]

    def has_room(spot: Point) -> bool:
        if area is not None and not shapely.intersects_xy(area, *spot):
            return False
        return fits(room, size.placed(spot, facing)) and not any(it.obstructs(at, spot, 0.01) for it in near)

    if len(pieces) == 1:
        return {pieces[0]: Placement(at, facing)} if has_room(at) else {}
    spots = huddle(at, len(pieces), size.width + 0.3, has_room, rings=2 + len(pieces) // 5)
    if len(spots) < len(pieces) or len(clumps([Shape(spot, size.width / 2) for spot in spots], COHERENCY)) > 1:
        return {}
    return {piece: Placement(spot, facing) for piece, spot in zip(pieces, spots, strict=True)}


def squeeze_in(world: World, group: str, area: BaseGeometry, towards: Point, facing: float) -> Places:
    """As many of its models as there is room for in an area, as near to a point as they can get."""
    left, top, right, bottom = area.bounds
    reach = distance((left, top), (right, bottom))
    room, places = going(world, group, towards, reach), {}
    taken = list(room.taken)
    shapely.prepare(area)
    for piece in living(world, group):
        size = world.get(piece, Footprint)

        def has_room(spot: Point, size: Footprint = size) -> bool:
            return bool(shapely.intersects_xy(area, *spot)) and fits(
                Going(room.ground, (), taken), size.placed(spot, facing)
            )

        if spot := nearest_room(towards, 0.6, has_room, reach):
            places[piece] = Placement(spot, facing)
            taken.append(size.placed(spot, facing))
    return places


def put(world: World, places: Mapping[str, Placement]) -> None:
    for piece, place in places.items():
        world.set(piece, place)


def heading_of(walk: Walk, otherwise: float) -> float:
    return round(bearing(walk[-2], walk[-1]), 2) if len(walk) > 1 and walk[-2] != walk[-1] else otherwise


def walk_to(world: World, walks: Mapping[str, Walk], facing: float | None = None) -> tuple[Cue, ...]:
    """Each model ends facing the way that it went, unless told otherwise."""
    for piece, walk in walks.items():
        turned = heading_of(walk, world.get(piece, Placement).facing) if facing is None else facing
        world.set(piece, Placement(walk[-1], turned))
    return tuple(Cue("glide", walk, piece=piece) for piece, walk in walks.items() if len(walk) > 1)


def lift(world: World, group: str) -> None:
    for piece in world.get(group, Group).pieces:
        world.drop(piece, Placement)
    world.drop(group, Post, Zooming)


def step_aside(world: World, group: str, shape: Shape) -> list[str]:
    """Move a unit's models from under a shape. Returns those that found nowhere to go."""
    body, stuck = bodies(world).get(group), []
    for piece in body.within(shape, 0) if body else ():
        bases = bodies(world)[group].bases
        base, room = bases[piece], going(world, group, shape.at, shape.radius + 6)
        taken = [*room.taken, shape, *(other for key, other in bases.items() if key != piece)]
        crowded = Going(room.ground, (), taken)

        def has_room(spot: Point, base: Shape = base, crowded: Going = crowded) -> bool:
            return crowded.is_free(Shape(spot, base.radius)) and not first_wall(world, base.at, spot)

        if spot := nearest_room(base.at, 0.5, has_room, 6):
            world.set(piece, Placement(spot, world.get(piece, Placement).facing))
        else:
            stuck.append(piece)
    return stuck

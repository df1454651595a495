"""Closing to base contact, in a charge or a counter-charge."""

import math
from collections.abc import Collection, Mapping, Sequence
from itertools import islice, pairwise

from game.engine.components import side_of
from game.engine.world import World
from game.geometry.formations import Walk
from game.geometry.plane import TOLERANCE, Point, bearing, between, distance, distance_to_segment, step
from game.geometry.shapes import Shape
from game.rules.epic.components import Health
from game.rules.epic.movement.room import radius_of
from game.rules.epic.movement.walks import Column, Walks, ends_of, stragglers
from game.rules.epic.orders import is_immobile
from game.rules.epic.units import CONTACT, base, gap, nearest, profile_of, standing, units_near, units_on

ASSAULT_RANGE = 15
_SIDES = (0, 30, -30, 60, -60, 90, -90, 130, -130, 180)
_FOES_TRIED = 5
_STRIDE = 0.5
_BY_EYE = 1  # zones entered within this of each other are entered together


def bulk(world: World, body: str) -> int:
    """A model's starting damage capacity: for an Emperor, that of all four sections."""
    return sum(profile_of(world, unit).capacity for unit in units_on(world, body))


def likes_contact(world: World, unit: str, foe: str) -> bool:
    """Whether it gains more than this enemy by fighting hand to hand, which also gets inside shields."""
    ours, theirs = profile_of(world, unit), profile_of(world, foe)
    if "skimmer" in ours.abilities or not ours.cc:
        return False
    edge = ((ours.ff or 7) - ours.cc) - ((theirs.ff or 7) - (theirs.cc or 7))
    shields = world.get(foe, Health).shields - world.get(unit, Health).shields
    return ours.cc <= (ours.ff or 7) and (edge > 0 or shields > 0 or (edge == 0 and ours.engine and shields == 0))


def in_contact(world: World, foe: str, ends: Mapping[str, Point]) -> list[str]:
    """Its enemies that touch it, once some of them stand at `ends`."""
    shape = base(world, foe)
    near = units_near(world, 1 - side_of(world, foe), shape, CONTACT)
    places = {unit: at.at for unit, at in near.items()} | dict(ends)
    reach = shape.radius + CONTACT
    return [unit for unit, at in places.items() if distance(at, shape.at) <= reach + radius_of(world, unit)]


def has_room(world: World, foe: str, unit: str, ends: Mapping[str, Point]) -> bool:
    """Two may contact it for each point of its capacity."""
    return sum(other != unit for other in in_contact(world, foe, ends)) < 2 * bulk(world, foe)


def lapsed(world: World, unit: str, foes: Sequence[str], ends: Mapping[str, Point]) -> list[str]:
    """The `foes` whose zones of control no longer hold this charger: those that others have tied down."""
    if "infiltrator" in profile_of(world, unit).abilities:
        return list(foes)
    weights = {foe: sum(bulk(world, other) for other in in_contact(world, foe, ends) if other != unit) for foe in foes}
    return [foe for foe, weight in weights.items() if weight and weight >= bulk(world, foe)]


def drawn_to(walk: Walk, radius: float, held: Mapping[str, Shape]) -> list[str]:
    """Whom a charger must contact, nearest first: those whose zones it enters first. None if it enters no zone."""
    for start, end in pairwise(walk):
        crossed = {foe: at for foe, at in held.items() if distance_to_segment(at.at, start, end) < at.radius + radius}
        strides = math.ceil(distance(start, end) / _STRIDE) + 1
        for point in (between(start, end, part / strides) for part in range(strides + 1)) if crossed else ():
            gaps = {foe: distance(point, zone.at) - zone.radius - radius for foe, zone in crossed.items()}
            if (least := min(gaps.values())) < -TOLERANCE:
                return sorted((foe for foe in gaps if gaps[foe] <= least + _BY_EYE), key=gaps.__getitem__)
    return []


def into_contact(
    column: Column,
    unit: str,
    start: Point,
    foes: Sequence[str],
    budget: float,
    ends: Mapping[str, Point],
    held: Mapping[str, Shape] | None = None,
    side: Point | None = None,
) -> Walk | None:
    """The way to the nearest enemy that has room, and that the zones still `held` allow, on the wanted `side` of it."""
    world, radius = column.world, radius_of(column.world, unit)
    gaps = {foe: gap(Shape(start, radius), base(world, foe)) for foe in foes}
    near = sorted((foe for foe in foes if gaps[foe] <= budget), key=gaps.__getitem__)
    for foe in islice((foe for foe in near if has_room(world, foe, unit, ends)), _FOES_TRIED):
        shape = base(world, foe)
        for angle in _SIDES:
            spot = step(shape.at, bearing(shape.at, side or start) + angle, shape.radius + radius + CONTACT / 2)
            if distance(start, spot) > budget + TOLERANCE or not column.fits(unit, spot, ends):
                continue
            walk = column.ground(unit, start).route(start, spot, budget)
            if walk and foe in (drawn_to(walk, radius, held or {}) or [foe]):
                return walk
    return None


def keep_coherent(world: World, fallback: Walks, wanted: Walks) -> Walks:
    """As many of the `wanted` walks as leave nobody more out of coherency, and nobody standing on another."""
    allowed, kept = len(stragglers(world, ends_of(fallback))), dict(wanted)
    while kept and len(stragglers(world, ends_of(fallback | kept))) > allowed:
        # Later walks may end where earlier units stood, so they are given up last first.
        kept.popitem()
    return fallback | kept


def counter_charge(world: World, formation: str, foes: Sequence[str], chosen: Collection[str] | None = None) -> Walks:
    """Units not in contact close on the nearest enemy: those `chosen`, or else those that gain by it."""
    units, shapes = standing(world, formation), [base(world, foe) for foe in foes]
    if not units or not foes or is_immobile(world, formation):
        return {}
    column = Column(world, units, 10, foes)
    still: Walks = {unit: (base(world, unit).at,) for unit in units}
    wanted: Walks = {}
    everyone = chosen is not None
    for unit in sorted(
        units if chosen is None else chosen, key=lambda unit: (nearest(base(world, unit), shapes), unit)
    ):
        here, ends = base(world, unit), ends_of(still | wanted)
        budget, away = 10 if profile_of(world, unit).speed >= 30 else 5, nearest(here, shapes)
        foe = min(foes, key=lambda foe: gap(here, base(world, foe)))
        keen = everyone or likes_contact(world, unit, foe)
        if away <= CONTACT or not (keen or ASSAULT_RANGE < away <= ASSAULT_RANGE + budget):
            continue
        walk = into_contact(column, unit, here.at, [foe], budget, ends) if keen else None
        if walk is None and (everyone or away > ASSAULT_RANGE):
            walk = column.towards(unit, here.at, base(world, foe).at, min(budget, max(0, away - 1)), ends)
        if walk and distance(walk[0], walk[-1]) > TOLERANCE:
            wanted[unit] = walk
    return {unit: walk for unit, walk in keep_coherent(world, still, wanted).items() if len(walk) > 1}

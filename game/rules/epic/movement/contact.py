"""Closing to base contact, in a charge or a counter-charge."""

from collections.abc import Mapping, Sequence

from game.engine.world import World
from game.geometry.formations import Walk
from game.geometry.plane import TOLERANCE, Point, bearing, distance, distance_to_segment, path_length, step
from game.geometry.shapes import Shape
from game.rules.epic.movement.room import in_the_way, radius_of
from game.rules.epic.movement.walks import Column, Walks, ends_of, stragglers
from game.rules.epic.orders import is_immobile
from game.rules.epic.units import (
    CONTACT,
    base,
    enemy_units,
    formation_of,
    gap,
    living,
    nearest,
    parts_of,
    profile_of,
    sections_of,
    standing,
)

ASSAULT_RANGE = 15
_SIDES = (0, 30, -30, 60, -60, 90, -90, 130, -130, 180)
_FOES_TRIED = 4


def bulk(world: World, body: str) -> int:
    """A model's starting damage capacity: for an Emperor, that of all its living sections."""
    formation = formation_of(world, body)
    units = (
        [u for part in parts_of(world, formation) for u in living(world, part)]
        if sections_of(world, formation)
        else [body]
    )
    return sum(profile_of(world, unit).capacity for unit in units)


def likes_contact(world: World, unit: str, foes: Sequence[str]) -> bool:
    """Whether it gains more than the enemy by fighting hand to hand, which also gets inside shields."""
    ours, theirs = profile_of(world, unit), profile_of(world, foes[0])
    if "skimmer" in ours.abilities or not ours.cc:
        return False
    edge = ((ours.ff or 7) - ours.cc) - ((theirs.ff or 7) - (theirs.cc or 7))
    return ours.cc <= (ours.ff or 7) and (edge > 0 or (edge == 0 and ours.engine))


def into_contact(
    column: Column, unit: str, start: Point, foes: Sequence[str], budget: float, ends: Mapping[str, Point]
) -> Walk | None:
    """The way to the nearest enemy that has room for another attacker: two for each point of its capacity."""
    world, radius = column.world, radius_of(column.world, unit)
    here = Shape(start, radius)
    others = [Shape(at, radius_of(world, other)) for other, at in ends.items() if other != unit]
    others += [at for other, at in enemy_units(world, foes[0]).items() if other not in ends]
    near = sorted(
        (foe for foe in foes if gap(here, base(world, foe)) <= budget), key=lambda foe: gap(here, base(world, foe))
    )
    open_to = (foe for foe in near if sum(gap(at, base(world, foe)) <= CONTACT for at in others) < 2 * bulk(world, foe))
    for _, foe in zip(range(_FOES_TRIED), open_to, strict=False):
        shape = base(world, foe)
        for angle in _SIDES:
            spot = step(shape.at, bearing(shape.at, start) + angle, shape.radius + radius + CONTACT / 2)
            if column.fits(unit, spot, ends) and (walk := column.ground(unit, start).route(start, spot, budget)):
                return walk
    return None


def keep_coherent(world: World, fallback: Walks, wanted: Walks) -> Walks:
    """As many of the `wanted` walks as leave nobody more out of coherency, and nobody standing on another."""
    allowed, kept = len(stragglers(world, ends_of(fallback))), dict(wanted)
    while kept and len(stragglers(world, ends_of(fallback | kept))) > allowed:
        # Later walks may end where earlier units stood, so they are given up last first.
        kept.popitem()
    return fallback | kept


def barge(
    column: Column, unit: str, walk: Walk, foes: Sequence[str], budget: float, ends: Mapping[str, Point]
) -> tuple[Walk, Walks]:
    """A war engine that has reached contact pushes on, and gathers those in its way round its base."""
    world, radius = column.world, radius_of(column.world, unit)
    emperor, heading = bool(sections_of(world, formation_of(world, unit))), bearing(walk[-2], walk[-1])
    left = min(budget - path_length(walk), 2 * radius)
    for push in (left, left / 2) if left > 1 else ():
        end = Shape(step(walk[-1], heading, push), radius)
        swept = [
            foe
            for foe in foes
            if distance_to_segment(base(world, foe).at, walk[-1], end.at) < radius + base(world, foe).radius
        ]
        fixed = any(
            "immovable" in profile_of(world, foe).abilities or (profile_of(world, foe).engine and not emperor)
            for foe in swept
        )
        blocked = in_the_way(world, unit, end, [*ends, *swept]) or nearest(end, column.zones.values()) < 0
        friends = [Shape(at, radius_of(world, other)) for other, at in ends.items() if other != unit]
        if (
            fixed
            or blocked
            or nearest(end, friends) < 0
            or sum(bulk(world, foe) for foe in swept) > 2 * bulk(world, unit)
        ):
            continue
        pushed = _gather(world, swept, end, friends, [*ends, *swept])
        if swept and len(pushed) == len(swept):
            return (*walk, end.at), pushed
    return walk, {}


def _gather(world: World, foes: Sequence[str], engine: Shape, taken: list[Shape], moving: Sequence[str]) -> Walks:
    pushed: Walks = {}
    for foe in foes:
        start = base(world, foe)
        for angle in sorted(range(-170, 181, 10), key=abs):
            away = engine.radius + start.radius + CONTACT / 2
            shape = Shape(step(engine.at, bearing(engine.at, start.at) + angle, away), start.radius)
            if nearest(shape, taken) >= 0 and not in_the_way(world, foe, shape, moving):
                pushed[foe], taken = (start.at, shape.at), [*taken, shape]
                break
    return pushed


def counter_charge(world: World, formation: str, foes: Sequence[str], everyone: bool) -> Walks:
    """Units not in contact close on the nearest enemy: all of them, or those that gain by it."""
    units, shapes = standing(world, formation), [base(world, foe) for foe in foes]
    if not units or not foes or is_immobile(world, formation):
        return {}
    column = Column(world, units, 10, enemy_units(world, formation))
    still: Walks = {unit: (base(world, unit).at,) for unit in units}
    wanted: Walks = {}
    for unit in sorted(units, key=lambda unit: nearest(base(world, unit), shapes)):
        here, ends = base(world, unit), ends_of(still | wanted)
        budget, away = 10 if profile_of(world, unit).speed >= 30 else 5, nearest(here, shapes)
        foe = min(foes, key=lambda foe: gap(here, base(world, foe)))
        keen = everyone or likes_contact(world, unit, [foe])
        if away <= CONTACT or not (keen or ASSAULT_RANGE < away <= ASSAULT_RANGE + budget):
            continue
        walk = into_contact(column, unit, here.at, [foe], budget, ends) if keen else None
        if walk is None and (everyone or away > ASSAULT_RANGE):
            walk = column.towards(unit, here.at, base(world, foe).at, min(budget, max(0, away - 1)), ends)
        if walk and distance(walk[0], walk[-1]) > TOLERANCE:
            wanted[unit] = walk
    return {unit: walk for unit, walk in keep_coherent(world, still, wanted).items() if len(walk) > 1}

"""A charging war engine pushes its way into the enemy."""

from collections.abc import Mapping, Sequence

from game.engine.world import World
from game.geometry.formations import Walk
from game.geometry.plane import Point, bearing, distance_to_segment, path_length, step
from game.geometry.shapes import Shape
from game.rules.epic.movement.contact import bulk
from game.rules.epic.movement.room import in_the_way, radius_of
from game.rules.epic.movement.walks import Column, Walks
from game.rules.epic.units import CONTACT, base, formation_of, nearest, profile_of, sections_of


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

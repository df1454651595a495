"""Blast markers: where they go, and what touches or crosses them."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from game.engine.components import Footprint, Placement
from game.engine.world import World, derived
from game.geometry.plane import TOLERANCE, Point, bearing, distance, distance_to_segment, step
from game.geometry.shapes import Shape
from game.rules.fleet.components import BlastMarker
from game.rules.fleet.ships import disc_of, next_id, on_table

RADIUS = 0.4
_TUCKED_IN = 0.05  # a new marker overlaps its ship's base by this much, so that rounding cannot part them
_GOLDEN_ANGLE = 137.5


@derived(BlastMarker)
def markers(world: World) -> tuple[Point, ...]:
    return tuple(marker.at for _, marker in world.each(BlastMarker))


def touches(marker: Point, base: Shape) -> bool:
    return distance(marker, base.at) <= base.radius + RADIUS + TOLERANCE


@derived(BlastMarker, Placement, Footprint)
def touching(world: World, piece: str) -> int:
    base = disc_of(world, piece)
    return sum(touches(marker, base) for marker in markers(world))


def intervene(world: World, start: Point, end: Point) -> bool:
    return any(distance_to_segment(marker, start, end) <= RADIUS for marker in markers(world))


def first_touch(path: Sequence[Point], spots: Iterable[Point], reach: float) -> float | None:
    """How far along the path it first comes within `reach` of one of the spots."""
    spots, walked = tuple(spots), 0.0
    for start, end in pairwise(path) if spots else ():
        length, found = distance(start, end), []
        for spot in spots:
            apart = distance(start, spot)
            if apart <= reach + TOLERANCE:
                found.append(0.0)
            elif apart <= length + reach + TOLERANCE and distance_to_segment(spot, start, end) <= reach + TOLERANCE:
                along = (
                    (spot[0] - start[0]) * (end[0] - start[0]) + (spot[1] - start[1]) * (end[1] - start[1])
                ) / length
                found.append(min(length, along - math.sqrt(max(0, reach**2 - apart**2 + along**2))))
        if found:
            return walked + min(found)
        walked += length
    return None


def drop(world: World, at: Point) -> None:
    if on_table(world, at):
        world.set(next_id("marker", world.having(BlastMarker)), BlastMarker(at))


def place_against(world: World, base: Shape, source: Point) -> None:
    """Touching the base, as near to the line of fire as there is room."""
    reach = base.radius + RADIUS - _TUCKED_IN
    pitch = 2 * math.degrees(math.asin(RADIUS / reach))
    swings = (way * count * pitch for count in range(int(180 / pitch) + 1) for way in (1, -1))
    spots = [step(base.at, bearing(base.at, source) + swing, reach) for swing in swings]
    spots = [spot for spot in spots if on_table(world, spot)]
    free = (spot for spot in spots if all(distance(spot, marker) > 1.5 * RADIUS for marker in markers(world)))
    drop(world, next(free, spots[0] if spots else base.at))


def place_cloud(world: World, at: Point, count: int) -> None:
    for number in range(count):
        drop(world, step(at, number * _GOLDEN_ANGLE, 1.25 * RADIUS * math.sqrt(number)))

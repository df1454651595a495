"""Many thin walls as one shape, so that a search for a route can rule out most of its legs at a stroke."""

import math
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache

import numpy as np
import shapely

from game.geometry.plane import TOLERANCE, Point
from game.geometry.shapes import Shape

_THIN = 0.36  # area over perimeter, which for a strip is under half its width
_FEWEST = 5
_REMEMBERED = 4000  # points
_GRAZING = 0.03  # the sine of the most that a leg may cut into its corner
Corners = Callable[[Shape, float], tuple[Point, ...]]  # where a mover turns, in order round a shape


class Maze:
    """It is a little smaller than the ground that a mover cannot enter, so it never takes a clear leg for blocked."""

    def __init__(self, walls: tuple[Shape, ...], clearance: float, size: Point, corners: Corners) -> None:
        grown = shapely.buffer([wall.polygon for wall in walls], clearance - 3 * TOLERANCE, quad_segs=3)
        self._blocked = shapely.union_all(grown)
        self._rooms = shapely.get_parts(shapely.box(0, 0, *size).difference(self._blocked))
        shapely.prepare(self._blocked)
        shapely.prepare(self._rooms)
        self._sights: dict[Point, dict[Point, bool]] = {}
        self._sides: dict[Point, tuple[float, ...]] = {}  # the directions of the two sides that meet at a corner
        for ring in (corners(wall, clearance) for wall in walls):
            for place, corner in enumerate(ring):
                before, after = ring[place - 1], ring[(place + 1) % len(ring)]
                self._sides[corner] = *_towards(corner, before), *_towards(corner, after)

    def with_way_to(self, goal: Point, points: Collection[Point]) -> set[Point]:
        """Those that no unbroken wall parts from the goal."""
        listed = list(points)
        rooms = self._rooms[shapely.intersects_xy(self._rooms, *goal)]
        inside = np.asarray(shapely.intersects_xy(rooms[:, np.newaxis], *np.array(listed).T)).any(axis=0)
        return {point for point, is_inside in zip(listed, np.ravel(inside), strict=True) if is_inside}

    def in_sight(self, start: Point, points: Collection[Point]) -> list[Point]:
        """Those to which a leg is worth trying."""
        if len(self._sights) > _REMEMBERED:
            self._sights.clear()
        known = self._sights.setdefault(start, {})
        new = [point for point in points if point not in known]
        known.update(dict.fromkeys(new, False))
        if new := [point for point in new if self._is_taut(start, point)]:
            legs = shapely.linestrings(np.stack(np.broadcast_arrays(np.array(start), np.array(new)), axis=1))
            known.update(zip(new, np.ravel(~shapely.intersects(self._blocked, legs)).tolist(), strict=True))
        return [point for point in points if known[point]]

    def _is_taut(self, start: Point, end: Point) -> bool:
        """A shortest route only grazes the corners that it turns at."""
        if start not in self._sides or end not in self._sides:
            return True
        x, y = _towards(start, end)
        for ax, ay, bx, by in (self._sides[start], self._sides[end]):
            first, second = x * ay - y * ax, x * by - y * bx
            if first * second < 0 and min(abs(first), abs(second)) > _GRAZING:
                return False
        return True


def _towards(start: Point, end: Point) -> Point:
    length = math.dist(start, end) or 1
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length


def maze_of(shapes: Iterable[Shape], clearance: float, size: Point, corners: Corners) -> Maze | None:
    """None if too few of them are thin walls for it to pay."""
    walls = tuple(shape for shape in shapes if shape.corners and _is_thin(shape))
    return _maze(walls, clearance, size, corners) if len(walls) >= _FEWEST else None


_maze = lru_cache(maxsize=12)(Maze)


@lru_cache(maxsize=4096)
def _is_thin(shape: Shape) -> bool:
    return shape.polygon.area < _THIN * shape.polygon.length

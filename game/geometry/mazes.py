"""Many thin walls as one shape, so that a search for a route can rule out most of its legs at a stroke."""

from collections.abc import Collection, Iterable
from functools import lru_cache

import numpy as np
import shapely

from game.geometry.plane import TOLERANCE, Point
from game.geometry.shapes import Shape

_THIN = 0.36  # area over perimeter, which for a strip is under half its width
_FEWEST = 5
_REMEMBERED = 4000  # points


class Maze:
    """It is a little smaller than the ground that a mover cannot enter, so it never rules out a leg that is clear."""

    def __init__(self, walls: tuple[Shape, ...], clearance: float, size: Point) -> None:
        grown = shapely.buffer([wall.polygon for wall in walls], clearance - 3 * TOLERANCE, quad_segs=3)
        self._blocked = shapely.union_all(grown)
        self._rooms = shapely.get_parts(shapely.box(0, 0, *size).difference(self._blocked))
        shapely.prepare(self._blocked)
        shapely.prepare(self._rooms)
        self._sights: dict[Point, dict[Point, bool]] = {}

    def with_way_to(self, goal: Point, points: Collection[Point]) -> set[Point]:
        """Those that no unbroken wall parts from the goal."""
        listed = list(points)
        rooms = self._rooms[shapely.intersects_xy(self._rooms, *goal)]
        inside = shapely.intersects_xy(rooms[:, np.newaxis], *np.array(listed).T).any(axis=0)
        return {point for point, is_inside in zip(listed, inside.tolist(), strict=True) if is_inside}

    def in_sight(self, start: Point, points: Collection[Point]) -> list[Point]:
        if len(self._sights) > _REMEMBERED:
            self._sights.clear()
        known = self._sights.setdefault(start, {})
        if new := [point for point in points if point not in known]:
            legs = shapely.linestrings(np.stack(np.broadcast_arrays(np.array(start), np.array(new)), axis=1))
            known.update(zip(new, (~shapely.intersects(self._blocked, legs)).tolist(), strict=True))
        return [point for point in points if known[point]]


def maze_of(shapes: Iterable[Shape], clearance: float, size: Point) -> Maze | None:
    """None if too few of them are thin walls for it to pay."""
    walls = tuple(shape for shape in shapes if shape.corners and _is_thin(shape))
    return _maze(walls, clearance, size) if len(walls) >= _FEWEST else None


_maze = lru_cache(maxsize=12)(Maze)


@lru_cache(maxsize=4096)
def _is_thin(shape: Shape) -> bool:
    return shape.polygon.area < _THIN * shape.polygon.length

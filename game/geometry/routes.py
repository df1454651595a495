"""Shortest routes for a round mover among barriers."""

import heapq
import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from game.geometry.mazes import maze_of
from game.geometry.plane import TOLERANCE, Point, between, distance, path_length, shortened
from game.geometry.shapes import Shape, regular

# Routes pass this far outside what they avoid, so that rounding never turns a graze into a collision.
BERTH = 0.03


class Barrier(Struct, frozen=True):
    id: str
    name: str
    shape: Shape


class Ground:
    """The table as one mover of radius `clearance` finds it."""

    def __init__(self, size: Point, barriers: Iterable[Barrier], clearance: float) -> None:
        self.size = size
        self.barriers = tuple(barriers)
        self.clearance = clearance

    def blocker(self, path: Sequence[Point]) -> Barrier | None:
        for start, end in pairwise(path):
            # Most lie far from the leg, and this is much quicker than asking each.
            midway, reach = between(start, end, 0.5), distance(start, end) / 2 + self.clearance
            for barrier in self.barriers:
                shape = barrier.shape
                if distance(shape.at, midway) < reach + shape.radius and shape.obstructs(start, end, self.clearance):
                    return barrier
        return None

    def on_table(self, point: Point) -> bool:
        margin = self.clearance - TOLERANCE
        return margin <= point[0] <= self.size[0] - margin and margin <= point[1] <= self.size[1] - margin

    def is_clear(self, path: Sequence[Point]) -> bool:
        return all(map(self.on_table, path)) and self.blocker(path) is None

    def clear_part(self, path: Sequence[Point]) -> tuple[Point, ...]:
        """As much of a path as can be walked."""
        if self.is_clear(path):
            return tuple(path)
        walkable, blocked = 0.0, path_length(path)
        while blocked - walkable > TOLERANCE:
            trial = (walkable + blocked) / 2
            if self.is_clear(shortened(path, trial)):
                walkable = trial
            else:
                blocked = trial
        return shortened(path, walkable - 2 * TOLERANCE)

    def route(self, start: Point, goal: Point, limit: float = math.inf) -> tuple[Point, ...] | None:
        """The shortest way no longer than `limit`: A* over the barriers' corners, testing each leg only when needed."""
        if distance(start, goal) > limit + TOLERANCE or not self.is_clear((goal, goal)):
            return None
        if self.blocker((start, goal)) is None:
            return start, goal
        waiting = {goal} | {
            corner
            for barrier in self.barriers
            for corner in _corners(barrier.shape, self.clearance)
            if distance(start, corner) + distance(corner, goal) <= limit and self.on_table(corner)
        }
        if maze := maze_of((barrier.shape for barrier in self.barriers), self.clearance, self.size, _corners):
            if not maze.with_way_to(goal, [start]):
                return None
            waiting = maze.with_way_to(goal, waiting)
        frontier: list[tuple[float, float, tuple[Point, ...]]] = [(0.0, 0.0, (start,))]
        checked: set[Point] = set()
        while frontier:
            _, walked, path = heapq.heappop(frontier)
            here = path[-1]
            if len(path) > 1:
                if here not in waiting:
                    continue
                if self.blocker(path[-2:]):
                    # In a crowd most corners lie inside a neighbour, and no other leg need be tried for those.
                    if here not in checked and self.blocker((here, here)):
                        waiting.discard(here)
                    checked.add(here)
                    continue
            if here == goal:
                return path
            waiting.discard(here)
            for corner in maze.in_sight(here, waiting) if maze else waiting:
                so_far = walked + distance(here, corner)
                if (estimate := so_far + distance(corner, goal)) <= limit + TOLERANCE:
                    heapq.heappush(frontier, (estimate, so_far, (*path, corner)))
        return None


@lru_cache(maxsize=4096)
def _corners(shape: Shape, clearance: float) -> tuple[Point, ...]:
    margin = clearance + BERTH
    if not shape.corners:
        return regular(shape.at, (shape.radius + margin) / math.cos(math.pi / 8), 8).corners
    # A mitre limit of 1 cuts each corner at the margin, which keeps every leg clear of it.
    outline = shape.polygon.buffer(margin, join_style="mitre", mitre_limit=1.0)
    return tuple((x, y) for x, y in outline.exterior.coords[:-1])

"""Obstacles that can be seen into, and out of, only so far."""

from itertools import groupby, pairwise
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from game.geometry.plane import TOLERANCE, Point, bearing, between, crossing, distance, distance_to_segment, step, turn
from game.geometry.sight import Obstacle

_RAYS = 48
_FINEST = 0.01  # degrees between two rays
_SAG = 0.005  # how far the shadow's edge may stray between two rays


class _Ray(NamedTuple):
    angle: float
    limit: Point | None
    end: Point


def _bends(first: Point | None, midway: Point | None, last: Point | None) -> bool:
    if first and midway and last:
        return distance_to_segment(midway, first, last) > _SAG or distance(first, last) > 1
    return bool(first or midway or last)


class Thicket(Obstacle, frozen=True):
    """Sight between two things lower than it ends after `depth` inside it."""

    depth: float

    def hides(self, eye: Point, eye_height: float, target: Point, target_height: float) -> bool:
        if distance_to_segment(self.shape.at, eye, target) > self.shape.radius:
            return False
        if Obstacle.hides(self, eye, eye_height, target, target_height):
            return True
        return self.smothers(eye_height, target_height) and self._limit(eye, target) is not None

    def shadow(self, eye: Point, eye_height: float, target_height: float, reach: float) -> BaseGeometry:
        behind = Obstacle.shadow(self, eye, eye_height, target_height, reach)
        if not self.smothers(eye_height, target_height):
            return behind
        away = distance(eye, self.shape.at)
        far, ahead = reach + away + self.shape.radius, bearing(eye, self.shape.at)
        corners = [turn(ahead, bearing(eye, corner)) for corner in self.shape.corners]
        left, right = (-180.0, 180.0) if away <= self.shape.radius else (min(corners), max(corners))
        turns = sorted({*corners, *(left + (right - left) * ray / _RAYS for ray in range(_RAYS + 1))})

        def ray(angle: float) -> _Ray:
            end = step(eye, ahead + angle, far)
            return _Ray(angle, self._limit(eye, end), end)

        rays, waiting = [ray(turns[0])], [ray(angle) for angle in reversed(turns[1:])]
        while waiting:
            last, following = rays[-1], waiting[-1]
            midway = ray((last.angle + following.angle) / 2)
            if following.angle - last.angle > _FINEST and _bends(last.limit, midway.limit, following.limit):
                waiting.append(midway)
            else:
                rays.append(waiting.pop())
        runs = (list(run) for hidden, run in groupby(rays, lambda each: each.limit is not None) if hidden)
        halves = (half for run in runs for half in (run[: len(run) // 2 + 1], run[len(run) // 2 :]) if len(half) > 1)
        rims = ([*(it.limit or it.end for it in half), *(it.end for it in reversed(half))] for half in halves)
        slices = map(shapely.Polygon, rims)
        return shapely.union_all([behind, *(each.buffer(0) for each in slices)], grid_size=1e-6)

    def smothers(self, eye_height: float, target_height: float) -> bool:
        return self.height > max(eye_height, target_height) and 2 * self.shape.radius > self.depth

    def _limit(self, eye: Point, target: Point) -> Point | None:
        """Where sight gives out, if it does before the target."""
        length, left = distance(eye, target), self.depth + TOLERANCE
        cuts = sorted({0.0, 1.0, *(crossing(eye, target, a, b) or 0.0 for a, b in self.shape.edges())})
        for first, last in pairwise(cuts):
            if self.shape.contains(between(eye, target, (first + last) / 2)):
                if (last - first) * length > left:
                    return between(eye, target, first + left / length)
                left -= (last - first) * length
        return None
